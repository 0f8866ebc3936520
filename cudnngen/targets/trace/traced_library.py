"""What the tracer knows of a library: its roles and the profile's `trace` table."""

from collections.abc import Iterator
from dataclasses import replace

from cudnngen.errors import InputError
from cudnngen.ir import INT, Api, Enum, Function
from cudnngen.plans import checked_api
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.trace_section import Reader, TracedDescriptor, TraceSection
from cudnngen.roles import Call, DataType, Memory, Role, Tag
from cudnngen.targets.trace.backend_attributes import find_backend
from cudnngen.targets.trace.hooks import Descriptor, all_hooks


class TracedLibrary:
    def __init__(self, api: Api, profile: Profile) -> None:
        profile.require("trace")
        self.api, self.profile = api, profile
        self.section = section = profile.trace
        checked = checked_api(api, profile)
        self.roles = roles = checked.roles if checked else None
        self.handles = roles.handles if roles else {}
        self.attributes = roles.attributes if roles else None
        self.last_error = roles.statuses.last_error if roles else None
        self.backend = roles and find_backend(profile, api, roles)
        self.descriptors = {each.typedef: each for each in self.read_descriptors()}
        self.engine_source = self.code(section.backend.engine) if self.backend else None
        # The types of handle that queue work on a stream, and can be asked for it.
        self.queues = {
            typedef: each
            for typedef, each in self.handles.items()
            if each.stream and len(each.stream.function.parameters) == 2
        }
        self.hook_names = section.hooks
        self.hooks = list(all_hooks(section.hooks, api, self.descriptors.values()))
        if self.hooks and not section.hooks.header:
            raise InputError(f"{profile.path}: [trace.hooks]: 'header' is missing")
        self.double_types = roles.double_types if roles else ()
        missing = section.missing_status
        self.missing_status = missing if missing in api.names else None

    def read_descriptors(self) -> Iterator[Descriptor]:
        for typedef, handle in self.handles.items():
            if handle.describes is None:
                continue
            entry = self.section.descriptors.get(typedef, TracedDescriptor())
            if not (handle.describes.isascii() and handle.describes.isidentifier()):
                problem = f"{handle.describes!r} is not a C identifier"
                raise InputError(f"{self.profile.path}: {typedef}: {problem}")
            yield Descriptor(typedef, handle.describes, self.code(entry), entry.hooks)

    def code(self, reader: Reader) -> str | None:
        if reader.source and self.api.names.issuperset(reader.needs):
            return self.profile.file(reader.source).read_text("utf-8-sig")
        return None

    @property
    def stand_in(self) -> Descriptor | None:
        """The type of the temporary descriptors that the tracer makes for hooks."""
        descriptor = self.descriptors.get(self.section.stand_in or "")
        return descriptor if descriptor and descriptor.source else None

    @property
    def declared_enums(self) -> list[Enum]:
        """The enums whose enumerators the hooks and the profile's C code may use."""
        enums = self.api.enums if self.section != TraceSection() else []
        return [each for each in enums if each.underlying == INT and each.enumerators]

    @property
    def tags(self) -> list[Tag]:
        """Text is left out, since it is a serialized plan or cache and can be huge."""
        tags = self.attributes.tags if self.attributes else ()
        return [each for each in tags if each.kind != "text"]

    @property
    def data_types(self) -> list[DataType]:
        known = self.roles.data_types if self.roles else ()
        return sorted(known, key=lambda each: each.enumerator.value)

    def call(self, name: str) -> Call | None:
        return self.roles.calls.get(name) if self.roles else None

    def roles_of(self, function: Function) -> dict[str, Role]:
        """By parameter. A parameter without a role is recorded by its type alone."""
        if call := self.call(function.name):
            return {each.parameter.name: each.role for each in call.arguments}
        model = self.call(self.section.like.get(function.name, ""))
        if model is None:
            return {}
        own = {each.name.lower(): each.name for each in function.parameters}
        copied = {}
        for each in model.arguments:
            role = each.role
            if isinstance(role, Memory) and role.size:
                role = replace(role, size=own.get(role.size.lower()))
            if name := own.get(each.parameter.name.lower()):
                copied[name] = role
        return copied

    def queues_work(self, function: Function) -> bool:
        """Whether it is worth timing on the GPU."""
        indirect = self.profile.roles.indirect if self.profile.roles else ()
        roles = self.roles_of(function).values()
        return not matches(function.name, self.section.untimed) and (
            function.name in indirect
            or any(isinstance(each, Memory) and each.touched for each in roles)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        followed = self.backend.executors if self.backend else ()
        return tuple(
            f"{name} is traced without its memory, which a descriptor hides"
            for name in (self.profile.roles.indirect if self.profile.roles else ())
            if name in self.api.names and name not in followed
        )
