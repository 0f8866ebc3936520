"""A C library with cuDNN's functions that logs what it gets, and one call of each.

A test spells the `samples` of every call in its language, runs them against the
library, and hands the log to `check`.
"""

from functools import cache
from typing import NamedTuple

from cudnngen import ir, roles
from cudnngen.roles import find_roles
from cudnngen.sources import Source, load
from tests.support import build_library

LENGTH = 3  # Of every array, and the answer to every question about a descriptor.
DEVICE, HANDLES = 1 << 40, 1 << 41  # Addresses that nobody follows.
SUBLIBRARIES = [
    f"cudnn_{part}{use}"
    for part in ("graph", "ops", "cnn", "adv", "ext")
    for use in ("", "_infer", "_train")
]
PRELUDE = """
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
static FILE *out(void) {
    static FILE *file;
    return file ? file : (file = fopen(getenv("SPY_LOG"), "w"));
}
#define LOG(name, number) fprintf(out(), " " name "=%.17g", (double)(number))
"""

FUSED = [
    f"cudnn{verb}FusedOps{kind}ParamPackAttribute"
    for verb in ("Set", "Get")
    for kind in ("Const", "Variant")
]
ALGORITHMS = """cudnnSetAlgorithmDescriptor cudnnGetAlgorithmDescriptor
    cudnnCreateAlgorithmPerformance cudnnDestroyAlgorithmPerformance
    cudnnSetAlgorithmPerformance cudnnGetAlgorithmPerformance
    cudnnSaveAlgorithm cudnnRestoreAlgorithm
    cudnnFindRNNForwardInferenceAlgorithmEx cudnnFindRNNForwardTrainingAlgorithmEx
    cudnnFindRNNBackwardDataAlgorithmEx cudnnFindRNNBackwardWeightsAlgorithmEx"""


def raw_only(release):
    """The functions that a release's checked layer leaves out, in sorted order."""
    major = int(release.partition(".")[0])
    names = ["cudnnGetCallback", *FUSED]
    names += ["cudnnBackendInitialize"] if major >= 8 else []
    return sorted(names + (ALGORITHMS.split() if major <= 8 else []))


class Sample(NamedTuple):
    argument: roles.Argument
    value: object  # A number, an address, a list of either, or None.


@cache
def spy_for(release):
    loaded = load(Source(cudnn=release), docs=False)
    return Spy(loaded.api, find_roles(loaded.api, loaded.profile))


