"""Writes the program that calls the checked crate's safe functions with bad input."""

import re

from cudnngen import roles
from cudnngen.roles import find_roles
from cudnngen.sources import Source, load
from tests.support import ROOT

CONTEXT = "cudnnHandle_t"
LEFT_OUT = {
    "create",  # One context serves all.
    "backend_create_descriptor",  # Each kind is a case of its own.
    "set_callback",  # It would turn logging on.
    "get_last_error_string",  # It clears as many bytes as it is asked to.
}
# cuDNN exits where cuBLASLt is not installed.
NEEDS_GPU = "CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR"


def argument(role):
    match role:
        case roles.Object(handle=handle) if handle == CONTEXT:
            return "handle.unwrap()"
        case roles.Object(nullable=True):
            return "any::<Option<_>>().as_ref()"
        case roles.Object(mutated=mutated):
            return "&mut any()" if mutated else "&any()"
        case roles.Objects():
            return "&Vec::from_iter(&any::<Vec<_>>())"
        case roles.InArray():
            return "&any::<Vec<_>>()"
    return "any()"


def changes(role, handle):
    return isinstance(role, roles.Object) and role.mutated and role.handle == handle


def source(release, crate):
    """`crate` is the checked one, whose own text says which functions are safe."""
    loaded = load(Source(cudnn=release), docs=False)
    api, found = loaded.api, find_roles(loaded.api, loaded.profile)
    text = (crate / "src" / "functions.rs").read_text()
    safe = set(re.findall(r"^pub fn (\w+)", text, re.M)) - LEFT_OUT
    calls = {
        call.name.snake: [each.role for each in call.inputs]
        for call in found.calls.values()
        if call.name.snake in safe
    }
    written = {name: [*map(argument, inputs)] for name, inputs in calls.items()}
    lines = [(ROOT / "tests/rust/checked/careless.rs").read_text(), "enums! {"]
    for enum in api.enums:
        lines.append(f"{enum.name} {[each.value for each in enum.enumerators]},")
    lines.append("}\ndescriptors! {")
    for typedef, handle in found.handles.items():
        create = found.calls.get(handle.create.name)
        if create is None or typedef in (CONTEXT, found.attributes.handle):
            continue
        setters = [
            f"|it| {name}({', '.join(['it', *written[name][1:]])}).is_ok()"
            for name, inputs in calls.items()
            if inputs
            and changes(inputs[0], typedef)
            and "set_" in name
            and not {"handle.unwrap()", "&any()"} & set(written[name])
        ]
        new = ", ".join(argument(each.role) for each in create.inputs)
        kind = handle.name.pascal
        lines.append(f"{kind} {kind}::new({new}), [{', '.join(setters)}];")
    lines.append("}\nconst CASES: &[Case] = &[")
    for name, arguments in written.items():
        needs = "handle.unwrap()" in arguments
        closure = f"|{'handle' if needs else '_'}| {name}({', '.join(arguments)})"
        lines.append(f'("{name}", {str(needs).lower()}, {closure}.is_ok()),')
    for kind in api.by_name["cudnnBackendDescriptorType_t"].enumerators:
        needs = str(kind.name == NEEDS_GPU).lower()
        lines.append(f'("{kind.name}", {needs}, |_| misuse_kind({kind.name})),')
    names = api.by_name[found.attributes.name_type].enumerators
    lines.append(f"];\nconst ATTRIBUTES: &[i32] = &{[each.value for each in names]};")
    return "\n".join(lines)
