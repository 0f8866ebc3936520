"""Rust bindings. The driver names no type: rustc infers each from the crate."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from cudnngen import ir
from cudnngen.output import read_manifest
from cudnngen.targets.rust.crate import toml_string
from cudnngen.targets.rust.names import Names, package_name
from cudnngen.templating import Templates
from cudnngen.verify import tools
from cudnngen.verify.driver_protocol import Driver, Step
from cudnngen.verify.languages.language import Language, Program

MAIN = "src/main.rs"


class Rust(Language):
    needs = ("cargo",)

    @cached_property
    def names(self) -> Names:
        return Names(self.api)

    @cached_property
    def templates(self) -> Templates:
        return Templates("verify", toml=toml_string)

    def value_name(self, name: str) -> str:
        return self.names.item(name)

    def type_name(self, declaration: ir.TypeDeclaration) -> str:
        return self.names.item(declaration.name)

    def field_name(self, record: ir.Record, path: Sequence[ir.Field]) -> str:
        name = self.names.fields(record)[path[0].name]
        if not path[1:]:
            return name
        inner = self.api.definition(path[0].type)
        assert isinstance(inner, ir.Record)
        return f"{name}.{self.field_name(inner, path[1:])}"

    def code(self, step: Step) -> str:
        """An expression that answers the step. `a` holds its arguments."""
        match step.words:
            case ("load",):
                return "load()"
            case ("exported", _):
                return "exported(a.word(1))"
            case ("type", name) if name in map(self.type_name, self.api.enums):
                return f"field(|e: *const sys::{name}| addr_of!((*e).0))"
            case ("type", name):
                return f"type_of::<sys::{name}>()"
            case ("layout", name):
                return f"layout::<sys::{name}>()"
            case ("field", name, field):
                return f"field(|r: *const sys::{name}| addr_of!((*r).{field}))"
            case ("value", name, "text"):
                return f"text(sys::{name})"
            case ("value", name, _):
                return f"plain(sys::{name})"
        _, name, form, *arguments = step.words
        taken = ", ".join("a.take()" for _ in arguments)
        return f"{{ let r = sys::{name}({taken}); a.called({form}(r)) }}"

    def driver(self, steps: Sequence[Step]) -> Driver:
        """A step that does not compile is answered with rustc's error."""
        codes = {step: self.code(step) for step in steps}
        lines = list(dict.fromkeys(codes.values()))
        numbers = {code: number for number, code in enumerate(lines)}
        named = [
            self.type_name(each)
            for each in self.api.types
            if not isinstance(each, ir.Typedef)
        ]
        while True:
            source = self.templates.render("main.rs", named=named, steps=lines)
            program, errors = self.build(source, {})
            if program:
                break
            text = source.splitlines()
            before = (list(named), list(lines))
            for line, message in errors.items():
                _, _, key = text[line - 1].rpartition("// ")
                if key.isdigit():
                    lines[int(key)] = f"Err({toml_string(ascii(message)[1:-1])}.into())"
                elif key in named:
                    named.remove(key)
            if before == (named, lines):
                raise tools.Broken("\n".join(errors.values()))

        def drive(chosen: Sequence[Step], env: Mapping[str, str]) -> tools.Finished:
            rows = ((str(numbers[codes[step]]), *step.words) for step in chosen)
            given = "".join("\t".join(row) + "\n" for row in rows)
            return tools.run(program, cwd=self.scratch, env=env, given=given)

        return drive

    def program(self, source: str, helper: Path) -> Program:
        program, errors = self.build(source, {"device": helper})
        if not program:
            raise tools.Broken("\n".join(errors.values()))
        return lambda env: tools.run(program, cwd=self.scratch, env=env)

    def build(
        self, source: str, more: Mapping[str, Path]
    ) -> tuple[Path | None, dict[int, str]]:
        """The program, or else the errors in its source, by line."""
        crates = []
        for alias, folder in {"sys": self.folder, **more}.items():
            manifest = read_manifest(folder)
            assert manifest
            crates.append((alias, package_name(manifest.name), str(folder)))
        files = {
            "Cargo.toml": self.templates.render("Cargo.toml", crates=crates),
            "src/support.rs": self.templates.verbatim("support.rs"),
            MAIN: source,
        }
        project = self.scratch / "-".join(["rust", *more])
        tools.write_files(project, files)
        target = os.environ.get("CARGO_TARGET_DIR") or self.scratch / "target"
        command = ("cargo", "build", "--message-format=json", "--target-dir")
        built = tools.run(*command, Path(target).absolute(), cwd=project)
        reports = [json.loads(line) for line in built.stdout.splitlines()]
        if not built.returncode:
            path = next(
                each["executable"] for each in reports if each.get("executable")
            )
            return Path(shutil.copy(path, project)), {}
        failed = [
            each["message"]
            for each in reports
            if each.get("message", {}).get("level") == "error"
        ]
        errors = {line: each["message"] for each in failed if (line := line_of(each))}
        if not errors:
            rendered = "".join(each["rendered"] for each in failed[:3]).strip()
            raise tools.Broken(rendered or tools.last_words(built))
        return None, errors


def line_of(error: Any) -> int | None:
    lines = (
        span["line_start"]
        for span in error["spans"]
        if span["is_primary"] and span["file_name"] == MAIN
    )
    return next(lines, None)
