"""What to ask the bindings, and what the compiler says that they must answer."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from cudnngen import ir
from cudnngen.verify.driver_protocol import Answer, Check, Step
from cudnngen.verify.echo_library import Stub, variable_bytes
from cudnngen.verify.languages.language import Language
from cudnngen.verify.member_checks import same_initial, same_write, writes
from cudnngen.verify.mismatch_report import Report
from cudnngen.verify.oracle import Oracle, Trial, field_paths
from cudnngen.verify.sample_values import Samples, meaning, rounds
from cudnngen.verify.type_shapes import UNKNOWN, Member, Shape, agree, read_shape

LETTERS = {"bool": "b", "float": "f", "pointer": "p", "record": "r"}
BYTE = Shape("integer", 1, signed=False)

Item = TypeVar("Item", bound=ir.Item)


class Expectations:
    """Builds the steps. A mismatch that needs no step goes straight to the report."""

    def __init__(
        self, oracle: Oracle, stubs: dict[str, Stub], language: Language, report: Report
    ) -> None:
        api = self.api = oracle.api
        self.oracle, self.stubs = oracle, stubs
        self.language, self.report = language, report
        self.named = {
            name: language.class_shape(each, oracle.shapes.get(each.name, UNKNOWN))
            for each in api.types
            if (name := language.type_name(each))
        }
        self.named = dict(self.imported_handles()) | self.named
        self.records = {
            oracle.shapes.get(each.name): language.type_name(each)
            for each in api.records
        }
        self.steps: list[Step] = []
        for enumerator in self.known("enumerators", api.enumerators):
            self.constant("enumerators", enumerator)
        for constant in self.known("constants", api.constants):
            self.constant("constants", constant)
        for macro in self.known("macros", api.macros):
            for trial in oracle.trials[macro.name]:
                self.macro(macro, trial)
        for declaration in self.known("types", api.types):
            self.type(declaration)
        for initializer in self.known("macros", api.initializers):
            self.initializer(initializer)
        for variable in self.known("variables", api.variables):
            self.variable(variable.name)
        for item in self.known("functions", [*api.functions, *api.aliases]):
            self.function(item.name)

    def imported_handles(self) -> Iterator[tuple[str, Shape]]:
        """A pointer to a shared struct may have the class of other bindings."""
        for used in self.language.bindings.uses:
            for name, type_ in ((each.name, each.type) for each in used.handles):
                assert isinstance(type_, ir.Pointer) and isinstance(type_.to, ir.Named)
                struct = self.oracle.shapes.get(type_.to.name, UNKNOWN)
                size = self.api.platform.pointer_size
                yield name, Shape("pointer", size, parts=[struct])

    def known(self, group: str, items: Sequence[Item]) -> Iterator[Item]:
        """The items that the compiler also knows. The others are mismatches."""
        for each in items:
            error = self.oracle.errors.get(each.name)
            if error and each.name not in self.oracle.skipped:
                self.report.add(group, each.name, f"in C, {error}")
            elif each.name in self.oracle.shapes:
                yield each

    def add(self, group: str, subject: str, check: Check, *words: str) -> None:
        self.steps.append(Step(words, group, subject, check))

    def same_type(self, c: Shape, answer: Answer) -> Iterator[str]:
        bound = read_shape(answer.type, self.named)
        if not agree(c, bound):
            yield f"its type is {bound}, and in C {c}"

    def constant(self, group: str, item: ir.Item) -> None:
        name = self.language.value_name(item.name)
        shape, data = self.oracle.shapes[item.name], self.oracle.values[item.name]
        # In C an enumerator is an `int`, whatever the width of its enum.
        is_enumerator = not isinstance(item, ir.Constant) or isinstance(
            self.api.definition(item.type), ir.Enum
        )

        def check(answer: Answer) -> Iterator[str]:
            bound = read_shape(answer.type, self.named)
            if not is_enumerator:
                yield from self.same_type(shape, answer)
            elif bound.signed is None and bound.size < shape.size:
                # The bindings give this narrow enum no sign, so its value decides.
                number = int.from_bytes(data, sys.byteorder, signed=bool(shape.signed))
                bound = replace(bound, signed=number < 0)
            yield from same_value("its value", shape, data, bound, answer)

        if name and self.oracle.is_string(item.name):
            check_text = partial(same_text, "its value", data)
            self.add(group, item.name, check_text, "value", name, "text")
        elif name:
            self.add(group, item.name, check, "value", name, "plain")

    def macro(self, macro: ir.Macro, trial: Trial) -> None:
        platform, shape = self.api.platform, self.oracle.shapes[macro.name]
        arguments, shown = [], []
        for parameter, bits in zip(macro.parameters, trial.arguments, strict=True):
            type_ = parameter.type
            assert isinstance(type_, ir.Primitive)
            size, signed = platform.size_of(type_), platform.is_signed(type_)
            is_flag = type_.name == "bool"
            number = int(bits != 0) if is_flag else platform.wrap(bits, type_)
            given = Shape("bool" if is_flag else "integer", size, signed)
            data = number.to_bytes(size, sys.byteorder, signed=signed)
            arguments.append(self.argument(given, data))
            shown.append(str(number))

        def check(answer: Answer) -> Iterator[str]:
            bound = next(iter(read_shape(answer.type, self.named).parts), UNKNOWN)
            if not agree(shape, bound):
                yield f"its result is {bound}, and in C {shape}"
            what, c = f"at ({', '.join(shown)}) it", shape
            if shape.signed is None and shape.enumerators:
                c = replace(shape, signed=True)  # Bindings read such an enum as `int`.
            yield from same_value(what, c, trial.result, bound, answer)

        if name := self.language.value_name(macro.name):
            self.add("macros", macro.name, check, "call", name, "plain", *arguments)

    def type(self, declaration: ir.TypeDeclaration) -> None:
        name, subject = self.language.type_name(declaration), declaration.name
        shape, is_skipped = self.oracle.shapes[subject], subject in self.oracle.skipped
        if isinstance(declaration, ir.Opaque):
            if shape.size and not (is_skipped or declaration.foreign):
                message = f"it is opaque, and in C has {shape.size} bytes"
                self.report.add("types", subject, message)
        elif name and isinstance(declaration, ir.Record):
            check = partial(same_layout, shape, self.oracle.alignments.get(subject))
            self.add("layouts", subject, check, "layout", name)
            if shape.members:  # GCC lists none for a transparent union.
                self.fields(declaration, name)
        elif name and self.language.states_type(declaration):
            self.add("types", subject, partial(self.same_type, shape), "type", name)

    def fields(self, record: ir.Record, name: str) -> None:
        paths = {path[-1].name: path for path in field_paths(self.api, record)}
        for member in self.oracle.shapes[record.name].reachable():
            subject = f"{record.name}.{member.name}"
            if path := paths.pop(str(member.name), None):
                self.field(record, name, path, member)
            elif not self.is_in_storage(record, member.offset):
                self.report.add("fields", subject, "it is not bound")
        for extra in paths:
            self.report.add("fields", f"{record.name}.{extra}", "C lacks it")

    def field(
        self, record: ir.Record, name: str, path: Sequence[ir.Field], member: Member
    ) -> None:
        whole = self.oracle.shapes[record.name]
        add = partial(self.add, "fields", f"{record.name}.{member.name}")
        if path[-1].opaque:
            size = member.shape.size
            member = member._replace(
                shape=Shape("array", size, length=size, parts=[BYTE])
            )
        accessors = self.language.accessors(record, path)
        if accessors is None:
            field = self.language.field_name(record, path)
            add(partial(self.same_field, member), "field", name, field)
            return
        getter, setter = accessors
        for write in writes(whole, member):
            check = partial(self.same_read, member.shape, write.value)
            add(check, "get", name, getter, f"r{write.after.hex()}@{name}")
            if setter:
                given = f"r{write.before.hex()}@{name}", self.argument(
                    member.shape, write.value
                )
                add(partial(same_write, whole, write), "set", name, setter, *given)

    def same_read(self, c: Shape, data: bytes, answer: Answer) -> Iterator[str]:
        yield from self.same_type(c, answer)
        bound = read_shape(answer.type, self.named)
        yield from same_value("its value", c, data, bound, answer)

    def initializer(self, item: ir.Initializer) -> None:
        shape, values = self.oracle.shapes[item.name], self.oracle.values
        offsets = self.oracle.strings_in(item)
        strings = {at: values[item.name + member] for member, at in offsets.items()}

        def check(answer: Answer) -> Iterator[str]:
            yield from self.same_type(shape, answer)
            yield from same_initial(shape, values[item.name], strings, answer)

        name = str(self.language.value_name(item.name))
        self.add("macros", item.name, check, "initial", name, *map(str, strings))

    def variable(self, subject: str) -> None:
        symbol = self.oracle.symbols[subject] or ""
        address, data = self.oracle.info.shape_of(
            f"cudnngen_{subject}"
        ), variable_bytes(symbol)
        if address.parts[0].length == 0:  # It is reached through its first element.
            address = replace(address, parts=address.parts[0].parts)

        def check(answer: Answer) -> Iterator[str]:
            yield from self.same_type(address, answer)
            if answer.value != f"x{data.hex()}":
                yield f"it is not at the address of {symbol}"

        name = str(self.language.value_name(subject))
        self.add("variables", subject, check, "variable", name, str(len(data)))

    def is_in_storage(self, record: ir.Record, offset: int) -> bool:
        """Whether the offset is inside a record whose fields were skipped."""
        if record.name in self.oracle.skipped and not record.fields:
            return 0 <= offset <= record.size
        return any(
            self.is_in_storage(inner, offset - each.offset)
            for each in record.all_fields
            if each.anonymous
            and isinstance(inner := self.api.definition(each.type), ir.Record)
        )

    def same_field(self, member: Member, answer: Answer) -> Iterator[str]:
        yield from self.same_type(member.shape, answer)
        if member.bits:
            yield "in C it is a bit-field"
        elif int(answer.value) != member.offset:
            yield f"its offset is {answer.value}, and in C {member.offset}"

    def argument(self, shape: Shape, data: bytes) -> str:
        letter = LETTERS.get(shape.kind, "i" if shape.signed else "u")
        record = f"@{self.records.get(shape)}" if shape.kind == "record" else ""
        return f"{letter}{data.hex()}{record}"

    def function(self, subject: str) -> None:
        stub = self.stubs.get(self.oracle.symbols[subject] or "")
        signature, name = self.oracle.shapes[subject], self.language.value_name(subject)
        if stub is None:
            why = "static or beyond what a binding can call"
            self.report.add("functions", subject, f"in C it is {signature}, {why}")
            return
        signature = stub.signature if stub.more else signature
        returns, *parameters = signature.parts
        verb = "vary" if stub.more else "call"
        for round_ in range(rounds(parameters)):
            samples = Samples(subject, round_)
            sent = [samples.of(each) for each in parameters]
            check = partial(self.same_call, signature, stub, sent)
            words = (verb, str(name), "text" if returns.is_text else "plain")
            arguments = map(self.argument, parameters, sent)
            self.add("functions", subject, check, *words, *arguments)

    def same_call(
        self, signature: Shape, stub: Stub, sent: list[bytes], answer: Answer
    ) -> Iterator[str]:
        returns, *parameters = signature.parts
        # The loader makes a call of its own, and Java makes one for each overload.
        version = self.language.bindings.library.version_function
        made = (stub.symbol, *(each.hex() for each in sent))
        calls = [e for e in answer.calls if e[0] != version or tuple(e) == made]
        if (reached := {each[0] for each in calls}) != {stub.symbol}:
            called = ", ".join(sorted(reached)) or "nothing"
            yield f"it calls {called}, and C calls {stub.symbol}"
            return
        bound = read_shape(answer.type, self.named).parts or [UNKNOWN]
        for number, (shape, data) in enumerate(zip(parameters, sent, strict=True), 1):
            before = meaning(data, shape)
            after = {meaning(bytes.fromhex(each[number]), shape) for each in calls}
            is_copied = len(bound) > number and bound[number] is UNKNOWN
            if shape.kind == "pointer" and (before in after or is_copied):
                after.discard(hex(0))  # From an overload that cannot take an address.
            for wrong in sorted(after - {before}):
                yield f"argument {number} was {before}, and arrived as {wrong}"
        if returns.is_text:
            yield from same_text("the result", stub.result, answer)
        elif returns.kind != "void":
            yield from same_value("the result", returns, stub.result, bound[0], answer)
        for number, (c, ours) in enumerate(zip(signature.parts, bound, strict=False)):
            if not agree(c, ours):
                part = f"parameter {number}" if number else "the result"
                yield f"the type of {part} is {ours}, and in C {c}"


def same_value(
    what: str, c: Shape, data: bytes, bound: Shape, answer: Answer
) -> Iterator[str]:
    letter, found = answer.value[:1], answer.value[1:]
    if letter == "x":
        signed = bound.signed if bound.kind == c.kind else None
        found = meaning(bytes.fromhex(found), c, signed)
    elif letter == "d" and c.kind == "pointer":
        found = hex(int(found))
    if found != (expected := meaning(data, c)):
        yield f"{what} is {found}, and in C {expected}"


def same_text(what: str, expected: bytes, answer: Answer) -> Iterator[str]:
    if (value := answer.value) != f"x{expected.hex()}":
        found = bytes.fromhex(value[1:]) if value[:1] == "x" else value[1:]
        yield f"{what} is {found!r}, and in C {expected!r}"


def same_layout(c: Shape, alignment: int | None, answer: Answer) -> Iterator[str]:
    size, aligned = answer.value.split()
    if int(size) != c.size:
        yield f"its size is {size}, and in C {c.size}"
    if alignment and aligned not in ("?", str(alignment)):
        yield f"its alignment is {aligned}, and in C {alignment}"
