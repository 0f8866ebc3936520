"""Names that a macro of the project builds, as `#define CALL(f) cudnn##f` does."""

import re
from collections.abc import Iterator

from cudnngen.diff.scan.conditions import TOKEN, Macro, arguments, substituted
from cudnngen.diff.scan.directives import c_directives
from cudnngen.diff.scan.project import Project, names_any
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.syntaxes import C
from cudnngen.diff.scan.upgrade import Upgrade


class Pasting:
    def __init__(self, project: Project, upgrade: Upgrade) -> None:
        self.macros: dict[str, set[Macro]] = {}
        for path in project.c_files:
            if names_any(path, ["##"]) and upgrade.is_named_in(
                project.source(path).text
            ):
                for each in c_directives(project.source(path), upgrade.new):
                    body = each.macro.body or ()
                    if "##" in body and upgrade.is_named_in(" ".join(body)):
                        self.macros.setdefault(each.name, set()).add(each.macro)
        self.call = re.compile(rf"\b({'|'.join(self.macros)})\s*(?=\()")

    def names_in(self, source: SourceText) -> Iterator[tuple[int, str]]:
        """Each with the offset of the call that builds it."""
        if source.syntax is not C or not any(m in source.text for m in self.macros):
            return
        for call in self.call.finditer(source.code):
            written = TOKEN.findall(
                source.code, call.end(), source.past_closing(call.end())
            )
            given = arguments(written[::-1])
            built = {
                str(token)
                for macro in self.macros[call[1]]
                for token in substituted(macro, given, given)
                if token not in (*written, *(macro.body or ()))
            }
            yield from ((call.start(), name) for name in sorted(built))