class Spy:
    def __init__(self, api, found):
        self.api, self.roles = api, found
        self.calls = [*found.calls.values(), *found.variants]
        self.questions = {(each.function.name, each.output) for each in found.queries}

    def samples(self, call):
        """Arguments of one type differ, so that a swap shows."""
        return [
            Sample(each, self.sample(each, number))
            for number, each in enumerate(call.inputs, 10)
        ]

    def sample(self, argument, number):
        match argument.role:
            case roles.Value() if argument.parameter.name == "dataType":
                return 1  # CUDNN_DATA_DOUBLE, as every descriptor answers.
            case roles.Value(type=kind):
                return number + 0.5 if self.is_real(kind) else self.listed(kind, number)
            case roles.Scale() | roles.Element():
                return number + 0.1  # A float cannot hold this.
            case roles.Object() | roles.Foreign():
                return HANDLES + number
            case roles.Memory():
                return DEVICE + 256 * number
            case roles.Objects():
                return [HANDLES + 100 * number + each for each in range(LENGTH)]
            case roles.InArray(length=roles.SumOf()):
                return [number] * (number + 4)  # The sum of the next argument.
            case roles.InArray(element=kind, length=length):
                values = [self.listed(kind, number), 1, 2]
                return values[: LENGTH - getattr(length, "less", 0)]
        assert isinstance(argument.role, roles.InRecord | roles.Callback)
        return None  # A struct of zeros, or no function.

    def listed(self, kind, number):
        """Rust refuses a value that its enum lacks."""
        if isinstance(enum := self.api.definition(kind), ir.Enum):
            return enum.enumerators[number % len(enum.enumerators)].value
        return number

    def is_real(self, kind):
        resolved = self.api.resolve(kind)
        return isinstance(resolved, ir.Primitive) and not resolved.is_integer

    def c_type(self, kind):
        resolved = self.api.resolve(kind)
        if isinstance(resolved, ir.Primitive):
            return resolved.name
        return "int" if isinstance(self.api.definition(kind), ir.Enum) else "void *"

    def answer(self, call, argument):
        """What the spy stores in an output that is a number or an enum."""
        name, role = argument.parameter.name, argument.role
        if isinstance(self.api.definition(role.type), ir.Enum):
            return 1
        is_asked = (call.function.name, name) in self.questions
        if is_asked or isinstance(role, roles.ReturnedCount):
            return LENGTH
        return 100 + call.arguments.index(argument)

    def statements(self, call, argument):
        name = argument.parameter.name
        p = f"p_{name}"
        match argument.role:
            case roles.Value() | roles.Count():
                yield f'LOG("{name}", {p});'
            case roles.Scale() | roles.Element():
                yield f'LOG("{name}", *(double *){p});'
            case roles.Objects():
                yield f'LOG("{name}", ((uintptr_t *){p})[{LENGTH - 1}]);'
            case roles.InArray(element=kind):
                yield f'LOG("{name}", *({self.c_type(kind)} *){p});'
            case roles.Object() | roles.Foreign() | roles.Memory() | roles.Null():
                yield f'LOG("{name}", (uintptr_t){p});'
            case roles.UserData():
                yield f'LOG("{name}", 0);'  # Each language has tokens of its own.
            case _:
                yield f'LOG("{name}", {p} != 0);'
        match argument.role:
            case roles.Out(type=kind) | roles.ReturnedCount(type=kind):
                answer = self.answer(call, argument)
                yield f"if ({p}) *({self.c_type(kind)} *){p} = {answer};"
            case roles.OutArray(element=kind) if self.c_type(kind) != "void *":
                each = f"(({self.c_type(kind)} *){p})[i]"
                yield f"for (int i = 0; i < {LENGTH}; i++) {each} = {LENGTH};"
            case roles.Created():
                yield f"*(uintptr_t *){p} = {HANDLES};"

    def definition(self, call):
        function, (major, minor, patch) = call.function, self.api.version[:3]
        parameters = [f"{self.c_type(e.type)} p_{e.name}" for e in function.parameters]
        returns = self.c_type(function.returns)
        result = {"text": '""', "nothing": ""}.get(call.returns, 0)
        if function.name == "cudnnGetVersion":
            result = major * (10000 if major > 8 else 1000) + minor * 100 + patch
        yield f"{returns} {function.name}({', '.join(parameters) or 'void'}) {{"
        yield f'fputs("{function.name}", out());'
        for argument in call.arguments:
            yield from self.statements(call, argument)
        yield f'fputs("\\n", out()); fflush(out()); return {result}; }}'

    def build(self, folder):
        """Gives the environment in which bindings load the spy as cuDNN."""
        lines = [PRELUDE]
        for call in self.roles.calls.values():
            lines += self.definition(call)
        for handle in self.roles.handles.values():
            lines.append(f"int {handle.destroy.name}(void *handle) {{ return 0; }}")
        (folder / "spy.c").write_text("\n".join(lines))
        library = build_library(folder, "spy", folder / "spy.c")
        for stem in ("cudnn", *SUBLIBRARIES):
            (folder / f"lib{stem}.so.{self.api.version[0]}").symlink_to(library)
        return {"CUDNN_LIBRARY": folder, "SPY_LOG": folder / "spy.log"}

    def expected(self, call):
        """Every parameter of the C function, with what the spy should log for it."""
        given = {each.parameter.name: value for each, value in self.samples(call)}
        for parameter, _, role in call.arguments:
            match role, given.get(parameter.name):
                case roles.Objects(), list(values):
                    yield parameter.name, values[-1]
                case _, list(values):
                    yield parameter.name, values[0]
                case roles.Count(), _:
                    yield parameter.name, LENGTH
                case roles.Null() | roles.Callback() | roles.UserData(), _:
                    yield parameter.name, 0
                case _, None:
                    yield parameter.name, 1  # A pointer that is not null.
                case _, value:
                    yield parameter.name, value

    def check(self, environment):
        """The calls are in the log in order, between the questions that they ask."""
        logged = []
        for line in environment["SPY_LOG"].read_text().splitlines():
            name, *pairs = line.split()
            values = {key: float(v) for key, v in (each.split("=") for each in pairs)}
            logged.append((name, values))
        rest = iter(logged)
        for call in self.calls:
            name, expected = call.function.name, dict(self.expected(call))
            seen = [values for each, values in logged if each == name]
            assert (name, expected) in rest, f"{name}: {expected} not in {seen[-3:]}"
