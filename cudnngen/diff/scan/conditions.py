"""The value of an `#if`, where some of its macros are not known."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

TOKEN = re.compile(r'"[^"]*"|\w[\w\']*|##|&&|\|\||<<|>>|[<>=!]=|\.\.\.|\S')
NUMBER = re.compile(r"(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d{0,19})[ul]*", re.IGNORECASE)
WORDS = {"and": "&&", "or": "||", "not": "!"}  # As C++ may spell them.
DEEPEST = 40  # Of macros within macros.


class Truth(IntEnum):
    """Ordered so that `and` is the minimum, and `or` the maximum."""

    NO = 0
    IN_DOUBT = 1  # It depends on the release, in a way that cannot be worked out.
    IN_SOME_BUILDS = 2  # It depends only on how the project is configured.
    YES = 3

    def negated(self) -> "Truth":
        return {Truth.NO: Truth.YES, Truth.YES: Truth.NO}.get(self, self)


class Value(NamedTuple):
    number: int | None  # None if it is not known.
    on_release: bool = False  # Another release might give another value.

    @property
    def truth(self) -> Truth:
        if self.number is None:
            return Truth.IN_DOUBT if self.on_release else Truth.IN_SOME_BUILDS
        return Truth.YES if self.number else Truth.NO

    @staticmethod
    def of(truth: Truth, on_release: bool) -> "Value":
        if truth in (Truth.NO, Truth.YES):
            return Value(int(truth is Truth.YES), on_release)
        return Value(None, truth is Truth.IN_DOUBT)


class Macro(NamedTuple):
    body: tuple[str, ...] | None  # None if it is not known.
    parameters: tuple[str, ...] | None = None
    is_defined: bool | None = True  # None if it is in some builds only.
    on_release: bool = False  # Another release might define it otherwise.


UNKNOWN = Macro(None, is_defined=None)
Token: TypeAlias = str | Value
Lookup: TypeAlias = Callable[[str], Macro]


def divide(left: int, right: int) -> int:
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


Operation: TypeAlias = Callable[[int, int], int]
ARITHMETIC: dict[str, Operation] = {
    "|": operator.or_, "^": operator.xor, "&": operator.and_,
    "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "<<": lambda a, b: a << b % 64, ">>": lambda a, b: a >> b % 64,
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "/": divide, "%": lambda a, b: a - divide(a, b) * b,
}  # fmt: skip
UNARY: dict[Token, Callable[[int], int]] = {
    "!": operator.not_, "-": operator.neg, "+": operator.pos, "~": operator.invert,
}  # fmt: skip
LOOSEST_FIRST = "||,&&,|,^,&,== !=,< <= > >=,<< >>,+ -,* / %"
PRECEDENCE: dict[Token, int] = {
    sign: level
    for level, signs in enumerate(LOOSEST_FIRST.split(","))
    for sign in signs.split()
}


def evaluate(tokens: Sequence[Token], lookup: Lookup) -> Value:
    expanded = list(expand(tokens, lookup))
    rest = expanded[::-1]
    try:
        value = conditional(rest)
    except (IndexError, ValueError, RecursionError):
        return unknown(expanded)
    return unknown(expanded) if rest else value


def unknown(parts: Sequence[Token]) -> Value:
    return Value(None, any(isinstance(p, Value) and p.on_release for p in parts))


def expand(
    tokens: Sequence[Token], lookup: Lookup, within: tuple[str, ...] = ()
) -> Iterator[Token]:
    """Leaves only signs and values."""
    rest = list(reversed(tokens))
    while rest:
        token = rest.pop()
        if isinstance(token, Value) or not (token[0].isalnum() or token[0] == "_"):
            yield token
        elif token in WORDS:
            yield WORDS[token]
        elif token[0].isdigit():
            yield Value(number(token))
        elif token == "defined" and rest:
            name = arguments(rest)[0] if rest[-1] == "(" else [rest.pop()]
            macro = lookup("".join(map(str, name)))
            is_defined = None if macro.is_defined is None else int(macro.is_defined)
            yield Value(is_defined, macro.on_release)
        elif token in within or len(within) > DEEPEST:
            yield Value(None)
        else:
            yield from expand_macro(token, rest, lookup, within)


def expand_macro(
    name: str, rest: list[Token], lookup: Lookup, within: tuple[str, ...]
) -> Iterator[Token]:
    macro, given = lookup(name), []
    takes_arguments = macro.body is None or macro.parameters is not None
    if not takes_arguments and rest[-1:] == ["("]:  # It is another macro's second name.
        call = [*(macro.body or ()), *bracketed(arguments(rest))]
        yield from expand(call, lookup, (*within, name))
        return
    if takes_arguments and rest[-1:] == ["("]:
        given = arguments(rest)
    expanded = [list(expand(each, lookup, within)) for each in given]
    if macro.body is None:
        parts = [token for each in expanded for token in each]
        yield unknown([Value(None, macro.on_release), *parts])
        return
    body = substituted(macro, given, expanded)
    for token in expand(body, lookup, (*within, name)):
        if macro.on_release and isinstance(token, Value) and token.number is not None:
            token = Value(token.number, on_release=True)
        yield token


def arguments(rest: list[Token]) -> list[list[Token]]:
    """Takes a bracketed list off `rest`, which is in reverse."""
    found: list[list[Token]] = [[]]
    depth = int(rest.pop() == "(")
    while rest:
        token = rest.pop()
        depth += (token == "(") - (token == ")")
        if depth == 0:
            break
        if token == "," and depth == 1:
            found.append([])
        else:
            found[-1].append(token)
    return found


def bracketed(listed: Sequence[list[Token]]) -> list[Token]:
    return ["(", *[token for each in listed for token in (",", *each)][1:], ")"]


def named(macro: Macro, values: Sequence[list[Token]]) -> dict[Token, list[Token]]:
    """The argument of each parameter."""
    parameters = macro.parameters or ()
    found: dict[Token, list[Token]] = dict(zip(parameters, values, strict=False))
    if "..." in parameters:
        found["__VA_ARGS__"] = bracketed(values[len(parameters) - 1 :])[1:-1]
    return found


def substituted(
    macro: Macro, given: Sequence[list[Token]], expanded: Sequence[list[Token]]
) -> list[Token]:
    """The body of a call. Beside `##`, an argument stands as it was given."""
    body, plain, in_full = macro.body or (), named(macro, given), named(macro, expanded)
    result: list[Token] = []
    for index, token in enumerate(body):
        is_joined = index > 0 and body[index - 1] == "##"
        values = plain if is_joined or "##" in body[index : index + 2] else in_full
        parts = values.get(token, [token])
        if is_joined and result and parts:
            result[-1:] = [f"{result[-1]}{parts[0]}", *parts[1:]]
        elif token != "##":
            result += parts
    return result


def number(token: str) -> int | None:
    if not (digits := NUMBER.fullmatch(token.replace("'", ""))):
        return None
    is_octal = digits[1].isdigit() and digits[1].startswith("0")
    return int(digits[1], 8 if is_octal else 0)


def conditional(rest: list[Token]) -> Value:
    condition = binary(rest, 0)
    if rest[-1:] != ["?"]:
        return condition
    rest.pop()
    then = closed_by(":", rest)
    otherwise = conditional(rest)
    if condition.number is None:
        return unknown([condition, then, otherwise])
    chosen = then if condition.number else otherwise
    is_known = chosen.number is not None
    return Value(
        chosen.number, chosen.on_release or (is_known and condition.on_release)
    )


def closed_by(sign: str, rest: list[Token]) -> Value:
    value = conditional(rest)
    if rest.pop() != sign:
        raise ValueError(sign)
    return value


def binary(rest: list[Token], level: int) -> Value:
    left = unary(rest)
    while rest and PRECEDENCE.get(rest[-1], -1) >= level:
        sign = str(rest.pop())
        left = combined(left, sign, binary(rest, PRECEDENCE[sign] + 1))
    return left


def combined(left: Value, sign: str, right: Value) -> Value:
    on_release = left.on_release or right.on_release
    if sign in ("&&", "||"):
        decide = min if sign == "&&" else max
        return Value.of(decide(left.truth, right.truth), on_release)
    is_undefined = sign in ("/", "%") and right.number == 0
    if left.number is None or right.number is None or is_undefined:
        return Value(None, on_release)
    return Value(int(ARITHMETIC[sign](left.number, right.number)), on_release)


def unary(rest: list[Token]) -> Value:
    token = rest.pop()
    if isinstance(token, Value):
        return token
    if token == "(":
        return closed_by(")", rest)
    if token not in UNARY:
        raise ValueError(token)
    value = unary(rest)
    if value.number is None:
        return value
    return Value(int(UNARY[token](value.number)), value.on_release)
