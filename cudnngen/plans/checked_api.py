"""A library's checked layer, in no language."""

from collections.abc import Iterable
from functools import cached_property

from cudnngen.availability import Availability
from cudnngen.ir import Api, Enum, Named
from cudnngen.plans.planner import Plan, Planner
from cudnngen.plans.steps import Require, RequireRelease
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.reading import is_builtin
from cudnngen.roles import Borrowed, Call, Object, RawOnly, Roles, Value, find_roles


class CheckedApi:
    def __init__(self, api: Api, profile: Profile, roles: Roles) -> None:
        self.api, self.profile, self.roles = api, profile, roles
        self.calls = (*roles.calls.values(), *roles.variants)

    @cached_property
    def plans(self) -> tuple[Plan, ...]:
        slot_names: set[str] = set()
        return tuple(
            Planner(
                each,
                self.roles,
                self.aliased,
                slot_names,
                [*self.release_checks(each), *self.requirements(each)],
            ).plan()
            for each in self.calls
        )

    @cached_property
    def least_new_values(self) -> dict[str, int]:
        """By enum that has gained values. Any status may be passed, to ask its name."""
        found = Availability(self.api, self.profile).least_new_values
        return {e: found[e] for e in found if e != self.roles.statuses.type}

    def release_checks(self, call: Call) -> list[RequireRelease]:
        found = []
        for _, name, role in call.inputs:
            enum = self.api.definition(role.type) if isinstance(role, Value) else None
            if enum and enum.name in self.least_new_values:
                least = self.least_new_values[enum.name]
                found.append(RequireRelease(name, enum.name, least))
        return found

    def requirements(self, call: Call) -> list[Require]:
        """The needed libraries that the library would abort this call without."""
        needs, found = self.profile.late_for(self.api).needs, []
        for library, globs in needs.required.items() if needs else ():
            if matches(call.function.name, globs):
                found.append(Require(library, None))
                continue
            for _, name, role in call.inputs:
                enum = isinstance(role, Value) and self.api.definition(role.type)
                found += [
                    Require(library, (name, each.name))
                    for each in (enum.enumerators if isinstance(enum, Enum) else ())
                    if matches(each.name, globs)
                ]
        return found

    @cached_property
    def rewritable(self) -> set[str]:
        """The handle types that a failed setter can leave unusable."""
        given = (each.role for call in self.calls for each in call.arguments)
        return {e.handle for e in given if isinstance(e, Object) and e.rewritten}

    @cached_property
    def aliased(self) -> set[str]:
        """The shared handle types that can have a second reference."""
        roles, found = self.roles, set()
        for call in self.calls:
            for _, _, role in call.arguments:
                if isinstance(role, Object) and role.kept_by:
                    found.add(role.handle)
                elif isinstance(role, Borrowed):
                    owner = call.argument(role.owner).role
                    assert isinstance(owner, Object)
                    found |= {role.handle, owner.handle}
        for tag in roles.attributes.tags if roles.attributes else ():
            if tag.kind == "object" and isinstance(tag.type, Named):
                found.add(tag.type.name)
        return {each for each in found if roles.handles[each].threads == "shared"}

    def buffer_source(self, used: Iterable[str]) -> str | None:
        """Among the libraries that are used, the one whose buffers calls take.

        Each comes after those that it uses itself, so the others take the first's too.
        """
        sources = self.profile.roles.buffers_from if self.profile.roles else ()
        return next((each for each in used if each in sources), None)

    def takes_owned(self, used: Iterable[str]) -> bool:
        """Whether calls take owned buffers and streams, as well as bare pointers.

        That changes their signatures, which a released library cannot do unasked.
        """
        is_bare = self.profile.roles and self.profile.roles.bare_pointers
        return not is_bare or self.buffer_source(used) is not None

    def topic_of(self, call: Call) -> str | None:
        topics = self.profile.roles.topics if self.profile.roles else {}
        return next((e for e in topics if matches(call.function.name, topics[e])), None)

    def notes(self, also_raw_only: Iterable[RawOnly] = ()) -> tuple[str, ...]:
        """What to tell the user. Only a profile's author can act on the reasons."""
        roles = self.roles._replace(raw_only=(*self.roles.raw_only, *also_raw_only))
        if roles.raw_only and is_builtin(self.profile):
            count = len(roles.raw_only)
            some = "1 function is" if count == 1 else f"{count} functions are"
            layer = f"the docs of {self.api.name}'s checked layer"
            return (f"{some} raw-only; {layer} say why",)
        assumed = "a profile of format 1 assumes cuDNN's conventions; see docs/roles.md"
        return (*roles.notes, assumed) if self.profile.format == 1 else roles.notes


def checked_api(api: Api, profile: Profile) -> CheckedApi | None:
    """None for a library that has no checked layer."""
    roles = find_roles(api, profile)
    return roles and CheckedApi(api, profile, roles)
