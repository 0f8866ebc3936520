"""Ask the real cuDNN about its backend descriptors, to draft or check the graph schema.

It needs no GPU. docs/graph-schema.md says how to run it, and how to read the output.
"""

import argparse
import ctypes
import itertools
import os
import pickle
import resource
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from cudnngen.graph.schema import Attribute, Kind, find_schema
from cudnngen.ir import Enum, Enumerator, Named, Primitive
from cudnngen.plans.checked_api import CheckedApi, checked_api
from cudnngen.roles.model import Tag
from cudnngen.sources import Source, load

Result = TypeVar("Result")
Values = Mapping[Attribute, Sequence[Any]]

DEVICE = Path(__file__).parents[1] / "tests" / "graph" / "h200-device.json"
C_TYPES: Mapping[str, Any] = {
    "bool": ctypes.c_bool,
    "char": ctypes.c_char,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
}
ZEROS = ctypes.create_string_buffer(4096)
# Where a 1, a list of two or the first enumerator would not make a valid descriptor.
SAMPLES: Mapping[str, Sequence[Any]] = {
    "tensor.dimensions": [1, 1, 1, 1],
    "tensor.strides": [1, 1, 1, 1],
    "tensor.byte_alignment": [16],
    "convolution.spatial_dims": [2],
    "convolution.pre_paddings": [0, 0],
    "convolution.post_paddings": [0, 0],
    "resample.mode": [3],
    "resample.spatial_dims": [2],
    "resample.pre_paddings": [0, 0],
    "resample.post_paddings": [0, 0],
    "engine.global_index": [0],
    "operation_concat.axis": [0],
    "operation_contract_band_matrix.axis": [3],
    "operation_contract_band_matrix.lower_bandwidth": [0],
    "operation_contract_band_matrix.upper_bandwidth": [0],
    "operation_expand_band_matrix.axis": [3],
    "operation_expand_band_matrix.lower_bandwidth": [0],
    "operation_expand_band_matrix.upper_bandwidth": [0],
    "operation_transpose.permutation": [0, 1, 2, 3],
    "operation_slice.starts": [0, 0, 0, 0],
    "operation_slice.limits": [1, 1, 1, 1],
    "operation_slice.strides": [1, 1, 1, 1],
}
# What a sample needs besides the attributes that are always required.
EXTRAS = {
    "device_properties": ["json"],
    "engine": ["device"],
    "execution_plan": ["device"],
    "operation_norm_backward": ["mean", "inv_variance", "scale", "dscale", "dbias"],
    "operation_pointwise": ["b", "y"],
    "resample": ["mode"],
    "rng": ["probability"],
}
NEEDLESSLY_SETTABLE = ["CUDNN_ATTR_ENGINECFG_SHARED_MEMORY_USED"]
# The kinds that a draft tries for an attribute that holds descriptors.
HELD = ["tensor", "operation_graph", "device_properties", "engine", "engine_config"]


