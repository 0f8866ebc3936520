"""Follows constructors and accessors, which clang evaluates only if `constexpr`.

It knows the little C++ that they are usually written in. Anything else is
`Unsupported`, never guessed at; and no code from the header is ever run.
"""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from clang.cindex import Cursor, CursorKind, StorageClass, TypeKind
from clang.cindex import Type as ClangType

from cudnngen.parse import clang_types, evaluation, libclang
from cudnngen.parse.cpp import cpp_ast
from cudnngen.parse.cpp.cpp_ast import operands
from cudnngen.parse.cpp.cpp_probes import Questions
from cudnngen.parse.items import Unsupported
from cudnngen.parse.type_names import key

MAX_STEPS = 100_000
MAX_DEPTH = 30
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne},
}
WRAPPERS = (CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR)
CASTS = (CursorKind.CXX_FUNCTIONAL_CAST_EXPR, CursorKind.CXX_STATIC_CAST_EXPR)


@dataclass(eq=False)
class Cell:
    """An object: a value, or parts by index or by field. What is not set is zero."""

    value: int | float | bytes | None = None
    parts: dict[int, Cell] = field(default_factory=dict)

    def part(self, which: int) -> Cell:
        return self.parts.setdefault(which, Cell())

    def assign(self, other: Cell) -> Cell:
        parts = {which: Cell().assign(part) for which, part in other.parts.items()}
        self.value, self.parts = other.value, parts
        return self

    @property
    def number(self) -> int | float:
        if not isinstance(self.value, int | float):
            raise Unsupported("it computes with a value that is not known")
        return self.value


@dataclass
class Frame:
    this: Cell
    variables: dict[int, Cell] = field(default_factory=dict)
    depth: int = 0


