"""`--upstream`: one preset over the original headers, as JavaCPP's presets are."""

import json
from collections.abc import Iterator

from cudnngen.errors import InputError
from cudnngen.ir import Api, Function, Named, Opaque, Pointer, Typedef, with_const
from cudnngen.ir.c_syntax import declare, original_spelling
from cudnngen.profiles.sections import UpstreamSection
from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.java.constants import Constants
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.jvm_limits import supported
from cudnngen.targets.java.literals import java_primitive
from cudnngen.targets.java.lowering import pointer_class
from cudnngen.targets.java.names import Names
from cudnngen.targets.java.rules import DEPRECATED, Rule
from cudnngen.templating import Templates


def render(bindings: Bindings) -> Project:
    settings = read_settings(bindings)
    api, major = supported(bindings.api), bindings.library.major
    reason = "an upstream preset has no code of ours to make its struct"
    api = api.without({each.name: reason for each in api.initializers})
    so_version = bindings.library.so_version
    unix = f"@.{so_version}" if so_version else ""
    windows = "" if major is None else f"64_{major}"
    preloads = [*bindings.library.sublibraries, *optional_libraries(settings, api)]
    text = Templates("java", quoted=json.dumps).render(
        "upstream.java",
        classes=settings,
        library=bindings.library,
        # The Parser follows no includes. The compiler wants the main header first.
        includes=[f"<{name}>" for name in (*api.files[-1:], *api.files[:-1])],
        link=api.library_stem + unix,
        preloads=[stem + unix for stem in preloads],
        windows_preloads=[
            *settings.windows_preload,
            *(stem + windows for stem in (*preloads, api.library_stem)),
        ],
        groups={
            "Macros that decorate declarations": list(preprocessor_rules(settings)),
            "Enums of other headers": list(foreign_enum_rules(api)),
            "Handles": list(handle_rules(settings, api)),
            "Macros, which the Parser would read as text": list(value_rules(bindings)),
            "Second names for functions": list(alias_rules(api)),
            "Deprecated functions": list(deprecation_rules(api)),
        },
    )
    path = f"src/main/java/{settings.preset.replace('.', '/')}.java"
    return Project({path: text}, api.skipped)


def read_settings(bindings: Bindings) -> UpstreamSection:
    if bindings.api.language == "c++":
        raise InputError("--upstream is for C headers, and this one is C++")
    if bindings.package or bindings.uses:
        message = "--upstream takes its packages from the profile"
        raise InputError(message, "leave out --package and --uses")
    bindings.profile.require("upstream")
    settings = bindings.profile.upstream
    if settings is None:
        raise InputError(
            f"--upstream needs a profile with an [upstream] table; {bindings.api.name}"
            " has none",
            "leave it out for a project that builds on its own, or pass --profile",
        )
    return settings


def optional_libraries(settings: UpstreamSection, api: Api) -> Iterator[str]:
    for preload in settings.preload:
        since = tuple(map(int, (preload.since or "0").split(".")))
        if (api.version or (0,)) >= since:
            yield from preload.libraries


def preprocessor_rules(settings: UpstreamSection) -> Iterator[Rule]:
    for name in settings.empty_macros:
        yield Rule(name, cpp_text=f"#define {name}")
    for name in settings.defined:
        yield Rule(name, define=True)


def foreign_enum_rules(api: Api) -> Iterator[Rule]:
    for enum in api.enums:
        if enum.foreign:
            yield Rule(
                enum.name,
                cast=True,
                value_types=(java_primitive(enum.underlying),),
                pointer_types=(pointer_class(enum.underlying),),
            )


def handle_rules(settings: UpstreamSection, api: Api) -> Iterator[Rule]:
    """Each is a class named by its struct's tag. Foreign ones are inherited."""
    arrays = {
        with_const(parameter.type.to, False)
        for function in api.functions
        for parameter in function.parameters
        if isinstance(parameter.type, Pointer)
        and (parameter.array or parameter.type.to.const)
    }
    for typedef in api.typedefs:
        if tag := handle_tag(api, typedef):
            forms: tuple[str, ...] = (f"@ByPtrPtr {tag}",)
            if Named(typedef.name) in arrays or typedef.name in settings.array_handles:
                cast = f'@Cast("{tag}**")'
                forms = (f"{cast} @ByPtrPtr {tag}", f"{cast} PointerPointer")
            yield Rule(typedef.name, value_types=(tag,), pointer_types=forms)


def handle_tag(api: Api, typedef: Typedef) -> str | None:
    if typedef.foreign or not isinstance(typedef.type, Pointer):
        return None
    target = api.definition(typedef.type.to)
    if not isinstance(target, Opaque):
        return None
    return original_spelling(api, target.name).split()[-1]


def value_rules(bindings: Bindings) -> Iterator[Rule]:
    api = bindings.api.without_docs()  # The Parser copies the header's own comments.
    values = Constants(Names(Bindings(api, bindings.profile)), Javadoc(lambda _: None))
    for constant in api.constants:
        if not isinstance(api.resolve(constant.type), Pointer):
            field = values.field(constant, *values.typed_value(constant))
            yield Rule(constant.name, java_text=field)
    for macro in api.macros:
        yield Rule(macro.name, java_text=values.macro(macro))


def alias_rules(api: Api) -> Iterator[Rule]:
    for alias in api.aliases:
        function = api.by_name[alias.function]
        assert isinstance(function, Function)
        types = [function.returns, *(each.type for each in function.parameters)]
        spelled = [
            declare(each, spell=lambda n: original_spelling(api, n)) for each in types
        ]
        yield Rule(alias.name, cpp_types=(*spelled, *([] if types[1:] else ["void"])))


def deprecation_rules(api: Api) -> Iterator[Rule]:
    for function in api.functions:
        if function.deprecated is not None:
            # Without a name, the Parser takes the function for an attribute.
            name = function.name
            yield Rule(name, annotations=DEPRECATED, java_names=(name,))
