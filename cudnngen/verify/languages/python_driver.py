"""Python bindings, which a driver reaches by reflection."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cudnngen import ir
from cudnngen.resources import shipped
from cudnngen.targets.python import names
from cudnngen.verify import tools
from cudnngen.verify.driver_protocol import Driver, Step
from cudnngen.verify.languages.language import Language
from cudnngen.verify.type_shapes import Shape


class Python(Language):
    @cached_property
    def names(self) -> dict[str, str]:
        return names.module_names(self.api)

    def value_name(self, name: str) -> str:
        return self.names[name]

    def type_name(self, declaration: ir.TypeDeclaration) -> str:
        return self.names[declaration.name]

    def field_name(self, record: ir.Record, path: Sequence[ir.Field]) -> str:
        owner = self.api.definition(path[-2].type) if path[1:] else record
        assert isinstance(owner, ir.Record)
        return names.field_names(owner)[path[-1].name]

    def states_type(self, declaration: ir.TypeDeclaration) -> bool:
        # An enum has no width in Python. Each parameter and field states its own.
        return not isinstance(self.api.definition(ir.Named(declaration.name)), ir.Enum)

    def class_shape(self, declaration: ir.TypeDeclaration, shape: Shape) -> Shape:
        # A handle has one class, whether or not it points to `const`.
        return replace(shape, const=None) if shape.kind == "pointer" else shape

    def script(self, file: Path, *more: Path) -> tools.Program:
        folders = [self.folder, *self.uses, *more, os.environ.get("PYTHONPATH")]
        path = os.pathsep.join(map(str, filter(None, folders)))
        # Python would trust stale bytecode in the bindings' own __pycache__.
        cache = f"pycache_prefix={self.scratch / 'cache'}"
        package = names.package_name(self.api.name)
        command = (sys.executable, "-P", "-X", cache, file, package)
        return tools.Program(command, self.scratch, {"PYTHONPATH": path})

    def driver(self, steps: Sequence[Step]) -> Driver:
        program = self.script(shipped("templates") / "verify" / "driver.py")
        tools.expect_success(program.run({}))  # With no steps, it only imports.
        return Driver(program)

    def program(self, source: str, helper: Path) -> tools.Program:
        (self.scratch / "program.py").write_text(source, "utf-8")
        return self.script(self.scratch / "program.py", helper)