def forked(experiment: Callable[[], Result]) -> Result | None:
    """None if the library crashed."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Its last words.
            with open(writer, "wb") as pipe:
                try:
                    pickle.dump(experiment(), pipe)
                except Exception as error:
                    pickle.dump(error, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        written = pipe.read()
    os.waitpid(child, 0)
    result: Result | None = pickle.loads(written) if written else None
    if isinstance(result, Exception):
        raise result
    return result


def each_forked(experiments: Sequence[Callable[[], Result]]) -> Sequence[Result | None]:
    """Forking is slow, so they share a process unless one of them crashes it."""
    together = forked(lambda: [each() for each in experiments])
    return together or [forked(each) for each in experiments]


def attribute_of(kind: Kind, name: str) -> Attribute:
    found = kind.attribute(name)
    assert found, f"the samples need {kind.name.snake}.{name}"
    return found


def needed(kind: Kind) -> list[Attribute]:
    """With no GPU there is no handle, which could stand in for some of these."""
    return [
        *(each for each in kind.attributes if each.required or each.required_unless),
        *kind.needs_one_of[:1],
    ]


def sampled(kind: Kind) -> list[Attribute]:
    extras = EXTRAS.get(kind.name.snake, [])
    return needed(kind) + [e for e in kind.attributes if e.name.snake in extras]


def can_be_set(attribute: Attribute) -> bool:
    """A handle cannot be had without a GPU."""
    is_handle = attribute.tag.kind == "object" and not attribute.holds
    return attribute.settable and not is_handle


class Backend:
    """The library's own calls, with none of the checks that generated code adds."""

    def __init__(self, checked: CheckedApi, folder: Path) -> None:
        schema, accessors = find_schema(checked), checked.roles.attributes
        if not (schema and accessors and accessors.kinds and checked.api.version):
            raise SystemExit("this release has no backend descriptors")
        self.api, self.schema = checked.api, schema
        self.tags = accessors.tags
        self.kinds = self.members(accessors.kinds.type)
        major, minor, patch = checked.api.version[:3]
        self.library = ctypes.CDLL(str(folder / f"libcudnn.so.{major}"))
        loaded = self.library.cudnnGetVersion()
        if loaded != major * 10000 + minor * 100 + patch:
            raise SystemExit(f"{folder} holds version {loaded}, which is another one")
        self.ids = itertools.count(1)
        self.samples: dict[str, int | None] = {}
        # Each fork would otherwise load the engines' libraries again.
        self.sample(self.named("engine_heuristics"))

    def members(self, type_name: str) -> tuple[Enumerator, ...]:
        enum = self.api.definition(Named(type_name))
        return enum.enumerators if isinstance(enum, Enum) else ()

    def create(self, kind: Enumerator) -> ctypes.c_void_p:
        made = ctypes.c_void_p()
        self.library.cudnnBackendCreateDescriptor(kind.value, ctypes.byref(made))
        return made

    def set(self, on: Any, name: Enumerator, tag: Tag, values: Sequence[Any]) -> bool:
        c_type: Any = ctypes.c_int32 if tag.kind == "enum" else ctypes.c_void_p
        if isinstance(tag.type, Primitive):
            c_type = C_TYPES[tag.type.name]
        elif tag.kind == "record":  # A fraction.
            c_type, values = ctypes.c_int64 * 2, [(each, 1) for each in values]
        # Some attributes ignore the tag or the count, so there is room to spare.
        buffer = (c_type * (len(values) + 256))(*values)
        about = (on, name.value, tag.enumerator.value, ctypes.c_int64(len(values)))
        return not self.library.cudnnBackendSetAttribute(*about, buffer)

    def get(self, of: Any, attribute: Attribute) -> bool:
        """Count an attribute's values, and read them as generated code does."""
        about = (of, attribute.enumerator.value, attribute.tag.enumerator.value)
        getter, count = self.library.cudnnBackendGetAttribute, ctypes.c_int64()
        refused = getter(*about, ctypes.c_int64(0), ctypes.byref(count), None)
        room = 1 if refused else count.value or attribute.room
        buffer = (ctypes.c_void_p * (2 * room + 256))()
        if attribute.holds:
            held = self.schema.kinds[attribute.holds[0]].enumerator
            buffer[:room] = [self.create(held).value for _ in range(room)]
        asked = (ctypes.c_int64(room), ctypes.byref(count), buffer)
        return not refused if room == 0 else not getter(*about, *asked)

    def make(self, kind: Kind, values: Values) -> ctypes.c_void_p | None:
        """A finalized descriptor, unless the library refuses."""
        made = self.create(kind.enumerator)
        for each in filter(values.__contains__, kind.attributes):
            given = values[each]
            if None in list(given) or not self.set(
                made, each.enumerator, each.tag, given
            ):
                return None
        return None if self.library.cudnnBackendFinalize(made) else made

    def accepts(
        self, kind: Enumerator, name: Enumerator, tag: Tag, values: Sequence[Any]
    ) -> bool:
        made = self.create(kind)
        return bool(made) and self.set(made, name, tag, values)

    def plain_tags(
        self, kind: Enumerator, name: Enumerator, count: int = 1
    ) -> list[Tag]:
        """The tags that an attribute accepts, apart from those of objects."""
        plain = (each for each in self.tags if each.kind != "object")
        return [
            e for e in plain if self.accepts(kind, name, e, [self.value(e)] * count)
        ]

    def named(self, name: str) -> Kind:
        kind = self.schema.kind(name)
        assert kind, name
        return kind

    def sample(self, kind: Kind) -> int | None:
        """A small finalized descriptor. Each tensor is a new one."""
        name = kind.name.snake
        if name == "tensor" or name not in self.samples:
            made = self.make(kind, self.filled(kind, sampled(kind)))
            self.samples[name] = made.value if made else None
        return self.samples[name]

    def filled(self, kind: Kind, attributes: Iterable[Attribute]) -> Values:
        return {each: self.values(kind, each) for each in attributes}

    def values(self, kind: Kind, attribute: Attribute) -> Sequence[Any]:
        key = f"{kind.name.snake}.{attribute.name.snake}"
        if key == "tensor.unique_id":
            return [next(self.ids)]
        if key == "device_properties.json":
            return DEVICE.read_bytes() + b"\0"
        if key == "operation_graph.operations":
            return [self.sample(self.named("operation_convolution_forward"))]
        if attribute.holds:
            held = self.schema.kinds[attribute.holds[0]]
            return [self.sample(held)]
        return SAMPLES.get(key) or [self.value(attribute.tag)] * (1 + attribute.many)

    def value(self, tag: Tag) -> Any:
        if isinstance(tag.type, Named) and tag.kind == "enum":
            return self.members(tag.type.name)[0].value
        return {"pointer": ctypes.addressof(ZEROS), "text": b"0"}.get(tag.kind, 1)


