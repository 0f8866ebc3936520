"""Rust bindings. The driver is generated, and rustc infers its types."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from cudnngen import ir
from cudnngen.output import commit, read_manifest
from cudnngen.targets.packages import toml_string
from cudnngen.targets.rust.members import accessors
from cudnngen.targets.rust.names import Names, package_name
from cudnngen.templating import Templates
from cudnngen.verify import tools
from cudnngen.verify.driver_protocol import Driver, Step
from cudnngen.verify.languages.language import Language
from cudnngen.verify.tools import Program

MAIN, STEPS = "src/main.rs", "src/steps.rs"
MORE_TYPES = ("i32", "f64", "i64", "*mut std::ffi::c_void")


class Rust(Language):
    needs = ("cargo",)

    @cached_property
    def names(self) -> Names:
        return Names(self.api)

    @cached_property
    def templates(self) -> Templates:
        return Templates("verify", toml=toml_string)

    @cached_property
    def enums(self) -> set[str]:
        return set(map(self.type_name, self.api.enums))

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

    def accessors(
        self, record: ir.Record, path: Sequence[ir.Field]
    ) -> tuple[str, str | None] | None:
        field, inner = path[0], self.api.definition(path[0].type)
        own = next((e for e in accessors(self.names, record) if e.field is field), None)
        if not path[1:]:
            return own and (f"{own.getter}()", own.setter)
        assert isinstance(inner, ir.Record)
        further = self.accessors(inner, path[1:])
        if own:  # It gives a copy, so writing to that would show nothing.
            rest = further[0] if further else self.field_name(inner, path[1:])
            return f"{own.getter}().{rest}", None
        name = self.field_name(record, [field])
        return further and (
            f"{name}.{further[0]}",
            further[1] and f"{name}.{further[1]}",
        )

    def code(self, step: Step) -> str:
        """An expression that answers the step. `a` holds its arguments."""
        match step.words:
            case ("load",):
                return "load()"
            case ("exported", _):
                return "exported(a.word(1))"
            case ("type", name) if name in self.enums:
                return f"field(|e: *const sys::{name}| addr_of!((*e).0))"
            case ("type", name):
                return f"type_of::<sys::{name}>()"
            case ("layout", name):
                return f"layout::<sys::{name}>()"
            case ("field", name, field):
                return f"field(|r: *const sys::{name}| addr_of!((*r).{field}))"
            case ("value", name, form):
                return f"{form}(sys::{name})"
            case ("get", name, getter, _):
                return f"plain(a.take::<sys::{name}>().{getter})"
            case ("set", name, setter, _, _):
                made = f"let mut r: sys::{name} = a.take();"
                return f"{{ {made} r.{setter}(a.take()); plain(r) }}"
            case ("initial", name, *offsets):
                return f"initial(sys::{name}, &[{', '.join(offsets)}])"
            case ("variable", name, count):
                return f"variable(sys::{name}(), {count})"
        verb, name, form, *arguments = step.words
        takes = ["a.take()"] * len(arguments)
        if verb == "vary":
            takes[-len(MORE_TYPES) :] = (f"a.take::<{each}>()" for each in MORE_TYPES)
        return f"{{ let r = sys::{name}({', '.join(takes)}); a.called({form}(r)) }}"

    def driver(self, steps: Sequence[Step]) -> Driver:
        """A step that does not compile is answered with rustc's error."""
        bodies = list(dict.fromkeys(map(self.code, steps)))
        numbers = {code: str(number) for number, code in enumerate(bodies)}
        defined = (each for each in self.api.types if not isinstance(each, ir.Typedef))
        types = list(map(self.type_name, defined))
        files = {MAIN: self.templates.render("main.rs", steps=len(bodies))}
        while True:
            files[STEPS] = self.templates.render("steps.rs", steps=bodies, types=types)
            built = self.build(files, STEPS, {})
            if isinstance(built, Program):
                return Driver(built, lambda s: (numbers[self.code(s)], *s.words))
            # steps.rs has one line for each step, and then one for each type.
            before = [*bodies, *types]
            for line, message in built.items():
                if line <= len(bodies):
                    quoted = toml_string(ascii(message)[1:-1])
                    bodies[line - 1] = f"Err({quoted}.into())"
            numbered = enumerate(types, len(bodies) + 1)
            types = [name for line, name in numbered if line not in built]
            if before == [*bodies, *types]:
                raise tools.Broken("\n".join(built.values()))

    def program(self, source: str, helper: Path) -> Program:
        built = self.build({MAIN: source}, MAIN, {"device": helper})
        if not isinstance(built, Program):
            raise tools.Broken("\n".join(built.values()))
        return built

    def build(
        self, sources: Mapping[str, str], watched: str, more: Mapping[str, Path]
    ) -> Program | dict[int, str]:
        """The program, or else the errors in the `watched` source, by line."""
        crates = []
        for alias, folder in {"sys": self.folder, **more}.items():
            manifest = read_manifest(folder)
            assert manifest
            package = package_name(manifest.distribution or manifest.name)
            crates.append((alias, package, str(folder)))
        files = {
            "Cargo.toml": self.templates.render("Cargo.toml", crates=crates),
            "src/support.rs": self.templates.verbatim("support.rs"),
            **sources,
        }
        project = self.scratch / "-".join(["rust", *more])
        commit({project / name: text for name, text in files.items()})
        target = os.environ.get("CARGO_TARGET_DIR") or self.scratch / "target"
        command = ("cargo", "build", "--message-format=json", "--target-dir")
        built = tools.run(*command, Path(target).absolute(), cwd=project)
        reports = [json.loads(line) for line in built.stdout.splitlines()]
        if not built.returncode:
            path = next(filter(None, (each.get("executable") for each in reports)))
            return Program([shutil.copy(path, project)], self.scratch)
        messages = (each.get("message", {}) for each in reports)
        failed = [each for each in messages if each.get("level") == "error"]
        errors = {
            span["line_start"]: error["message"]
            for error in failed
            for span in error["spans"]
            if span["is_primary"] and span["file_name"] == watched
        }
        if not errors:
            rendered = "".join(each["rendered"] for each in failed[:3]).strip()
            raise tools.Broken(rendered or tools.last_words(built))
        return errors
