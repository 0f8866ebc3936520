"""Reading recipes: their mistakes, what a header lacks, and the built-in ones."""

from functools import cache
from itertools import pairwise
from textwrap import dedent, indent

import pytest

from cudnngen.errors import InputError
from cudnngen.graph import tree
from cudnngen.graph.recipe_files import read_definitions
from cudnngen.graph.recipes import Cookbook, find_recipes
from cudnngen.graph.schema import find_schema
from cudnngen.ir import snapshot
from cudnngen.plans import checked_api
from cudnngen.profiles.reading import profile_named
from tests.support import ROOT

OLDEST, NEWEST = "9.0.0.312", "9.29.0.40"
HEADING = (
    'def f(g: Graph, x: Tensor, y: Tensor | None, n: int) -> Tensor:\n    "Doc."\n'
)


@cache
def layer(version):
    api = snapshot.load(ROOT / "headers" / "snapshots" / f"cudnn-{version}.json")
    checked = checked_api(api, profile_named("cudnn"))
    return checked, find_schema(checked)


def read(folder, text, version=NEWEST):
    path = folder / "mine.py"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Cookbook(*layer(version), read_definitions([path])).recipes()


def with_body(body):
    return HEADING + indent(dedent(body).strip(), "    ") + "\n    return x\n"


def parts_of(node):
    """Every node of a tree."""
    if isinstance(node, tree.Node):
        yield node
        node = tuple(getattr(node, each) for each in node.__struct_fields__)
    if type(node) is tuple:
        for each in node:
            yield from parts_of(each)


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("n = x", 3, "expected int, but x is Tensor"),
        ("m = n / 2 // 2", 3, "n / 2 // 2 does not work on float and int"),
        ("m = y.shape", 3, "Tensor | None has no 'shape'"),
        ("if n:\n    n = 1", 3, "expected bool, but n is int"),
        ("if n > 0:\n    m = 1\nn = m", 5, "m is not defined"),
        ("if x is None:\n    n = 1", 3, "x is never None"),
        ("m = None", 3, "cannot tell the type of m"),
        ("m = x == x", 3, "cannot compare Tensor"),
        ("m = x.dtype == CUDNN_POINTWISE_ADD", 3, "mixes cudnnDataType_t and cudnnPo"),
        ("while n > 0:\n    n -= 1", 3, "a recipe cannot say 'while n > 0:'"),
        ("for i in range(n):\n    n -= 1", 4, "the loop depends on n"),
        ("for i in range(3):\n    i = 1", 4, "the loop depends on i"),
        ("print(n)", 3, "a recipe cannot call print(n)"),
        ("x = f(g, x, y, n)", 3, "f would call itself"),
        ("g.destroy()", 3, "Graph has no 'destroy'"),
        ("g.narrow()", 3, "g.narrow needs 'tensor'"),
        ("g.narrow(x, x)", 3, "g.narrow takes only 1 arguments"),
        ("g.narrow(x, tensor=x)", 3, "g.narrow has no place for 'tensor'"),
        ("g.loaded_version()", 3, "expected no value"),
        ('refuse(f"{x}")', 3, "cannot print Tensor"),
        ("refuse('say \"no\"')", 3, "text is printable ASCII"),
        ("g.emit(nodes.matmull())", 3, "the schema has no kind 'matmull'"),
        ("g.emit(nodes.matmul())", 3, "matmul needs 'compute_type'"),
        ("g.emit(nodes.matmul(type=1))", 3, "matmul has no 'type', only compute_type"),
        ("g.emit(nodes.matmul(compute_type=1))", 3, "cudnnDataType_t, and not int"),
        ("g.emit(nodes.operation_reshape(x=y, y=x))", 3, "Tensor, and not Tensor | No"),
        (
            "g.emit(nodes.operation_rng(y=x, rng=nodes.matmul(compute_type=x.dtype)))",
            3,
            "'rng' cannot hold matmul",
        ),
        # What was known of an optional is forgotten where it may have changed.
        ("if y is not None:\n    y = None\n    x = y", 5, "y is Tensor | None"),
        ("if n > 0:\n    y = x\nx = y", 5, "y is Tensor | None"),
        ("y = x\nfor i in range(n):\n    x = y\n    y = None", 5, "y is Tensor | None"),
        ("for i in range(n):\n    y = x\nx = y", 5, "y is Tensor | None"),
        ("if y is not None or n > 0:\n    x = y", 4, "y is Tensor | None"),
        ("m = (", 3, "never closed"),
    ],
)
def test_a_mistake_is_reported_at_its_line(tmp_path, body, line, message):
    with pytest.raises(InputError) as caught:
        read(tmp_path, with_body(body))
    assert str(caught.value).startswith(f"{tmp_path / 'mine.py'}:{line}: ")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import os", ":1: expected a function or a class"),
        (with_body("n = 1") * 2, ":5: f is already defined at"),
        (HEADING + "    if n > 0:\n        return x", ":1: f can end without a result"),
        ("def f(g: Graph, x) -> Tensor: ...", ":1: x needs a type"),
        ("def f(g: Graph): ...", ":1: f must say what it returns"),
        ("def f(g: Graph, x: dict) -> Tensor: ...", ":1: dict is not a type"),
        ("def f(g: Graph, n: int = 1) -> Tensor: ...", "after * have defaults"),
        ("def f(x: Tensor) -> Tensor: return x", "must take the graph first"),
        ("def f(g: Graph) -> int: return 1", "must return tensors"),
        ("def f(g: Graph, x: Tensor) -> Tensor: return x", "needs a docstring"),
        ("class R:\n  n: int\ndef f(g: Graph) -> R: ...", ":2: a field is a Tensor"),
        (b"# \xff", "not UTF-8 text"),
    ],
)
def test_a_bad_definition_is_reported(tmp_path, text, message):
    with pytest.raises(InputError) as caught:
        read(tmp_path, text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "body",
    [
        "if y is None:\n    return x\nx = y",
        "if y is None:\n    y = x\nx = y",
        'require(y is not None, "give y")\nx = y',
        "if y is not None and len(y.shape) > 1:\n    x = y",
        "x = x if y is None or y.is_input else y",
    ],
)
def test_an_optional_is_its_value_after_a_test(tmp_path, body):
    found = parts_of(read(tmp_path, with_body(body)).functions)
    assert "unwrap" in {each.operator for each in found if isinstance(each, tree.Apply)}


