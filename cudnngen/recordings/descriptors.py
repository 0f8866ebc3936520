"""What earlier calls put into a descriptor, added to the calls that use it."""

import json
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from typing import Any

import msgspec
from msgspec.structs import replace

from cudnngen.profiles import matches
from cudnngen.profiles.trace_section import TraceSection
from cudnngen.recordings.trace_reader import MALFORMED, Access, Call

Place = tuple[int, str]  # A process, and an address in it.


class Tensor(msgspec.Struct, frozen=True):
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    data_type: str
    on_host: bool


class Plan(msgspec.Struct, frozen=True):
    tensors: Mapping[str, Tensor]  # By id.
    operations: tuple[str, ...]
    settings: tuple[Mapping[str, tuple[Any, ...]], ...]
    engine: int
    knobs: Mapping[str, int]

    def explain(self, call: Call) -> Call:
        return replace(
            call,
            accesses=tuple(map(self.shaped, call.accesses)),
            operations=self.operations,
            settings=self.settings,
            engine=self.engine,
            knobs=self.knobs,
            unknown_plan=None,
        )

    def shaped(self, access: Access) -> Access:
        if (tensor := self.tensors.get(str(access.id))) is None:
            return access
        return replace(
            access,
            kind="host" if tensor.on_host else access.kind,
            shape=tensor.shape,
            strides=tensor.strides,
            data_type=tensor.data_type,
        )


class Descriptors:
    """Each is forgotten when its address is reused, and not when it is destroyed: one
    thread's line may show the reuse before another thread's shows the destruction."""

    def __init__(self, section: TraceSection) -> None:
        self.section = section
        self.options: dict[Place, Mapping[str, Any]] = {}
        self.plans: dict[Place, Plan | None] = {}

    def explain(self, call: Call) -> Call:
        if call.created:
            self.options.pop((call.process, call.created.address), None)
            self.plans.pop((call.process, call.created.address), None)
        if call.unknown_plan:
            place = call.process, call.unknown_plan
            if call.plan_text is not None:
                self.plans[place] = read_plan(call.plan_text, self.section)
            elif plan := self.plans.get(place):
                return plan.explain(call)
        if matches(call.function, self.section.report.setters):
            self.note_options(call)
        elif call.accesses or call.timed or call.failed:
            given = places(call).items()
            known = {name: self.options[at] for name, at in given if at in self.options}
            return replace(call, options=known)
        return call

    def note_options(self, call: Call) -> None:
        if not call.failed and (place := next(iter(places(call).values()), None)):
            earlier = self.options.get(place, {})
            self.options[place] = {**earlier, **dict(call.plain_arguments)}


def places(call: Call) -> dict[str, Place]:
    return {
        name: (call.process, each)
        for name, each in call.arguments.items()
        if isinstance(each, str) and each.startswith("0x")
    }


def read_plan(text: str, section: TraceSection) -> Plan | None:
    """None if the text is not laid out as the profile says, as a later release's."""
    if (keys := section.report.plan_text) is None:
        return None
    try:
        plan = json.loads(text)
        tensors, operations, engine, knobs = (
            reduce(getitem, path.split("."), plan)
            for path in (keys.tensors, keys.operations, keys.engine, keys.knobs)
        )
        members = {name: getattr(keys, name) for name in Tensor.__struct_fields__}
        fields = {
            "tensors": {
                str(each[keys.id]): {name: each[key] for name, key in members.items()}
                for each in tensors
            },
            "operations": [
                section.backend.name_of(each[keys.operation]) for each in operations
            ],
            "settings": [settings_of(each, keys.settings) for each in operations],
            "engine": engine,
            "knobs": knobs,
        }
        return msgspec.convert(fields, Plan)
    except (*MALFORMED, AttributeError):
        return None


def settings_of(
    operation: Mapping[str, Any], keys: Mapping[str, tuple[str, ...]]
) -> dict[str, list[Any]]:
    return {
        name: value if isinstance(value, list) else [value]
        for name, spellings in keys.items()
        for key, value in operation.items()
        if key in spellings
    }
