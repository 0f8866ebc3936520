"""The conversation with a driver: a program that uses the bindings as it is told to.

It reads a step from each line, and answers `=`, a type and a value, or `!` and an
error. The generated library adds a line that starts with `>` at each call. Words are
separated by tabs.

| Step                    | Answer                                        |
|-------------------------|-----------------------------------------------|
| load                    | the library's path                            |
| exported NAME           | 1 or 0                                        |
| type NAME               | what a typedef or an enum stands for          |
| layout NAME             | a record's size and alignment                 |
| field RECORD FIELD      | a field's type and offset                     |
| value NAME AS           | a constant's type and value                   |
| call NAME AS ARGUMENT...| a function's or macro's type, and its result  |

AS is `text` or `plain`. An argument is a letter for its kind and its bytes in hex, and
for a record `@` and its name. A value is `x` and its bytes in hex or, from a language
whose numbers have no width, `d` and an integer or `f` and a float.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from cudnngen.verify import tools


@dataclass(frozen=True)
class Answer:
    type: str = "?"
    value: str = ""
    calls: Sequence[Sequence[str]] = ()  # Each a symbol and the bytes of its arguments.
    error: str | None = None


Check = Callable[[Answer], Iterator[str]]  # Yields each mismatch.


@dataclass(frozen=True)
class Step:
    words: tuple[str, ...]
    group: str = ""
    subject: str = ""  # As C names it.
    check: Check = field(default=lambda _: iter(()), compare=False)


LOAD = Step(("load",))

Driver = Callable[[Sequence[Step], Mapping[str, str]], tools.Finished]


def ask(driver: Driver, steps: Sequence[Step], env: Mapping[str, str]) -> list[Answer]:
    """A step that kills the driver is answered with that, and the rest go on."""
    answers: list[Answer] = []
    while len(answers) < len(steps):
        finished = driver(steps[len(answers) :], env)
        calls = []
        for line in finished.stdout.split("\n"):
            match line.split("\t"):
                case [">", *call]:
                    calls.append(call)
                case ["=", type_, value]:
                    answers.append(Answer(type_, value, calls))
                    calls = []
                case ["!", *error]:
                    answers.append(Answer(error=" ".join(error)))
                    calls = []
        if len(answers) < len(steps):
            answers.append(Answer(error=f"crashed: {tools.last_words(finished)}"))
    return answers


def script(steps: Sequence[Step]) -> str:
    return "".join("\t".join(step.words) + "\n" for step in steps)
