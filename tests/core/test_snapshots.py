"""Format 1 of a snapshot, and the hashes that manifests store."""

import json
import math

import pytest

from cudnngen.errors import InputError
from cudnngen.ir import snapshot

HEADER = r"""
/** A pair. */
typedef struct pair { const int a[2]; struct pair *next; } pair_t;
typedef enum { RED, GREEN = 5 } colour;
typedef int (*callback)(colour c);
int run(pair_t *p, callback f, float values[]) __attribute__((deprecated("no")));
#define go run
#define TEXT "caf\xe9"
#define HUGE (-1.0 / 0.0)
#define HALF 0.5
#define WHOLE 2.0
#define PICK(x) ((x) > 0 ? -(x) : (char)(x))
"""


def test_every_kind_of_value_comes_back(read):
    api = read(HEADER)
    text = snapshot.dumps(api)
    again = snapshot.loads(text)
    assert again == api
    assert snapshot.dumps(again) == text
    values = [again.by_name[name].value for name in ("TEXT", "HUGE", "WHOLE")]
    assert list(map(repr, values)) == list(map(repr, [b"caf\xe9", -math.inf, 2.0]))


def test_the_hash_is_that_of_the_first_release(read):
    api = read(HEADER, triple="x86_64-unknown-linux-gnu")
    assert snapshot.digest(api, "doc")[:16] == "2e934eb4ada4f062"


def test_where_a_declaration_stands_takes_no_part_in_comparing_it(read):
    run = read(HEADER).by_name["run"]
    moved = run.replace(location=None)
    assert run.location is not None
    assert (moved == run, moved != run, len({moved, run})) == (True, False, 1)
    assert run.replace(name="walk") != run


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [
        ('"format": 1,', '"format": 1, "excluded": ["run"],'),
        ('"latin1": "caf', '"latin1": "\\u20accaf'),
        ('"latin1":', '"more": 1, "latin1":'),
        ('"text": "-inf"', '"text": "much"'),
        ('"value": 0.5', '"value": "AAAA"'),
        ('"name": "go"', '"name": {"kind": "bytes", "latin1": "go"}'),
    ],
)
def test_a_damaged_value_is_refused(read, sound, damaged):
    text = snapshot.dumps(read(HEADER))
    with pytest.raises(InputError, match="not a usable snapshot"):
        snapshot.loads(text.replace(sound, damaged))


VOID = {"kind": "primitive", "name": "void"}
FLOAT = {"kind": "primitive", "name": "float"}
PAIR = {"kind": "named", "name": "pair_t"}
FUNCTION = {"kind": "functiontype", "returns": VOID}
ARRAY = {"kind": "array", "of": FLOAT, "length": 2}


@pytest.mark.parametrize(
    ("place", "value", "problem"),
    [
        ("PICK parameters 0 name", "y", "uses 'x', which is none of its parameters"),
        ("PICK parameters 0 type", FLOAT, "is not a macro over integers"),
        ("PICK returns", PAIR, "is not a macro over integers"),
        ("run parameters 1 name", "p", "has two parameters of one name"),
        ("run parameters 0 type", VOID, "has a void parameter"),
        ("run parameters 0 type to", FUNCTION, "uses a function type that no typedef"),
        ("run returns", ARRAY, "passes an array by value"),
        ("callback type to parameters 0 type", ARRAY, "passes an array by value"),
        ("pair_t fields 1 type", PAIR, "holds itself"),
        ("pair_t fields 1 type", VOID, "has a field that has no size"),
        ("pair_t fields 1 name", "a", "has two fields of one name"),
        ("pair_t fields 0 type length", -1, "uses an array that has no size"),
        ("colour underlying", FLOAT, "is not stored in an integer"),
        ("HALF type", PAIR, "has a value that its type cannot hold"),
        ("TEXT type", FLOAT, "has a value that its type cannot hold"),
    ],
)
def test_a_declaration_that_c_cannot_have_is_refused(read, place, value, problem):
    data = json.loads(snapshot.dumps(read(HEADER)))
    name, *steps, last = place.split()
    (node,) = (each for each in data["declarations"] if each["name"] == name)
    for step in steps:
        node = node[int(step) if step.isdigit() else step]
    node[last] = value
    with pytest.raises(InputError, match=f"{name} {problem}"):
        snapshot.loads(json.dumps(data))
