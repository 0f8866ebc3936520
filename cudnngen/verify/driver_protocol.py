"""How to talk to a driver: a program that uses the bindings as it is told to.

A driver reads one step from each line. It answers with `=`, a type and a value, or with
`!` and an error. The echo library adds a line that starts with `>` whenever it is
called. Words are separated by tabs.

| Step                    | Answer                                        |
|-------------------------|-----------------------------------------------|
| load                    | the library's path                            |
| exported NAME           | 1 or 0                                        |
| type NAME               | what a typedef or an enum stands for          |
| layout NAME             | a record's size and alignment                 |
| field RECORD FIELD      | a field's type and offset                     |
| value NAME AS           | a constant's type and value                   |
| call NAME AS ARGUMENT...| a function's or macro's type, and its result  |
| vary NAME AS ARGUMENT...| the same; the last four stand for `...`       |
| get RECORD FIELD BYTES  | an accessor's type, and what it reads         |
| set RECORD FIELD BYTES ARGUMENT | the bytes after an accessor has written |
| initial NAME OFFSET...  | an initialiser's bytes, and its strings there |
| variable NAME COUNT     | the type of its address, and the bytes there  |

AS is `text` or `plain`. An argument is a letter for its kind, then its bytes in hex. A
record adds `@` and its name. A value is `x` and its bytes in hex. If the language's
numbers have no fixed width, it is `d` and an integer, or `f` and a float.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cudnngen.verify import tools


class Answer(NamedTuple):
    type: str = "?"
    value: str = ""
    calls: Sequence[Sequence[str]] = ()  # Each a symbol and the bytes of its arguments.
    error: str | None = None


Check = Callable[[Answer], Iterator[str]]  # Yields each mismatch.


class Step(NamedTuple):
    words: tuple[str, ...]
    group: str = ""  # The row of the report.
    subject: str = ""  # As C names it.
    check: Check = lambda _: iter(())


LOAD = Step(("load",))


class Driver(NamedTuple):
    program: tools.Program
    words_for: Callable[[Step], Sequence[str]] = lambda step: step.words

    def ask(self, steps: Sequence[Step], env: Mapping[str, str]) -> list[Answer]:
        """If a step crashes the driver, it is restarted at the next step."""
        lines = ["\t".join(self.words_for(step)) + "\n" for step in steps]
        answers: list[Answer] = []
        while len(answers) < len(steps):
            finished = self.program.run(env, "".join(lines[len(answers) :]))
            answers += answers_in(finished.stdout)
            if len(answers) < len(steps):
                answers.append(Answer(error=f"crashed: {tools.last_words(finished)}"))
        return answers


def answers_in(output: str) -> Iterator[Answer]:
    calls = []
    for line in output.split("\n"):
        match line.split("\t"):
            case [">", *call]:
                calls.append(call)
            case ["=", type_, value]:
                yield Answer(type_, value, calls)
                calls = []
            case ["!", *error]:
                yield Answer(error=" ".join(error))
                calls = []