def draft(backend: Backend, names: Iterable[Enumerator]) -> Iterator[str]:
    """For each attribute, the kind that accepts it, and with what type."""
    for name in names:
        found = forked(partial(plain_type, backend, name)) or held_type(backend, name)
        yield f"{name.name}  {found or 'is not accepted, so it may be an output'}"


def plain_type(backend: Backend, name: Enumerator) -> str | None:
    for kind in backend.kinds:
        if tags := backend.plain_tags(kind, name):
            types = "|".join(
                e.enumerator.name.removeprefix("CUDNN_TYPE_") for e in tags
            )
            brackets = "[]" * bool(backend.plain_tags(kind, name, count=2))
            return f"{kind.name}  {types}{brackets}"
    return None


def held_type(backend: Backend, name: Enumerator) -> str | None:
    """The library seldom checks a descriptor's kind, and may crash on a wrong one."""
    tag = attribute_of(backend.named("engine"), "operation_graph").tag

    def owner(held: Kind) -> str | None:
        given = [backend.sample(held)]
        owners = (e for e in backend.kinds if backend.accepts(e, name, tag, given))
        return next((each.name for each in owners), None)

    for held in map(backend.named, HELD):
        if found := forked(partial(owner, held)):
            return f"{found}  {held.name.snake}?"
    return None


def wrong_types(backend: Backend, kind: Kind) -> Iterator[str]:
    def fault(attribute: Attribute) -> str:
        about, tag = (kind.enumerator, attribute.enumerator), attribute.tag
        stated = {e for e in (tag, *attribute.other_tags) if e.kind != "object"}
        if tag.kind == "text":  # These accept any tag.
            return ""
        if not attribute.settable:
            is_set = attribute.readable and backend.plain_tags(*about)
            is_known = attribute.enumerator.name in NEEDLESSLY_SETTABLE
            return "is not only an output" if is_set and not is_known else ""
        if refused := stated - {*backend.plain_tags(*about)}:
            return f"refuses {min(each.enumerator.name for each in refused)}"
        if stated and attribute.many != bool(backend.plain_tags(*about, count=2)):
            return "has another count"
        if attribute.holds and (held := backend.values(kind, attribute)) != [None]:
            return "" if backend.accepts(*about, tag, held) else "refuses its kind"
        return ""

    faults = each_forked([partial(fault, each) for each in kind.attributes])
    for each, found in zip(kind.attributes, faults, strict=True):
        if found != "":
            yield f"{kind.name.snake}.{each.name.snake} {found or 'crashes when set'}"


def crashes(backend: Backend, kind: Kind) -> Iterator[str]:
    """Use descriptors as the schema allows: finalize, read, and look for engines."""
    least = needed(kind)
    optional = [e for e in kind.attributes if can_be_set(e) and e not in least]
    choices = {"only what it needs": least, "a sample": sampled(kind)}
    choices["everything"] = least + optional
    for each in optional:
        choices[f"only {each.name.snake} besides"] = [*least, each]
        choices[f"all but {each.name.snake}"] = [
            e for e in least + optional if e != each
        ]

    def use(attributes: list[Attribute]) -> bool:
        made = backend.make(kind, backend.filled(kind, attributes))
        for each in kind.attributes:
            if made and each.readable:
                backend.get(made, each)
        if made and kind.is_operation:
            find_engines(backend, made)
        return True

    survived = each_forked([partial(use, each) for each in choices.values()])
    for choice, lived in zip(choices, survived, strict=True):
        if not lived:
            yield f"{kind.name.snake} crashes with {choice}"


def find_engines(backend: Backend, operation: ctypes.c_void_p) -> None:
    graph, heuristics = map(backend.named, ["operation_graph", "engine_heuristics"])
    if made := backend.make(graph, {attribute_of(graph, "operations"): [operation]}):
        given = dict(backend.filled(heuristics, needed(heuristics)))
        given[attribute_of(heuristics, "operation_graph")] = [made]
        if found := backend.make(heuristics, given):
            backend.get(found, attribute_of(heuristics, "results"))


def check(backend: Backend) -> Iterator[str]:
    for kind in backend.schema.kinds.values():
        yield from wrong_types(backend, kind)
        if kind.can_be_made:
            yield from crashes(backend, kind)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["draft", "check"])
    parser.add_argument("release", help="the version that is in $CUDNN_LIBRARY")
    parser.add_argument("--profile", type=Path, help="instead of the built-in one")
    options = parser.parse_args()
    if not (folder := os.environ.get("CUDNN_LIBRARY")):
        parser.error("set CUDNN_LIBRARY to the folder that holds the library")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    loaded = load(Source(cudnn=options.release, profile=options.profile), docs=False)
    checked = checked_api(loaded.api, loaded.profile)
    assert checked
    backend = Backend(checked, Path(folder))
    uncovered = backend.schema.uncovered
    lines = list(
        draft(backend, uncovered) if options.action == "draft" else check(backend)
    )
    print(*lines, sep="\n", end="\n" * bool(lines))
    raise SystemExit(options.action == "check" and bool(lines))


if __name__ == "__main__":
    main()
