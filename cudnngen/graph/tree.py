"""Recipes, checked and typed, in no language. Each target has one speller for them.

Every value is immutable, so a language may copy or share it as it likes. Every
conversion is explicit, and what depends on the header is already decided.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from cudnngen.graph.schema import Attribute, Kind
from cudnngen.ir import Enumerator
from cudnngen.ir.node import Node
from cudnngen.roles import Name, Tag

# "int" and "float" have 64 bits. "text" is always a literal, and serves in messages.
# An "operand" is a tensor or a float. A "node" describes a descriptor that `build` will
# make. "graph" is the graph being built, and "nothing" is what no expression can use.
Basic: TypeAlias = Literal[
    "int", "float", "bool", "text", "tensor", "operand", "node", "graph", "nothing"
]
Item: TypeAlias = Literal["int", "float", "tensor", "node"]


class EnumType(Node, frozen=True):
    name: str  # The C name of one of the API's enums.


class ListType(Node, frozen=True):
    of: Item


class OptionalType(Node, frozen=True):
    of: Type  # Never optional itself, nor an operand.


class RecordType(Node, frozen=True):
    """Several named results: a public class whose fields can be read."""

    name: Name
    doc: str
    fields: tuple[Variable, ...]  # Tensors, optional tensors or lists of tensors.


Type: TypeAlias = Basic | EnumType | ListType | OptionalType | RecordType

# Operands are evaluated from left to right. The two of an arithmetic operator or a
# comparison have the same type. A recipe refuses its arguments before it would divide
# by zero or index outside a list, so either may be a panic.
Operator: TypeAlias = Literal[
    "+",  # Of ints or floats, as are the next three.
    "-",
    "*",
    "negate",
    "/",  # Of floats.
    "//",  # Of ints, with a positive divisor. It rounds down: -1 // 2 is -1.
    "%",  # Likewise, so it is never negative.
    "min",  # Of two ints, as is the next.
    "max",
    "sqrt",  # Of a float.
    "==",  # Of ints, floats, bools, enums or lists of ints. It compares values.
    "!=",
    "<",  # Of ints or floats, as are the next three.
    "<=",
    ">",
    ">=",
    "and",  # This and the next evaluate their second operand only if they must.
    "or",
    "not",
    # Lists. A negative index or bound counts from the end: -1 is the last item.
    "length",  # (list) -> int
    "item",  # (list, index)
    "slice",  # (ints, start, end): bounds are clamped; empty unless start < end.
    "join",  # (list, list)
    "repeat",  # (ints, count): empty unless the count is positive.
    "replace",  # (ints, index, int): a copy with one other item.
    "contains",  # (ints, int) -> bool
    # Conversions. Each that could fail comes only after its test.
    "to_float",  # (int)
    "some",  # (value) -> optional
    "is_none",  # (optional) -> bool
    "unwrap",  # (optional) -> value
    "tensor_operand",  # (tensor) -> operand
    "number_operand",  # (float) -> operand
    "is_tensor",  # (operand) -> bool
    "as_tensor",  # (operand) -> tensor
    "as_number",  # (operand) -> float
    # Tensors.
    "shape",  # (tensor) -> ints
    "strides",  # (tensor) -> ints, in elements.
    "dtype",  # (tensor) -> the enum of data types.
    "uid",  # (tensor) -> int
    "alignment",  # (tensor) -> int: what its address is a multiple of, in bytes.
    "is_input",  # (tensor) -> bool: `Graph.input` made it, or the tensor that it views.
    # The graph, which is the first operand. Such calls nest, and any may fail.
    "result",  # (graph, shape, strides, dtype, optional type while virtual) -> tensor
    "scratch",  # (graph, shape, strides, dtype) -> an output, or in the workspace.
    "tie",  # (graph, tensor, other): a plan that needs the one needs the other too.
    "narrow",  # (graph, tensor): even while it is virtual, it has its `dtype`.
    "view",  # (graph, tensor, shape, strides) -> tensor: the same memory and id.
    "scalar",  # (graph, float, rank, dtype) -> tensor, passed by value.
    "emit",  # (graph, node): add an operation.
    "comes_from",  # (graph, tensor, the enumerator of a kind) -> bool
    "loaded_version",  # (graph) -> int: major * 10000 + minor * 100 + patch.
]


class Constant(Node, frozen=True):
    """A float may be infinite. None is an empty optional. Text needs no escaping."""

    type: Type
    value: int | float | bool | str | Enumerator | None


class Variable(Node, frozen=True):
    type: Type
    name: Name


class Apply(Node, frozen=True):
    type: Type
    operator: Operator
    operands: tuple[Expression, ...]


class Choose(Node, frozen=True):
    """Only the chosen side is evaluated."""

    type: Type
    condition: Expression
    then: Expression
    otherwise: Expression


class Call(Node, frozen=True):
    """A call of a `Function`, with an argument for each parameter."""

    type: Type
    function: Name
    arguments: tuple[Expression, ...]
    can_fail: bool  # As the function says.


class MakeList(Node, frozen=True):
    type: ListType
    items: tuple[Expression, ...]  # There may be none.


class MakeRecord(Node, frozen=True):
    type: RecordType
    values: tuple[Expression, ...]  # One for each field, in order.


class Field(Node, frozen=True):
    type: Type
    record: Expression
    name: Name


class Setting(Node, frozen=True):
    """One attribute of a node.

    The value is an int, float, bool, enum, tensor or node, or a list. It may also be
    optional, and then sets nothing when it is empty. Numbers must be converted to the
    tag's C type, which may be narrower; an int that does not fit is an error.
    """

    attribute: Attribute
    tag: Tag  # The attribute's `tag`, or one of its `other_tags`.
    value: Expression


class MakeNode(Node, frozen=True):
    type: Literal["node"]
    kind: Kind
    settings: tuple[Setting, ...]


Expression: TypeAlias = (
    Constant
    | Variable
    | Apply
    | Choose
    | Call
    | MakeList
    | MakeRecord
    | Field
    | MakeNode
)


class Define(Node, frozen=True):
    """A new variable, which lasts to the end of its block and shadows no other."""

    variable: Variable
    value: Expression
    changes: bool  # An `Assign` to it follows.


class Assign(Node, frozen=True):
    """Never to a parameter, nor to the counter of a loop."""

    variable: Variable
    value: Expression


class If(Node, frozen=True):
    condition: Expression
    then: Block  # Never empty.
    otherwise: Block


class For(Node, frozen=True):
    """Count from `start` up to, but without, `end`. The body does not change `end`."""

    counter: Variable
    start: Expression
    end: Expression
    body: Block


class Refuse(Node, frozen=True):
    """Fail with the checked layer's error for a wrong argument.

    The message is the parts, joined. An int prints in decimal, a list of ints as
    `[2, 3, 4]`, and an enum as its C name. Text, also a plain `str`, prints as it is,
    and holds no quote, backslash or brace.
    """

    parts: tuple[str | Expression, ...]


class Return(Node, frozen=True):
    value: Expression


class Do(Node, frozen=True):
    value: Expression  # Its type is "nothing".


Statement: TypeAlias = Define | Assign | If | For | Refuse | Return | Do
Block: TypeAlias = tuple[Statement, ...]  # No statement in it is out of reach.


class Function(Node, frozen=True):
    """A recipe, hidden from users. It may leave a parameter or a variable unused."""

    name: Name
    parameters: tuple[Variable, ...]  # The graph is one of them, if it is needed.
    returns: Type
    body: Block
    can_fail: bool  # It refuses, uses the graph, or calls a function that can fail.
    topic: str  # The stem of its file.


class Option(Node, frozen=True):
    variable: Variable
    default: Constant | MakeList  # An optional one's default is None.
    doc: str  # It may be empty.


class Method(Node, frozen=True):
    """A public method of `Graph`.

    It refuses any tensor of another graph among its arguments, and then returns `call`.
    In that, the variable of type "graph" is the graph itself, and every other variable
    is a parameter or an option. Python passes options as keywords. The other languages
    have a class for them, named `options_name`.
    """

    name: Name
    doc: str  # Paragraphs with a blank line between them, and `code` in backticks.
    parameters: tuple[Variable, ...]  # Without the graph.
    options: tuple[Option, ...]
    call: Call  # Its type is a tensor or a record.

    @property
    def options_name(self) -> Name:
        return Name((*self.name.words, "options"))


class Recipes(Node, frozen=True):
    records: tuple[RecordType, ...]
    functions: tuple[Function, ...]  # Those that the methods need, callees first.
    methods: tuple[Method, ...]
    left_out: tuple[
        str, ...
    ] = ()  # For each method that is missing, a sentence on why.
