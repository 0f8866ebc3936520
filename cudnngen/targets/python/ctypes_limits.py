"""What ctypes would get wrong. We work around it where we can, and else skip it."""

from collections.abc import Iterator

from cudnngen import ir

MAX_ALIGNMENT = 16  # Of the memory that ctypes allocates.
MAX_NESTING = 190  # Python reads 200 nested brackets, and our code adds a few.
REGISTER_BYTES = 8
INTEGER_REGISTERS, FLOAT_REGISTERS = 6, 8  # For arguments, on x86-64.


def supported(api: ir.Api) -> ir.Api:
    api = api.without(too_deep(api))
    reasons = {e.name: why for e in api.declarations if (why := limitation(api, e))}
    return api.without(reasons)


def too_deep(api: ir.Api) -> dict[str, str]:
    """A type is written out in full, however many typedefs built it up."""
    depths: dict[str, int] = {}

    def depth(type_: ir.Type) -> int:
        match type_:
            case ir.Pointer(to=ir.FunctionType() as callback):
                passed = (each.type for each in callback.parameters)
                return max(map(depth, [callback.returns, *passed]))
            case ir.Pointer(to=inner) | ir.Array(of=inner):
                return 1 + depth(inner)
        return depths.get(type_.name, 0) if isinstance(type_, ir.Named) else 0

    for typedef in api.typedefs:  # Each comes after those that it uses.
        if not typedef.signature:  # A callback is a class, which is written by name.
            depths[typedef.name] = depth(typedef.type)
    return {
        each.name: f"Python cannot nest pointers and arrays over {MAX_NESTING} deep"
        for each in api.declarations
        if any(depth(type_) > MAX_NESTING for type_ in ir.types_in(each))
    }


def limitation(api: ir.Api, declaration: ir.Declaration) -> str | None:
    passed: list[ir.Type] = []
    match declaration:
        case ir.Function():
            records = [t for t in ir.types_in(declaration) if is_record(api, t)]
            if records and overruns_registers(api, declaration):
                return "older releases of libffi garble a floating-point argument of it"
            passed = [each for each in records if not passes_as_words(api, each)]
        case ir.Typedef(signature=signature) if signature:
            if is_record(api, signature.returns):
                return "a ctypes callback cannot return a struct"
            passed = [each.type for each in signature.parameters]
    for type_ in passed:
        if kind := misdescribed(api, type_):
            return f"ctypes cannot pass this {kind} by value"
    return None


def is_record(api: ir.Api, type_: ir.Type) -> bool:
    return isinstance(api.definition(type_), ir.Record)


def misdescribed(api: ir.Api, type_: ir.Type) -> str | None:
    """The part of a record, if any, that makes libffi choose the wrong registers."""
    if not is_record(api, type_):
        return None
    for held in api.held_by_value(type_):
        match api.definition(held) or held:
            case ir.Array(length=0):
                return "flexible array"
            case ir.Array(of=element) if isinstance(api.resolve(element), ir.Array):
                return "array of arrays"
            case ir.Record(union=True):
                return "union"
            case ir.Record() as record if record.pack or record.aligned:
                return "packed or aligned struct"
    return None


def passes_as_words(api: ir.Api, type_: ir.Type) -> bool:
    """Whether a misdescribed record can be passed as integers of the same size.

    It can if no floating-point register would hold any of it. That is so when it is
    too large for registers, or when each of its eight-byte words holds an integer.
    """
    record = api.definition(type_)
    if not isinstance(record, ir.Record) or not misdescribed(api, type_):
        return False
    if record.align > REGISTER_BYTES:
        return False
    if record.size > 4 * REGISTER_BYTES:  # aarch64 passes no more in registers.
        return True
    words = {offset // REGISTER_BYTES for offset in integer_offsets(api, type_, 0)}
    if record.size > 2 * REGISTER_BYTES:  # Nor does x86-64 pass more than this.
        return bool(words)
    held = map(api.definition, api.held_by_value(type_))
    is_packed = any(isinstance(each, ir.Record) and each.pack for each in held)
    return not is_packed and len(words) * REGISTER_BYTES >= record.size


def overruns_registers(api: ir.Api, function: ir.Function) -> bool:
    """Whether a call would meet a bug of libffi on x86-64.

    When a struct of an integer word and a floating-point word takes the last integer
    register, libffi copies both words there, which overwrites the first float argument.
    """
    # A large result is written through a hidden first argument.
    integers, floats = int(api.size_of(function.returns) > 2 * REGISTER_BYTES), 0
    for parameter in function.parameters:
        count = -(-api.size_of(parameter.type) // REGISTER_BYTES)
        if count > 2:
            continue
        words = {at // REGISTER_BYTES for at in integer_offsets(api, parameter.type, 0)}
        after = integers + len(words), floats + count - len(words)
        if after[0] <= INTEGER_REGISTERS and after[1] <= FLOAT_REGISTERS:
            if count == 2 and words == {0} and after[0] == INTEGER_REGISTERS and floats:
                return True
            integers, floats = after
    return False


def integer_offsets(api: ir.Api, type_: ir.Type, start: int) -> Iterator[int]:
    """Where a value holds integers, enums and pointers."""
    match api.definition(type_) or api.resolve(type_):
        case ir.Record(fields=fields):
            for field in fields:
                yield from integer_offsets(api, field.type, start + field.offset)
        case ir.Array(of=element, length=length):
            for index in range(length):
                offset = start + index * api.size_of(element)
                yield from integer_offsets(api, element, offset)
        case ir.Primitive(is_float=True):
            pass
        case _:
            yield start
