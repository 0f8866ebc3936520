"""Has the release write a file of each format, and collects its examples."""

import json
import re
import shutil

from tests.released.readings import MANIFEST
from tests.released.surfaces import ACME, LANGUAGES
from tests.support import run

# The first program on each page, and the file that it is saved as.
PAGES = {
    "README.md": "readme.py",
    "docs/python.md": "raw.py",
    "docs/checked.md": "checked.py",
    "docs/roles.md": "roles.py",
    "docs/rust.md": "raw.rs",
    "docs/checked-rust.md": "checked.rs",
    "docs/java.md": "raw.java",
    "docs/checked-java.md": "checked.java",
}


def first_block(page, languages):
    return re.search(f"```(?:{languages})\n(.*?)```", page.read_text("utf-8"), re.S)[1]


def copy(source, folder):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, folder)


def collect_examples(checkout, folder):
    shutil.copytree(checkout / "examples", folder / "examples")
    for name in ("driver.h", "driver.toml"):
        copy(checkout / "tests" / "gpu" / name, folder / "examples")
    (folder / "manual").mkdir()
    for page, name in PAGES.items():
        program = first_block(checkout / page, "|".join(LANGUAGES))
        if found := re.search(r"public class (\w+)", program):
            name = f"{found[1]}.java"
        (folder / "manual" / name).write_text(program)


def record(checkout, python, scratch, folder):
    def cudnngen(*arguments, **options):
        run(python, "-m", "cudnngen", *arguments, cwd=scratch, **options)

    collect_examples(checkout, folder)
    cudnngen("ir", *ACME, "-o", folder / "acme.json")
    for target in (*LANGUAGES, "trace"):
        cudnngen(target, *ACME, "-o", scratch / target)
        copy(scratch / target / MANIFEST, folder / "acme" / target)
    for target in LANGUAGES:
        copy(checkout / "generated" / target / MANIFEST, folder / "cudnn" / target)

    trace = folder / "trace.jsonl"
    bindings = {
        "PYTHONPATH": shutil.copytree(checkout / "generated/python", scratch / "sys")
    }
    program = first_block(checkout / "docs/checked.md", "python")
    program += "cudnn.cudnnCreateFilterDescriptor(cudnn.cudnnFilterDescriptor_t())"
    cudnngen("record", "-o", trace, "--", python, "-c", program, env=bindings)
    # Running a graph takes a GPU, so that line is the manual's.
    execution = json.loads(first_block(checkout / "docs/trace.md", "json"))
    with trace.open("a") as file:
        print(json.dumps(execution, separators=(",", ":")), file=file)
