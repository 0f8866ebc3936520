"""Java bindings. Maven builds a copy of them, and the driver uses reflection."""

import os
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from cudnngen import ir
from cudnngen.output import read_manifest
from cudnngen.resources import shipped
from cudnngen.targets.java.classes import is_class, is_void_handle
from cudnngen.targets.java.names import Names, Package
from cudnngen.verify import tools
from cudnngen.verify.driver_protocol import Driver, Step
from cudnngen.verify.languages.language import Language
from cudnngen.verify.tools import Program
from cudnngen.verify.type_shapes import Shape

MAVEN = ("mvn", "--batch-mode", "--quiet", "-Djni.optimization=-O0")
CLASS_PATH = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"


class Java(Language):
    needs = ("mvn", "java", "javac", "g++")

    @cached_property
    def names(self) -> Names:
        return Names(self.bindings)

    def value_name(self, name: str) -> str | None:
        return self.names.members.get(name)

    def type_name(self, declaration: ir.TypeDeclaration) -> str | None:
        has_class = is_class(self.api, declaration)
        return self.names.qualified(declaration.name) if has_class else None

    def field_name(self, record: ir.Record, path: Sequence[ir.Field]) -> str:
        return self.names.fields(record)[path[-1].name]

    def class_shape(self, declaration: ir.TypeDeclaration, shape: Shape) -> Shape:
        # The driver writes every object as a pointer, so a handle's class is `void`.
        is_pointer = is_void_handle(self.api, declaration) and shape.kind == "pointer"
        return shape.parts[0] if is_pointer else shape

    def build(self, folder: Path) -> list[str]:
        """Returns the class path. The copy keeps relative paths to other bindings."""
        copy = self.scratch / "java" / folder.relative_to(folder.anchor)
        shutil.copytree(folder / "src", copy / "src")
        shutil.copy(folder / "pom.xml", copy)
        if (folder / "shim").is_dir():
            shutil.copytree(folder / "shim", copy / "shim")
        goals = ("package", "-DskipTests", CLASS_PATH, "-Dmdep.outputFile=classpath")
        built = tools.run(*MAVEN, *goals, cwd=copy)
        if built.returncode:
            lines = f"{built.stderr}\n{built.stdout}".strip().splitlines()
            raise tools.Broken("\n".join(lines[: tools.LOG_LINES]))
        return [str(copy / "target" / "classes"), (copy / "classpath").read_text()]

    @cached_property
    def class_path(self) -> list[str]:
        return [part for each in (*self.uses, self.folder) for part in self.build(each)]

    def compile(self, file: Path, *arguments: str, more: Sequence[str] = ()) -> Program:
        path = os.pathsep.join([*self.class_path, *more, str(self.scratch)])
        javac = ("javac", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", ".")
        tools.expect_success(tools.run(*javac, "-cp", path, file, cwd=self.scratch))
        java = ("java", "-XX:TieredStopAtLevel=1", "-cp", path)
        return Program((*java, file.stem, *arguments), self.scratch)

    def driver(self, steps: Sequence[Step]) -> Driver:
        file = shipped("templates") / "verify" / "Driver.java"
        package = self.names.package
        return Driver(self.compile(file, package.name, package.stem))

    def program(self, source: str, helper: Path) -> Program:
        manifest = read_manifest(helper)
        assert manifest
        imports = "".join(
            f"import {each.name}.*; import static {each.global_class}.*; "
            for each in (self.names.package, Package.of(manifest.name, None))
        )
        (self.scratch / "Program.java").write_text(imports + source, "utf-8")
        return self.compile(self.scratch / "Program.java", more=self.build(helper))
