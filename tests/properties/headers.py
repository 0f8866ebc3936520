"""Hypothesis strategies that invent C headers."""

import re

from hypothesis import strategies as st

INTEGERS = (
    *("int", "unsigned", "char", "signed char", "unsigned char", "short"),
    *("unsigned short", "long", "unsigned long", "long long", "unsigned long long"),
    *("size_t", "ptrdiff_t", "intptr_t", "uintptr_t", "bool"),
    *(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)
NUMBERS = (*INTEGERS, *["float", "double", "long"] * 4)
# Plain in C, and taken by a target language or by its support code.
AWKWARD = (
    *(
        "type",
        "self",
        "lambda",
        "in",
        "class",
        "match",
        "fn",
        "final",
        "native",
        "None",
    ),
    *("address", "position", "value", "name", "load", "Self", "new", "box", "size"),
    *("sizeof_", "_", "__x", "ref", "String", "Option", "Pointer", "str", "u8", "get"),
)
LITERALS = (
    *(
        "0",
        "1",
        "2",
        "3",
        "7",
        "010",
        "31",
        "255",
        "1000",
        "'a'",
        "'\\377'",
        "1U",
        "5L",
    ),
    *("0x7fffffff", "0x80000000", "4294967295", "0xffffffffU", "3ULL", "0b101"),
    *("0x8000000000000000", "9223372036854775807LL", "sizeof(long)"),
)
OTHER_CONSTANTS = (
    *(
        "1.5",
        "0.1f",
        "1e-45f",
        "-0.0",
        "1e308",
        "0x1.8p3",
        "(1.0f / 3)",
        "(float)16777217",
    ),
    *('""', '"a\\"b" "\\\\"', '"\\xff\\n"', '"caf\\u00e9"', '"\\\\u0041 */ {}"'),
    *("((void *)0)", "((int *)8)", "((void *)-1)", "((const char *)0)", "((char *)1)"),
    *("((bool)2)", "(-2147483647 - 1)", "(-9223372036854775807LL - 1)"),
)
NUMBERED = r"(?:call|[tTEKM])\d+"  # The other names at the top of a header.
OPERATORS = ("+", "-", "*", "&", "|", "^", "<", ">=", "==", "!=", "&&", "||")
ENUM_VALUES = (
    ("0", "1", "5", "200"),
    ("-1", "0", "70000", "-2147483647 - 1", "0x7ffffff0"),
    ("1", "0x80000000", "0xfffffff0"),
    ("-5", "0x100000000", "0x80000000"),
    ("2", "0x8000000000000000"),
)


def expressions(leaves, *, total):
    """Integer expressions. A `total` one is defined whatever its leaves are."""

    def combine(inner):
        def form(text, *parts):
            return st.tuples(*parts).map(lambda chosen: text.format(*chosen))

        count = st.integers(1, 31) if total else inner | st.integers(1, 31)
        return st.one_of(
            form("({} {} {})", inner, st.sampled_from(OPERATORS), inner),
            form("({} {} {})", inner, st.sampled_from(("/", "%", "<<", ">>")), count),
            form("({}{})", st.sampled_from("-~!+"), inner),
            form("(({}){})", st.sampled_from(INTEGERS), inner),
            form("({} ? {} : {})", inner, inner, inner),
        )

    return combine(st.recursive(st.sampled_from(leaves), combine, max_leaves=4))


class Writer:
    """Each declaration may use those before it. A type is a format for its name."""

    def __init__(self, draw):
        self.draw = draw
        self.count = 0
        self.taken = set()
        self.types = []  # Those that can be held and passed by value.
        self.arrays = []
        self.integers = []  # Constants.
        self.functions = []

    def pick(self, choices):
        return self.draw(st.sampled_from(choices))

    def rarely(self, one_in=4):
        return self.pick([False] * (one_in - 1) + [True])

    def several(self, make, least, most):
        return [make() for _ in range(self.pick(range(least, most + 1)))]

    def name(self, stem):
        name = self.pick(AWKWARD) if self.rarely(6) else None
        if name is None or name in self.taken:
            self.count += 1
            name = f"{stem}{self.count}"
        self.taken.add(name)
        return name

    def type_name(self):
        """Some differ from the type before only in case."""
        twin = self.types[-1].split()[-1].swapcase() if self.types else ""
        if re.fullmatch(NUMBERED, twin) and twin not in self.taken and self.rarely():
            self.taken.add(twin)
            return twin
        return self.name("t")

    def base(self):
        return self.pick(self.types if self.types and self.rarely(2) else NUMBERS)

    def value(self):
        if not self.rarely(3):
            return f"{self.base()} {{}}"
        target = self.pick([self.base(), "void", "char", *self.arrays[-1:]])
        form = self.pick(
            ["{} *", "const {} *", "{} **", "const {} *const *", "{} *const "]
        )
        return form.format(target) + "{}"

    def dimensions(self):
        return "".join(self.several(lambda: f"[{self.pick([1, 2, 3])}]", 1, 2))

    def parameter(self, depth):
        name = "" if self.rarely() else self.name("p")
        if depth and self.rarely(8):
            return self.signature(f"(*{name})", depth - 1)
        if self.arrays and self.rarely(8):
            return f"{self.pick(['', 'const '])}{self.pick(self.arrays)} {name}"
        return self.value().format(name + (self.dimensions() if self.rarely(8) else ""))

    def signature(self, declarator, depth=1, most=4):
        returns = "void {}" if self.rarely() else self.value()
        parameters = self.several(lambda: self.parameter(depth), 0, most)
        return returns.format(f"{declarator}({', '.join(parameters) or 'void'})")

    def field(self, depth):
        name = self.name("f")
        match self.pick(["plain"] * 14 + ["array", "inner", "callback"] * 3 + ["odd"]):
            case "array":
                return self.value().format(name + self.dimensions()) + ";"
            case "inner" if depth:
                keyword, body = self.pick(["struct", "union"]), self.body(depth - 1)
                return f"{keyword} {body} {self.pick(['', name, f'{name}[2]'])};"
            case "callback":
                dimensions = self.dimensions() if self.rarely(2) else ""
                return self.signature(f"(*{name}{dimensions})") + ";"
            case "odd":
                odd = ["unsigned {} : 3;", "long double {};", "_Alignas(8) char {};"]
                odd += ["long long {} : 41;", "_Bool {} : 1; int : 0;", "short {} : 9;"]
                return self.pick(odd).format(name)
        return self.value().format(name) + ";"

    def body(self, depth=2):
        return f"{{ {' '.join(self.several(lambda: self.field(depth), 1, 4))} }}"

    def tagged(self, keyword, attributes, body):
        name, head = self.type_name(), f"{keyword} {attributes}"
        style = self.pick(["typedef", "both", "tag"])
        self.types.append(f"{keyword} {name}" if style == "tag" else name)
        if style == "tag":
            return f"{head} {name} {body};"
        return f"typedef {head} {name if style == 'both' else ''} {body} {name};"

    def record(self):
        attribute = self.pick(["", "", "", "", "packed", "aligned(8)", "aligned(16)"])
        keyword = self.pick(["struct", "struct", "union"])
        text = self.tagged(keyword, f"__attribute__(({attribute}))", self.body())
        if self.rarely(8):
            return f"#pragma pack({self.pick([1, 2, 4])})\n{text}\n#pragma pack()"
        return text

    def enum(self):
        values = self.pick([*ENUM_VALUES[:2] * 2, *ENUM_VALUES])
        names = self.several(lambda: self.name("E"), 1, 4)
        listed = [n if self.rarely() else f"{n} = {self.pick(values)}" for n in names]
        self.integers += names
        body = f"{{ {', '.join(listed)} }}"
        if self.rarely():
            return f"enum {body};"
        return self.tagged("enum", "__attribute__((packed))" * self.rarely(), body)

    def typedef(self):
        name = self.type_name()
        match self.pick(["value", "handle", "callback", "array"]):
            case "array":
                text = self.value().format(name + self.dimensions())
                self.arrays.append(name)
                return f"typedef {text};"
            case "handle":
                text = f"struct {name}_state *{name}"
            case "callback":
                text = self.signature(f"(*{name})")
            case _:
                text = self.value().format(name)
        self.types.append(name)
        return f"typedef {text};"

    def constant(self):
        name = self.name("K")
        if self.rarely(3):
            return f"#define {name} {self.pick(OTHER_CONSTANTS)}"
        value = self.draw(expressions([*LITERALS, *self.integers], total=True))
        if self.rarely():
            return f"static const {self.pick(NUMBERS)} {name} = {value};"
        self.integers.append(name)
        return f"#define {name} {value}"

    def macro(self):
        parameters = self.several(lambda: self.name("a"), 1, 3)
        leaves = [*[f"({each})" for each in parameters] * 12, *LITERALS, *self.integers]
        body = self.draw(expressions(leaves, total=False))
        return f"#define {self.name('M')}({', '.join(parameters)}) {body}"

    def function(self):
        name = self.name("call")
        if self.functions and self.rarely(8):
            return f"#define {name} {self.pick(self.functions)}"
        self.functions.append(name)
        if self.rarely(10):  # Either side of the 255 slots that the JVM allows.
            wide = [self.pick(["long", "double"])] * 127 + ["int"] * self.pick([1, 2])
            return f"int {name}({', '.join(wide)});"
        return self.signature(name, most=self.pick([3, 3, 12])) + ";"


@st.composite
def headers(draw, kinds, size):
    """A header with `size` declarations, each made by one of the Writer's `kinds`."""
    writer = Writer(draw)
    lines = [f"#include <{name}.h>" for name in ("stdbool", "stddef", "stdint")]
    lines += [getattr(writer, writer.pick(kinds))() for _ in range(size)]
    return "\n".join(
        [*lines, "int *always_bound(const int *, const char *, void **);", ""]
    )


def joined(texts):
    """One header with the declarations of several, renamed where they would clash."""
    name = re.compile(rf"\b(?:{NUMBERED}|{'|'.join(AWKWARD)})\b")
    owners = {}

    def renamed(number, text):
        def free(found):
            is_ours = owners.setdefault(found[0], number) == number
            return found[0] if is_ours else f"{found[0]}_{number}"

        return name.sub(free, text)

    return "".join(renamed(number, text) for number, text in enumerate(texts))
