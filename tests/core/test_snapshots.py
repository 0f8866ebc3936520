"""Format 1 of a snapshot, and the hashes that manifests store."""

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
