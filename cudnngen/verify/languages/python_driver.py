"""Python bindings, which a driver reaches by reflection."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cudnngen import ir
from cudnngen.resources import shipped
from cudnngen.targets.python import names
from cudnngen.verify import tools
from cudnngen.verify.driver_protocol import Driver, Step, script
from cudnngen.verify.languages.language import Language, Program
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
        # An enum is an `int` of no width: each parameter and field states its own.
        return not isinstance(self.api.definition(ir.Named(declaration.name)), ir.Enum)

    def class_shape(self, declaration: ir.TypeDeclaration, shape: Shape) -> Shape:
        # One class serves a handle and its `const` twin.
        return replace(shape, const=None) if shape.kind == "pointer" else shape

    def run(
        self, file: Path, env: Mapping[str, str], *more: Path, given: str = ""
    ) -> tools.Finished:
        folders = [self.folder, *self.uses, *more, os.environ.get("PYTHONPATH")]
        path = os.pathsep.join(map(str, filter(None, folders)))
        # A cache of its own: Python would trust a stale one in the folder.
        cache = f"pycache_prefix={self.scratch / 'cache'}"
        package = names.package_name(self.api.name)
        command = (sys.executable, "-P", "-X", cache, file, package)
        env = {**env, "PYTHONPATH": path}
        return tools.run(*command, cwd=self.scratch, env=env, given=given)

    def driver(self, steps: Sequence[Step]) -> Driver:
        file = shipped("templates") / "verify" / "driver.py"
        if (imported := self.run(file, {})).returncode:
            raise tools.Broken(tools.last_words(imported))
        return lambda chosen, env: self.run(file, env, given=script(chosen))

    def program(self, source: str, helper: Path) -> Program:
        tools.write_files(self.scratch, {"program.py": source})
        return lambda env: self.run(self.scratch / "program.py", env, helper)
