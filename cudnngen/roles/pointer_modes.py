"""Pointers that are read on the host or on the device, as a handle's mode says."""

from collections.abc import Mapping

from cudnngen.profiles.roles_section import Facts
from cudnngen.roles.library_facts import Unsure
from cudnngen.roles.model import PointerMode
from cudnngen.roles.parameters import Memory, Role
from cudnngen.roles.signature import Signature


def move_to_device(signature: Signature) -> None:
    for name, facts in signature.facts.items():
        if facts.follows_mode:
            direction = facts.direction
            moved = Facts(role="memory", direction=direction, follows_mode=True)
            signature.facts[name] = moved


def mode_of(signature: Signature, roles: Mapping[str, Role]) -> PointerMode | None:
    """The mode in which the library reads the pointers as their roles say."""
    moded = [name for name, facts in signature.facts.items() if facts.follows_mode]
    if not moded:
        return None
    on_device = {isinstance(roles[name], Memory) for name in moded}
    if len(on_device) > 1:
        raise Unsure(f"no pointer mode fits all of {', '.join(moded)}")
    library = signature.library
    for name, handle in signature.handles.items():
        rule = library.section.pointer_modes.get(handle.typedef)
        if rule and not signature.is_nullable(name):
            needed = rule.device if on_device == {True} else rule.host
            if needed in library.enumerators:
                asked = signature.ask(name, rule.ask)
                return PointerMode(asked, library.enumerators[needed])
    raise Unsure(f"no handle has the pointer mode that {moded[0]} follows")
