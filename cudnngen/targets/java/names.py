"""What each C name is called in Java, and in the C++ that JavaCPP compiles."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from cudnngen.errors import InputError
from cudnngen.ir import Api, Parameter, Record
from cudnngen.targets.api_queries import accessible_fields
from cudnngen.targets.bindings import Bindings, Dependency
from cudnngen.targets.java.classes import is_class
from cudnngen.targets.java.reserved import (
    CLASS_NAMES,
    CPP_WORDS,
    JAVA_KEYWORDS,
    OBJECT_METHODS,
    POINTER_METHODS,
)
from cudnngen.targets.naming import escape_names

CAMEL_CASE = re.compile(r"[a-z]+[A-Z]")


@dataclass(frozen=True)
class Package:
    """Where one set of bindings lives, in Java and in Maven."""

    name: str  # cudnngen.foo
    stem: str  # The simple name of the preset and of the global class.
    group: str
    artifact: str

    @staticmethod
    def of(name: str, package: str | None) -> "Package":
        stem = name.replace("-", "_")
        stem = escape_names([stem], JAVA_KEYWORDS | CLASS_NAMES)[stem]
        parts = package.split(".") if package else ["cudnngen", stem]
        if keyword := next((part for part in parts if part in JAVA_KEYWORDS), None):
            message = f"{package!r} is not a Java package: '{keyword}' is a keyword"
            raise InputError(message, f"write it as {keyword}_")
        if parts[0] == "java":
            raise InputError(f"the JVM loads no class from the package {package!r}")
        if parts[0] == stem or (parts[0].istitle() and parts[0] in CLASS_NAMES):
            raise InputError(
                f"the class {parts[0]} would hide the package {'.'.join(parts)!r}",
                f"give --package another first name, as in com.example.{stem}",
            )
        return Package(".".join(parts), stem, ".".join(parts[:-1] or parts), name)

    @property
    def root(self) -> str:
        return self.name.partition(".")[0]

    @property
    def folder(self) -> str:
        return self.name.replace(".", "/")

    @property
    def global_class(self) -> str:
        return f"{self.name}.global.{self.stem}"

    @property
    def reserved_classes(self) -> frozenset[str]:
        return JAVA_KEYWORDS | CLASS_NAMES | {self.stem, self.root}


def package_of(bindings: Bindings | Dependency) -> Package:
    name = bindings.api.name if isinstance(bindings, Bindings) else bindings.name
    home = Package.of(name, bindings.package)
    return replace(
        home, group=bindings.group or home.group, artifact=bindings.distribution
    )


def cpp_name(name: str) -> str:
    """A global name in a C++ file that also includes libc, JNI and JavaCPP.

    None of those declares a name in camel case, so only other names get a prefix. The
    result depends on the name alone, because bindings that share a type must agree.
    """
    is_free = CAMEL_CASE.match(name) and name not in OBJECT_METHODS
    return name if is_free else f"c_{name}"


def told_apart(classes: Mapping[str, str], fixed: Iterable[str] = ()) -> dict[str, str]:
    """New names for the classes whose names differ from an earlier one only in case."""
    seen, renamed = {each.lower() for each in fixed}, {}
    taken = seen | {each.lower() for each in classes.values()}
    for c_name, name in sorted(classes.items()):
        if name.lower() in seen:
            while name.lower() in taken:
                name += "_"
            taken.add(name.lower())
            renamed[c_name] = name
        seen.add(name.lower())
    return renamed


class Names:
    """Java keeps each C name, and adds `_` to those that it cannot have.

    With `portable`, that includes a class whose file would be another's on Windows.
    """

    def __init__(self, bindings: Bindings, *, portable: bool = False) -> None:
        self.api: Api = bindings.api
        self.package = package_of(bindings)
        self.is_portable = portable
        types = [each.name for each in self.api.types]
        self.classes = escape_names(types, self.package.reserved_classes)
        self.provided: set[str] = set()
        for used in bindings.uses:
            home = package_of(used)
            if home.name == self.package.name:
                message = f"the bindings named {used.name} are also in {home.name}"
                raise InputError(message, "give these another --package")
            theirs = escape_names(used.types, home.reserved_classes)
            for name in used.types - self.provided:
                self.classes[name] = f"{home.name}.{theirs[name]}"
            self.provided |= used.types
        files = (each.name for each in self.api.types if is_class(self.api, each))
        self.case_clashes = told_apart({name: self.classes[name] for name in files})
        if portable:
            self.classes |= self.case_clashes
        # A field would hide the package or the class that generated code names.
        roots = {self.package.root, *(package_of(used).root for used in bindings.uses)}
        reserved = JAVA_KEYWORDS | OBJECT_METHODS | roots | {"java", "Loader"}
        enums = (each for each in self.api.enums if each.name in self.provided)
        elsewhere = {member.name for each in enums for member in each.enumerators}
        members = sorted(self.api.names - set(types) - elsewhere)
        self.members = escape_names(members, reserved)

    def qualified(self, type_name: str) -> str:
        name = self.classes[type_name]
        return name if type_name in self.provided else f"{self.package.name}.{name}"

    def ours(self, name: str) -> str:
        """The name of a method that we add. It gains `_` if the header has it too."""
        return escape_names([name], self.api.names)[name]

    def fields(self, record: Record) -> dict[str, str]:
        """The accessors of a record, by the C name of each field."""
        names = (member.name for member in accessible_fields(self.api, record))
        return escape_names(names, JAVA_KEYWORDS | POINTER_METHODS)

    def parameters(self, parameters: Iterable[Parameter]) -> dict[str, str]:
        return escape_names((each.name for each in parameters), self.unfit_for_locals)

    @cached_property
    def cpp_fields(self) -> dict[str, str]:
        """All records share one scope, as anonymous ones add fields to others."""
        names = (member.name for each in self.api.records for member in each.all_fields)
        return escape_names(names, self.unfit_for_locals)

    @cached_property
    def unfit_for_locals(self) -> frozenset[str]:
        """What a parameter, or a field in C++, may not be called."""
        # The Parser has built-in rules that would rename these.
        renamed = {"address", "allocate", "capacity", "close", "deallocate", "fill"}
        renamed |= {"free", "limit", "position", "zero", "java", *OBJECT_METHODS}
        top = map(cpp_name, self.api.by_name)
        return frozenset([*JAVA_KEYWORDS, *CPP_WORDS, *renamed, *top])