class Interpreter:
    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        self.steps = 0

    def default(self, type_: ClangType, frame: Frame) -> Cell:
        """What `T()` makes."""
        type_ = type_.get_canonical()
        if libclang.kind_of(type_) == TypeKind.CONSTANTARRAY.value:
            element = self.default(type_.element_type, frame)
            count = type_.element_count if element.parts else 0
            return Cell(parts={i: Cell().assign(element) for i in range(count)})
        if not cpp_ast.is_record(type_):
            return Cell()
        record = cpp_ast.definition_of(type_)
        if not cpp_ast.is_nameless(record):
            made = self.questions.expression(f"{cpp_ast.spelled(type_)}()")
            if made is not None:
                return self.expression(made, frame)
        inner = Frame(Cell(), depth=frame.depth)
        self.initialize(record, {}, inner)
        return inner.this

    def initialize(
        self, record: Cursor, written: dict[int, Cursor], frame: Frame
    ) -> None:
        """Bases, then fields: each as the constructor says, else as the class does."""
        for base in cpp_ast.bases_of(record):
            given = written.get(key(cpp_ast.definition_of(base.type)))
            frame.this.parts.update(self.initial(given, base.type, frame).parts)
        is_union = record.kind == CursorKind.UNION_DECL
        for member in record.type.get_fields():
            given = written.get(key(member))
            if given is None and not (is_union and written):
                given = cpp_ast.initializer(member)
            if given is not None or not is_union:
                frame.this.parts[key(member)] = self.initial(given, member.type, frame)
        fields = {key(each) for each in record.type.get_fields()}
        bases = {key(cpp_ast.definition_of(b.type)) for b in cpp_ast.bases_of(record)}
        if written.keys() - fields - bases:
            raise Unsupported("it initialises a member that cannot be followed")

    def initial(self, given: Cursor | None, type_: ClangType, frame: Frame) -> Cell:
        if given is None:
            return self.default(type_, frame)
        return self.bound(self.expression(given, frame), type_)

    def bound(self, cell: Cell, type_: ClangType) -> Cell:
        """What a variable of the type is when it is initialised with the cell."""
        if cpp_ast.is_reference(type_):
            return cell
        kind = clang_types.canonical_kind(type_)
        if kind == TypeKind.POINTER.value and cell.value is None:
            raise Unsupported("it keeps an address")
        if kind == TypeKind.CONSTANTARRAY.value and isinstance(cell.value, bytes):
            return Cell(parts={i: Cell(byte) for i, byte in enumerate(cell.value)})
        return Cell().assign(cell)

    def call(self, function: Cursor, arguments: Sequence[Cell], frame: Frame) -> Cell:
        """`frame` is new, and holds the object if the function is a member."""
        definition = function.get_definition() or function
        is_constructor = function.kind == CursorKind.CONSTRUCTOR
        if is_constructor:
            refuse_unseen_code(function)
        if function.is_default_method() and arguments:
            return self.copy(function.semantic_parent, arguments[0], frame.this)
        body = cpp_ast.of_kind(definition, CursorKind.COMPOUND_STMT)
        if frame.depth > MAX_DEPTH or not (body or function.is_default_method()):
            raise Unsupported(f"it calls {function.spelling}, which is not inline")
        for parameter, cell in zip(definition.get_arguments(), arguments, strict=True):
            frame.variables[key(parameter)] = self.bound(cell, parameter.type)
        if is_constructor:
            written, record = initializers(definition), function.semantic_parent
            if key(record) in written:  # It delegates to another constructor.
                frame.this.assign(self.expression(written[key(record)], frame))
            else:
                self.initialize(record, written, frame)
        result = self.statement(body[0], frame) if body else None
        return frame.this if is_constructor else result or Cell()

    def copy(self, record: Cursor, source: Cell, target: Cell) -> Cell:
        """The compiler's own copy, which takes no more of a derived class than this."""
        self.require_plain_copy(record.type)
        parts = Cell().assign(source).parts
        for which in map(key, cpp_ast.all_fields(record)):
            target.parts.pop(which, None)
            if which in parts:
                target.parts[which] = parts[which]
        return target

    def require_plain_copy(self, type_: ClangType) -> None:
        name = cpp_ast.spelled(type_)
        if not self.questions.number(f"__is_trivially_copyable({name})", until_known=1):
            raise Unsupported(f"its copy of {name} cannot be followed")

    def statement(self, node: Cursor, frame: Frame) -> Cell | None:
        """The value, if it returns."""
        inner = libclang.children(node)
        match node.kind:
            case CursorKind.COMPOUND_STMT | CursorKind.DECL_STMT | CursorKind.NULL_STMT:
                for each in inner:
                    if result := self.statement(each, frame):
                        return result
            case CursorKind.VAR_DECL if node.storage_class == StorageClass.NONE:
                given = cpp_ast.initializer(node)
                frame.variables[key(node)] = self.initial(given, node.type, frame)
            case CursorKind.RETURN_STMT:
                return self.expression(inner[0], frame) if inner else Cell()
            case CursorKind.FOR_STMT if len(inner) == 4:
                start, condition, step, body = inner
                self.statement(start, frame)
                while self.expression(condition, frame).number:
                    if result := self.statement(body, frame):
                        return result
                    self.expression(step, frame)
            case _:
                self.expression(node, frame)
        return None

    def expression(self, node: Cursor, frame: Frame) -> Cell:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Unsupported("it takes too long to follow")
        if libclang.kind_of(node) not in evaluation.EXPRESSIONS:
            raise Unsupported("it uses a statement that cannot be followed")
        if (value := constant(node, frame)) is not None:
            return Cell(value)
        inner = operands(node)
        match node.kind:
            case CursorKind.CXX_NULL_PTR_LITERAL_EXPR:
                return Cell(0)
            case CursorKind.CXX_THIS_EXPR:
                return frame.this
            case CursorKind.DECL_REF_EXPR if key(node.referenced) in frame.variables:
                return frame.variables[key(node.referenced)]
            case CursorKind.MEMBER_REF_EXPR if is_field(node.referenced):
                if cpp_ast.is_anonymous(node.referenced.semantic_parent):
                    raise Unsupported("it uses a member of an anonymous class")
                return self.holder(node, frame).part(key(node.referenced))
            case CursorKind.ARRAY_SUBSCRIPT_EXPR:
                array, index = (self.expression(each, frame) for each in inner)
                if array.value is None and not is_this(inner[0]):
                    return array.part(int(index.number))
            case CursorKind.INIT_LIST_EXPR:
                return self.listed(node.type.get_canonical(), inner, frame)
            case CursorKind.CALL_EXPR if node.referenced is not None:
                return self.called(node, frame)
            case CursorKind.UNARY_OPERATOR | CursorKind.BINARY_OPERATOR:
                return self.operation(node, [self.expression(e, frame) for e in inner])
            case CursorKind.UNEXPOSED_EXPR if not inner and is_empty_pair(node):
                return Cell(0)  # `member()`.
            case kind if kind in CASTS or (kind in WRAPPERS and len(inner) == 1):
                cell = self.expression(inner[-1], frame)
                same = cpp_ast.spelled(node.type) == cpp_ast.spelled(inner[-1].type)
                return cell if same else converted(cell, node.type)
        raise Unsupported("it uses an expression that cannot be followed")

    def holder(self, member: Cursor, frame: Frame) -> Cell:
        inner = operands(member)
        if inner and evaluation.is_pointer(inner[0]) and not is_this(inner[0]):
            raise Unsupported("it follows a pointer")
        return self.expression(inner[0], frame) if inner else frame.this

    def called(self, node: Cursor, frame: Frame) -> Cell:
        function, given = node.referenced, list(node.get_arguments())
        parameters, this = list(function.get_arguments()), Cell()
        if function.kind == CursorKind.CXX_METHOD and len(given) > len(parameters):
            this = self.expression(given.pop(0), frame)  # An operator's left side.
        elif function.kind == CursorKind.CXX_METHOD and not function.is_static_method():
            this = self.holder(operands(node)[0], frame)
        if len(given) != len(parameters) or not function.kind.is_declaration():
            raise Unsupported(f"its call of {function.spelling} cannot be followed")
        arguments = []
        for argument, parameter in zip(given, parameters, strict=True):
            is_omitted = not libclang.position(argument.extent.start)[0]
            meant = (is_omitted and cpp_ast.initializer(parameter)) or argument
            arguments.append(self.expression(meant, frame))
        return self.call(function, arguments, Frame(this, depth=frame.depth + 1))

    def listed(self, type_: ClangType, items: list[Cursor], frame: Frame) -> Cell:
        """Braces around nothing, a value, or the first members of an aggregate."""
        if is_scalar(type_):
            cell = self.expression(items[0], frame) if items else Cell(0)
            return converted(cell, type_)
        if items and cpp_ast.is_record(type_):
            return self.aggregate(cpp_ast.definition_of(type_), items, frame)
        whole = self.default(type_, frame)
        for index, item in enumerate(items):
            whole.parts[index] = self.item(item, type_.element_type, frame)
        return whole

    def aggregate(self, record: Cursor, items: list[Cursor], frame: Frame) -> Cell:
        """The members after the list have their defaults, which may use those in it."""
        if cpp_ast.bases_of(record):
            raise Unsupported("it lists the members of a class with a base")
        inner = Frame(Cell(), depth=frame.depth)
        members = list(record.type.get_fields())
        is_union = record.kind == CursorKind.UNION_DECL
        for index, member in enumerate(members[:1] if is_union else members):
            inner.this.parts[key(member)] = (
                self.item(items[index], member.type, frame)
                if index < len(items)
                else self.initial(cpp_ast.initializer(member), member.type, inner)
            )
        return inner.this

    def item(self, node: Cursor, wanted: ClangType, frame: Frame) -> Cell:
        """libclang shows a list as it is written, without conversions."""
        if cpp_ast.of_kind(node, CursorKind.MEMBER_REF):
            raise Unsupported("it names the members in a list")
        if node.kind == CursorKind.INIT_LIST_EXPR and not cpp_ast.is_record(wanted):
            return self.listed(wanted.get_canonical(), operands(node), frame)
        if is_scalar(wanted) and is_scalar(node.type):
            return self.bound(converted(self.expression(node, frame), wanted), wanted)
        if cpp_ast.spelled(node.type) != cpp_ast.spelled(wanted):
            raise Unsupported("it leaves out the braces or the type of a member")
        if cpp_ast.is_record(wanted) and node.kind != CursorKind.INIT_LIST_EXPR:
            self.require_plain_copy(wanted)
        return self.bound(self.expression(node, frame), wanted)

    def operation(self, node: Cursor, cells: list[Cell]) -> Cell:
        symbol = libclang.operator(node, "Unary" if len(cells) == 1 else "Binary")
        match symbol, cells:
            case "=", [left, right]:
                return left.assign(self.bound(right, node.type))
            case "*", [pointer] if is_this(operands(node)[0]):
                return pointer
            case "++", [counter]:
                before = Cell(counter.number)
                counter.assign(converted(Cell(counter.number + 1), node.type))
                is_postfix = node.extent.start == operands(node)[0].extent.start
                return before if is_postfix else counter
            case _, [left, right] if symbol in ARITHMETIC:
                result = ARITHMETIC[symbol](left.number, right.number)
                return converted(Cell(result), node.type)
        raise Unsupported(f"it uses the operator {symbol}")


