"""The keys of a profile. docs/profiles.md explains each."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from cudnngen.errors import InputError
from cudnngen.ir import Api, Function, Parameter
from cudnngen.profiles.globs import matches
from cudnngen.profiles.graph_section import GraphSection, KindRule, read_schema
from cudnngen.profiles.loading_section import (
    USUAL_PACKINGS,
    DllName,
    Late,
    Packing,
    Stem,
    VersionCall,
)
from cudnngen.profiles.roles_section import RolesSection
from cudnngen.profiles.sections import (
    DiffSection,
    ReleasesSection,
    ShimSection,
    UpstreamSection,
    VerifySection,
)
from cudnngen.profiles.trace_section import TraceSection
from cudnngen.schema import Schema, Texts

FORMATS = (1, 2)
FORMAT = FORMATS[-1]
# The tables that a profile may keep in files of their own.
SECTIONS: Mapping[str, type[Schema]] = {
    "diff": DiffSection,
    "graph": GraphSection,
    "releases": ReleasesSection,
    "roles": RolesSection,
    "shim": ShimSection,
    "trace": TraceSection,
    "upstream": UpstreamSection,
    "verify": VerifySection,
}


class ProfileKeys(Schema, frozen=True, kw_only=True):
    """The default values are those for a header without a profile."""

    format: int = FORMAT
    name: str | None = None
    title: str | None = None
    library: str | None = None
    windows_file: DllName | None = None
    headers: Texts = Texts()
    suggest_for: Texts = Texts()
    prefixes: Texts = Texts()
    bind: Texts = Texts()
    skip: Texts = Texts()
    defines: Texts = Texts()
    proprietary: bool = False
    version_macros: Texts = Texts()
    packed_version: bool = False  # The one version macro holds all of the numbers.
    version_function: str | None = None
    version_call: VersionCall = "returned"
    version_packings: tuple[Packing, ...] = USUAL_PACKINGS
    serves_older: bool = False  # As a driver does: a newer major version will do.
    history: str | None = None  # A file, which `history.py` reads.
    status_type: str | None = None
    wheels: Texts = Texts()
    device_parameters: Texts = Texts()
    sublibraries: Mapping[str, Texts] = {}
    companions: tuple[Stem, ...] = ()
    late: Mapping[str, Late] = {}

    roles: RolesSection | None = None
    diff: DiffSection = DiffSection()
    graph: GraphSection | None = None
    releases: ReleasesSection | None = None
    shim: ShimSection = ShimSection()
    trace: TraceSection = TraceSection()
    upstream: UpstreamSection | None = None
    verify: VerifySection = VerifySection()

    def __post_init__(self) -> None:
        if self.releases and not self.name:
            raise ValueError("[releases] needs the library's 'name'")
        if not self.version_packings:
            raise ValueError("'version_packings' is empty")
        if self.packed_version and len(self.version_macros) != 1:
            raise ValueError("'packed_version' needs one name in 'version_macros'")
        # These are written into generated code, where they must stay plain text.
        stems = [stem for each in self.sublibraries.values() for stem in each]
        for text in filter(None, [self.title, self.version_function, *stems]):
            if not re.fullmatch(r"\w[\w .+-]*", text, re.ASCII):
                raise ValueError(f"{text!r} may hold only letters, digits and ' ._+-'")


class Profile(ProfileKeys, frozen=True, kw_only=True):
    path: Path | None = None  # None for a header without a profile.
    faults: Mapping[str, InputError] = {}  # Of sections that could not be read.

    def require(self, section: str) -> None:
        """In format 1, a broken section stops only the commands that read it."""
        if section in self.faults:
            raise self.faults[section]

    @property
    def is_cpp(self) -> bool:
        return self.shim != ShimSection()

    @property
    def graph_schema(self) -> tuple[KindRule, ...]:
        graph = self.graph
        return read_schema(graph, self.file(graph.schema)) if graph else ()

    def file(self, name: str) -> Path:
        """A file that the profile names, which is relative to the profile."""
        return self.path.parent / name if self.path else Path(name)

    def version_from(self, values: Sequence[int]) -> tuple[int, ...]:
        """The version that these values of the version macros stand for."""
        if self.packed_version:
            return self.version_packings[0].unpack(values[0])
        return tuple(values)

    def late_for(self, api: Api) -> Late:
        return self.late.get(str(api.version[0]) if api.version else "", Late())

    def is_device_memory(self, function: Function, parameter: Parameter) -> bool:
        return matches(f"{function.name}.{parameter.name}", self.device_parameters)
