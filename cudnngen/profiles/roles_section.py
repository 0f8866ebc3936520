"""The `roles` section of a profile. docs/roles.md explains each key."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from cudnngen.ir import Direction
from cudnngen.schema import Schema, Texts, text_like

Whole: TypeAlias = Annotated[int, Meta(ge=0)]
Positive: TypeAlias = Annotated[
    int, Meta(ge=1, lt=1 << 31, description="a count above 0")
]
Word: TypeAlias = Annotated[str, text_like("[a-z][a-z0-9_]*", "a name in lower case")]
# "shared": threads may use it at once while none changes it. "exclusive": one thread at
# a time. "confined": only the thread that made it.
Threads: TypeAlias = Literal["shared", "exclusive", "confined"]
Encoding: TypeAlias = Literal[
    "f16", "bf16", "f32", "f64", "i8", "u8", "i32", "u32", "i64"
]
Verb: TypeAlias = Literal["create", "destroy", "set", "fill", "get", "find", "use"]
BasicTag: TypeAlias = Literal["bool", "i32", "i64", "f32", "f64", "string", "pointer"]
RoleName: TypeAlias = Literal[
    "value",
    "address",
    "object",
    "foreign",
    "callback",
    "memory",
    "scale",
    "element",
    "array",
    "record",
    "string",
    "lines",
    "out",
    "created",
    "borrowed",
    "user_data",
    "unused",
    "factor",
    "strings",
    "bytes",
    "arguments",
    "buffer",
]
NONE = Texts()


class Conventions(Schema, frozen=True):
    """Habits that the whole library keeps. By default it is trusted to keep none."""

    lifetimes: Mapping[str, str] = {}  # From a destructor's word to its creator's.
    threads: Threads = "confined"
    verbs: Mapping[str, Verb] = {}
    other_verbs_use: bool = False
    revisions: Texts = NONE
    unspoken: Texts = NONE
    twins: Texts = NONE
    numbers: Texts = NONE
    addresses: Texts = NONE
    streams: Texts = NONE
    unowned: Texts = NONE
    open_enums: Texts = NONE
    structs_by_value: bool = False
    single_pointers: bool = False
    strings: bool = False
    user_data: bool = False
    counts: Texts = NONE
    capacity_suffix: str | None = None
    size_getter_suffix: str | None = None
    returned_counts: Mapping[str, str] = {}
    device_pointers: bool = False
    size_suffixes: Texts = NONE
    size_prefixes: Texts = NONE
    blend: str | None = None
    data_type: str | None = None
    enumerator_prefix: Whole = 0
    basic_tags: Mapping[str, BasicTag] = {}


class LengthRule(Schema, frozen=True):
    counter: str | None = None
    returned: str | None = None
    fixed: Positive | None = None
    sum: str | None = None
    ask: str | None = None
    of: str | None = None
    position: Whole = 0
    less: Whole = 0
    most: Whole = 0


class SpanRule(Schema, frozen=True):
    """Memory that holds a matrix, column by column. The keys name parameters."""

    rows: str | None = None
    columns: str | None = None
    stride: str | None = None
    transposed: str | None = None
    element: str | Positive | None = None  # Its bytes, or the parameter with those.

    def __post_init__(self) -> None:
        if bool(self.columns) != bool(self.stride):
            raise ValueError("'columns' and 'stride' go together")


class Facts(Schema, frozen=True):
    """What a profile states about one parameter. None leaves it to the conventions."""

    role: RoleName | None = None
    nullable: bool | None = None
    was_required: bool | None = None
    changed: bool | None = None
    kept_by: str | None = None
    direction: Direction | None = None
    descriptor: str | None = None
    undescribed: bool | None = None
    size: str | None = None
    workspace: bool | None = None
    blend: str | None = None
    data_type: str | None = None
    length: LengthRule | None = None
    span: SpanRule | None = None
    on_host: bool | None = None
    follows_mode: bool | None = None
    handle: str | None = None


class ParameterRule(Facts, frozen=True, kw_only=True):
    functions: Texts = Texts(["*"])
    names: Texts


class Variant(Schema, frozen=True):
    """A second checked function, which passes null for some parameters."""

    function: str
    suffix: Word
    null: Texts
    note: str = ""


class StatusRules(Schema, frozen=True):
    categories: Texts = NONE
    span: Whole = 1
    describe: str | None = None
    last_error: str | None = None


class Descriptor(Schema, frozen=True):
    describes: str
    data_type: str | None = None
    bytes: str | None = None


class Question(Schema, frozen=True):
    """One attribute, as a getter of attributes writes it through a `void *`."""

    output: str
    key: str
    type: str


class PointerModeRule(Schema, frozen=True):
    ask: str
    host: str
    device: str


class CopyRule(Schema, frozen=True):
    function: str
    kind: str | None = None


class BufferRules(Schema, frozen=True):
    allocate: str
    free: str
    upload: CopyRule | None = None
    download: CopyRule | None = None


class DataTypeRule(Schema, frozen=True):
    bits: Whole = 0
    encoding: Encoding | None = None


class AttributeRules(Schema, frozen=True):
    setter: str
    getter: str
    tags: Mapping[str, str] = {}
    kinds: Mapping[str, Texts] = {}
    required: Mapping[str, str] = {}
    uncounted: Mapping[str, Positive] = {}


class LibraryRules(Schema, frozen=True):
    """The keys that both formats have."""

    prefix: str = ""
    unsplit: Texts = NONE
    context: str | None = None
    indirect: Texts = NONE
    double_types: Texts = NONE
    statuses: StatusRules = StatusRules()
    threads: Mapping[str, Threads] = {}
    descriptors: Mapping[str, Descriptor] = {}
    data_types: Mapping[str, DataTypeRule] = {}
    attributes: AttributeRules | None = None
    raw_only: Mapping[str, str] = {}
    hazards: Mapping[str, str] = {}


class Review(Schema, frozen=True):
    safe: Texts

    def __post_init__(self) -> None:
        for name in self.safe:
            if not name.isidentifier():
                raise ValueError(f"'safe' names each function in full, unlike '{name}'")


class RolesSection(LibraryRules, frozen=True):
    stream: str | None = None
    handles: Texts = NONE
    parts: Texts = NONE
    questions: Mapping[Word, Question] = {}
    pointer_modes: Mapping[str, PointerModeRule] = {}
    buffer: BufferRules | None = None
    buffers_from: Texts = NONE
    bare_pointers: bool = False
    review: Review | None = None
    conventions: Conventions = Conventions()
    parameters: tuple[ParameterRule, ...] = ()
    variants: tuple[Variant, ...] = ()
    topics: Mapping[Word, Texts] = {}