def constant(node: Cursor, frame: Frame) -> int | float | bytes | None:
    """Clang crashes on some lists, and makes 2 of `(n++, 2)` without counting."""
    if node.kind == CursorKind.INIT_LIST_EXPR:
        return None
    number = libclang.evaluate(node) if is_scalar(node.type) else None
    if number is None:
        return evaluation.string_value(node)
    return None if uses_state(node, frame) else number


def uses_state(node: Cursor, frame: Frame) -> bool:
    """Whether it mentions the object or a variable, other than in a `sizeof`."""
    inner = operands(node)
    match node.kind:
        case CursorKind.CXX_UNARY_EXPR:
            return False
        case CursorKind.CXX_THIS_EXPR | CursorKind.MEMBER_REF_EXPR if not inner:
            return True
        case CursorKind.DECL_REF_EXPR if node.referenced is not None:
            return key(node.referenced) in frame.variables
    return any(uses_state(each, frame) for each in inner)


def refuse_unseen_code(constructor: Cursor) -> None:
    """libclang shows no call of a destructor, or of an inherited constructor."""
    record = constructor.semantic_parent
    written = cpp_ast.pattern_of(record) or record
    destructors = cpp_ast.of_kind(written, CursorKind.DESTRUCTOR)
    if not all(each.is_default_method() for each in destructors):
        raise Unsupported(f"it destroys an object of {record.spelling}")
    usings = cpp_ast.of_kind(written, CursorKind.USING_DECLARATION)
    if any(each.location == constructor.location for each in usings):
        raise Unsupported("it calls an inherited constructor")