def test_a_file_may_have_a_byte_order_mark_and_windows_lines(tmp_path):
    text = with_body("n += 1")
    saved = b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
    assert read(tmp_path, saved) == read(tmp_path, text)


def test_a_method_that_the_header_cannot_serve_is_left_out(tmp_path):
    text = with_body("g.emit(nodes.operation_softmax(x=x, y=x))")
    assert len(read(tmp_path, text).methods) == 1
    old = read(tmp_path, text, OLDEST)
    assert old == tree.Recipes((), (), (), ("f needs operation_softmax",))


def test_has_chooses_a_branch_when_the_bindings_are_generated(tmp_path):
    text = with_body("""
        if has(CUDNN_BACKEND_OPERATION_SOFTMAX_DESCRIPTOR) and n > 0:
            g.emit(nodes.operation_softmax(x=x, y=x))
        """)
    for version, statements in (OLDEST, [tree.Return]), (
        NEWEST,
        [tree.If, tree.Return],
    ):
        (function,) = read(tmp_path, text, version).functions
        assert list(map(type, function.body)) == statements


def test_no_variable_hides_a_function(tmp_path):
    helper = "def _size(n: int) -> int:\n    return n\n"
    recipes = read(tmp_path, helper + with_body("size = _size(n)"))
    variables = {e.name for e in parts_of(recipes) if isinstance(e, tree.Variable)}
    assert len(recipes.functions) == 2
    assert variables.isdisjoint(each.name for each in recipes.functions)


def test_the_newest_release_leaves_nothing_out():
    """This also catches a misspelt enumerator, which an older header would excuse."""
    assert find_recipes(*layer(NEWEST)).left_out == ()


def interface(version):
    """Each name and type that a program can depend on in `Graph`."""
    for method in find_recipes(*layer(version)).methods:
        name, result = method.name.snake, method.call.type
        yield name, method.parameters, getattr(result, "name", result)
        yield from ((name, each.variable, each.default) for each in method.options)
        yield from ((name, each) for each in getattr(result, "fields", ()))


def test_a_newer_header_keeps_every_method_as_it_was():
    versions = OLDEST, "9.10.2.21", "9.14.0.64", "9.19.0.56", NEWEST
    interfaces = [{repr(e) for e in interface(version)} for version in versions]
    for older, newer in pairwise(interfaces):
        assert older - newer == set()


@pytest.mark.parametrize("version", ["9.19.0.56", NEWEST])
def test_a_kind_that_is_made_only_under_has_keeps_its_own_method(version):
    names = {each.name.snake for each in find_recipes(*layer(version)).methods}
    assert {"sdpa_forward", "sdpa_backward"} <= names
    assert names.isdisjoint({"norm_forward", "resample_backward"})


def test_every_built_in_recipe_is_used():
    folder = ROOT / "cudnngen" / "profiles" / "cudnn" / "graph"
    definitions = read_definitions(folder.glob("*.py"))
    cookbook = Cookbook(*layer(NEWEST), definitions)
    cookbook.recipes()
    assert definitions.keys() <= {*cookbook.read, *cookbook.vocabulary.records}


@pytest.mark.parametrize("version", [OLDEST, "9.10.2.21", "9.19.0.56", NEWEST])
def test_every_operation_and_pointwise_mode_has_a_method(version):
    checked, schema = layer(version)
    parts = list(parts_of(find_recipes(checked, schema)))
    made = {each.kind.name for each in parts if isinstance(each, tree.MakeNode)}
    assert {each.name for each in schema.kinds.values() if each.is_operation} <= made
    named = {each.value for each in parts if isinstance(each, tree.Constant)}
    assert set(checked.api.by_name["cudnnPointwiseMode_t"].enumerators) <= named
