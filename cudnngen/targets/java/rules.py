"""The rules of a preset, each of which is one JavaCPP `Info`."""

import json
from dataclasses import KW_ONLY, dataclass

DEPRECATED = ("@Deprecated",)


@dataclass(frozen=True)
class Rule:
    name: str
    _: KW_ONLY
    cast: bool = False
    define: bool = False
    # None leaves a setting out. An empty tuple sets it to nothing.
    cpp_types: tuple[str, ...] | None = None
    annotations: tuple[str, ...] | None = None
    java_names: tuple[str, ...] | None = None
    value_types: tuple[str, ...] | None = None
    pointer_types: tuple[str, ...] | None = None
    cpp_text: str | None = None
    java_text: str | None = None

    @staticmethod
    def for_handle(name: str, java_class: str) -> "Rule":
        """A pointer to a handle is either one output or an array."""
        cast = f'@Cast("{name}*")'
        forms = (f"{cast} @ByPtrPtr {java_class}", f"{cast} PointerPointer")
        return Rule(name, value_types=(java_class,), pointer_types=forms)

    def __str__(self) -> str:
        settings = {
            "cast": () if self.cast else None,
            "define": () if self.define else None,
            "cppTypes": self.cpp_types,
            "annotations": self.annotations,
            "javaNames": self.java_names,
            "valueTypes": self.value_types,
            "pointerTypes": self.pointer_types,
            "cppText": None if self.cpp_text is None else (self.cpp_text,),
            "javaText": None if self.java_text is None else (self.java_text,),
        }
        calls = (
            f".{method}({', '.join(map(json.dumps, arguments))})"
            for method, arguments in settings.items()
            if arguments is not None
        )
        return f"new Info({json.dumps(self.name)}){''.join(calls)}"
