"""Macros that depend on what the compiler says about itself, as with `__has_builtin`.

Clang and GCC answer differently, and neither is wrong. Such a macro is found by
preprocessing the header again with every answer set to yes, and then to no. Each
compiler also has its own rules for where a `_Pragma` may stand.
"""

from cudnngen import ir
from cudnngen.verify.c_compiler import Compiler
from cudnngen.verify.mismatch_report import Report

QUESTIONS = (
    *("__has_attribute", "__has_builtin", "__has_c_attribute", "__has_cpp_attribute"),
    *("__has_declspec_attribute", "__has_extension", "__has_feature", "__has_warning"),
    "__is_identifier",
)
GROUPS = ("constants", "macros")
MARK = "cudnngen_expanded"


def excuse_questions(api: ir.Api, compiler: Compiler, report: Report) -> None:
    """Turns the mismatches of those macros into a note."""
    suspects = [name for group in GROUPS for name in report.wrong(group)]
    if not suspects:
        return
    counts = {each.name: len(each.parameters) for each in api.macros}
    counts |= {name: m.parameters or 0 for name, m in compiler.macros().items()}
    # After a macro without parameters, the brackets stay as they are.
    source = "".join(
        f"{MARK} {name}({', '.join(['cudnngen'] * counts.get(name, 0))})\n"
        for name in suspects
    )
    readings = []
    for options in ([], answering(0), answering(1)):
        finished = compiler.attempt(source, "-E", "-P", *options)
        _, *texts = finished.stdout.split(MARK)
        # An `#error` or a bad question is no obstacle, unless GCC stopped there.
        if len(texts) == len(suspects):
            readings.append(["".join(text.split()) for text in texts])
    by_name = zip(suspects, *readings, strict=True)
    excused = [
        name
        for name, *texts in by_name
        if len(set(texts)) > 1 or any("#pragma" in text for text in texts)
    ]
    for group in GROUPS:
        report.withdraw(group, excused)
    report.list_names("not compared, as their meaning depends on the compiler", excused)


def answering(answer: int) -> list[str]:
    return [
        option
        for name in QUESTIONS
        for option in (f"-U{name}", f"-D{name}(question)={answer}")
    ]