def is_this(node: Cursor) -> bool:
    return bool(evaluation.unwrapped(node).kind == CursorKind.CXX_THIS_EXPR)


def is_field(cursor: Cursor | None) -> bool:
    return cursor is not None and cursor.kind == CursorKind.FIELD_DECL


def is_scalar(type_: ClangType) -> bool:
    kind = clang_types.canonical_kind(type_)
    return kind not in (TypeKind.RECORD.value, *clang_types.ARRAYS)


def is_empty_pair(node: Cursor) -> bool:
    """Whether it is an implicit zero, which has a type and no text."""
    return not cpp_ast.is_record(node.type) and not list(node.get_tokens())


def initializers(constructor: Cursor) -> dict[int, Cursor]:
    """What follows the colon, by field or by class."""
    written, member = {}, None
    for each in libclang.children(constructor):
        if each.kind == CursorKind.MEMBER_REF:
            member = each.referenced
        elif libclang.kind_of(each) in evaluation.EXPRESSIONS:
            if member is not None:
                written[key(member)], member = each, None
            elif cpp_ast.is_record(each.type):
                written[key(cpp_ast.definition_of(each.type))] = each
    return written


def converted(cell: Cell, type_: ClangType) -> Cell:
    """Only numbers change: a derived class is its base, and an array its address."""
    type_ = type_.get_canonical()
    if libclang.kind_of(type_) == TypeKind.ENUM.value:
        type_ = type_.get_declaration().enum_type.get_canonical()
    name = clang_types.PRIMITIVES.get(libclang.kind_of(type_), "void")
    if name == "void":
        return cell
    if name in ("float", "double"):
        rounded = ctypes.c_float if name == "float" else ctypes.c_double
        return Cell(rounded(cell.number).value)
    if name == "bool":
        return Cell(int(bool(cell.number)))
    span = 1 << 8 * type_.get_size()
    lowest = 0 if name.startswith("unsigned") else -span // 2
    return Cell((int(cell.number) - lowest) % span + lowest)
