"""A type for each kind of handle, and the attributes of the one that has them."""

from types import SimpleNamespace as View

from cudnngen.roles import Attributes, Call, HandleType
from cudnngen.targets.rust.checked import docs
from cudnngen.targets.rust.checked.safety import obligations
from cudnngen.targets.rust.checked.scope import Scope
from cudnngen.targets.rust.checked.wrapper import Wrapper
from cudnngen.targets.rust.names import identifiers
from cudnngen.targets.rust.rustdoc import section


def handle_view(handle: HandleType, scope: Scope) -> View:
    methods = [constructor(handle, scope)] + [
        method(call, call.name.words[-1], "()", scope)
        for call in scope.roles.methods(handle.typedef)
        if call.returns == "status"
    ]
    return View(
        name=scope.classes[handle.typedef],
        typedef=handle.typedef,
        link=scope.link(handle.typedef),
        threads=handle.threads,
        deprecation="".join(docs.deprecation(scope.api.by_name[handle.typedef])),
        destroy=handle.destroy,
        methods=[each for each in methods if each],
    )


def constructor(handle: HandleType, scope: Scope) -> View | None:
    call = scope.roles.constructor(handle)
    return method(call, "new", "Self", scope) if call else None


def method(call: Call, name: str, returns: str, scope: Scope) -> View:
    """A function again, as a constructor or on its only argument."""
    wrapper, function = Wrapper(call, scope), scope.functions[call.function.name]
    parameters = wrapper.parameters
    arguments = [wrapper.names[each.parameter.name] for each in call.inputs]
    if returns != "Self":
        parameters, arguments = ["&mut self"], ["self"]
        wrapper.names = dict.fromkeys(wrapper.names, "self")
    duties = obligations(wrapper)
    body = f"crate::{function}({', '.join(arguments)})"
    blocks = [[f"The same as [`{function}`](crate::{function}())."]]
    return View(
        attributes=[
            *docs.comment([*blocks, *section("Safety", duties)]),
            *docs.deprecation(call.function),
        ],
        head=f"pub {'unsafe ' * bool(duties)}fn {identifiers([name])[name]}(",
        parameters=parameters,
        tail=f") -> Result<{returns}> {{",
        body=f"unsafe {{ {body} }}" if duties else body,
    )


def attributes_view(attributes: Attributes, scope: Scope) -> View:
    tags = attributes.tags
    tagged = {each.type: each for each in tags if each.kind in ("enum", "record")}
    typed = [each for each in tags if each.kind in ("number", "pointer")]
    return View(
        owner=scope.classes[attributes.handle],
        constructor=constructor(scope.roles.handles[attributes.handle], scope),
        widest=attributes.widest,
        tagged=list(tagged.values()),
        elements=[*typed, *tagged.values()],
    )
