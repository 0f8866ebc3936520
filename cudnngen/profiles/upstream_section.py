"""A profile's `upstream` table, for `java --upstream`. See docs/java.md."""

from typing import Annotated

from msgspec import field

from cudnngen.schema import Schema, Texts, text_like

JavaName = Annotated[
    str,
    text_like(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+", "a Java name such as com.example.foo"),
]
Version = Annotated[str, text_like(r"(\d+(\.\d+)*)?", 'a version such as "9.20"')]


class Preload(Schema, frozen=True):
    since: Version = "0"
    libraries: Texts = Texts()


class UpstreamSection(Schema, frozen=True):
    preset: JavaName
    inherit: JavaName
    target: JavaName
    global_class: JavaName = field(name="global")
    empty_macros: Texts = Texts()
    defined: Texts = Texts()
    preload: tuple[Preload, ...] = ()
