"""What cudnngen makes of stored files, as (item, fact) pairs that omit its wording.

Each reading works in a copy of stored/, with what the release wrote in released/.
"""

import json
import re
import shutil
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from tests.released.surfaces import HERE, LANGUAGES, READERS, STORED, rows
from tests.support import build_library, require, run

ARCHIVE = HERE / "written.tar.xz"
ACME = ("--header", "acme.h", "--profile", "acme.toml")
MANIFEST = "cudnngen-manifest.json"
PROSE = {"message", "text", "reason"}


@dataclass(frozen=True)
class Workspace:
    python: Path  # The one whose cudnngen runs.
    folder: Path

    @classmethod
    def unpack(cls, python, folder):
        shutil.copytree(STORED, folder)
        with tarfile.open(ARCHIVE) as archive:
            for member in archive:
                path = folder / "released" / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(archive.extractfile(member).read())
        return cls(python, folder)

    def cudnngen(self, *arguments, **options):
        return run(
            self.python, "-m", "cudnngen", *arguments, cwd=self.folder, **options
        )

    def text(self, path):
        return (self.folder / path).read_text("utf-8")

    def manifest(self, project):
        """Its list of files may change, as may the hash that tells if it is stale."""
        stored = json.loads(self.text(f"{project}/{MANIFEST}"))
        del stored["files"], stored["ir_hash"]
        return flattened(f"{project}/{MANIFEST}", stored)

    def package(self, project, name):
        reader = (sys.executable, READERS / "python.py", self.folder / project, name)
        return rows(run(*reader).stdout)


def flattened(path, value, prose=()):
    """Entries of a list go by name where they have one, so that more may be added."""
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            inner = type(inner).__name__ if key in prose else inner
            yield from flattened(f"{path}.{key}", inner, prose)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for position, inner in enumerate(value):
            yield from flattened(f"{path}[{inner.get('name', position)}]", inner, prose)
    else:
        yield path, json.dumps(value)


def words(item, pattern, text):
    return {(item, " ".join(each.split())) for each in re.findall(pattern, text)}


def snapshot(work):
    source = ("--snapshot", "released/acme.json", "--profile", "acme.toml")
    yield from flattened("snapshot", json.loads(work.cudnngen("ir", *source).stdout))
    work.cudnngen("python", *source, "-o", "from-snapshot")
    work.cudnngen("python", *ACME, "-o", "from-snapshot", "--check")


def configuration(work):
    work.cudnngen("generate")
    projects = [f"long/{language}" for language in LANGUAGES]
    projects += ["short", "generated/python", "generated/trace", "upstream", "shapes"]
    for project in projects:
        yield from work.manifest(project)
    # A list of names is one fact, so that a key which selects them cannot be ignored.
    for project, prefix in (("long/rust", "layers"), ("short", "acme")):
        functions = "".join(
            map(Path.read_text, work.folder.glob(f"{project}/src/*.rs"))
        )
        yield project, str(sorted(set(re.findall(rf"fn ({prefix}\w+)", functions))))
    yield from words("short", r"ACME_EXTRA\b", work.text("short/src/constants.rs"))
    yield from words(
        "long/rust", r"cudnn-sys|released/cudnn/rust", work.text("long/rust/Cargo.toml")
    )
    yield from work.package("shapes", "shapes_sys")
    flags = ("-I", "include", "-DACME_EXTRAS", "--include", "layer_sizes.h")
    flags += ("--bind", "stream.h", "--skip", "acmeBlur", "--header", "acme.h")
    work.cudnngen(
        "rust", *flags, "--triple", "x86_64-pc-windows-msvc", "-o", "short", "--check"
    )

    strict = work.text("cudnngen.toml").replace("language", "strict = true\nlanguage")
    (work.folder / "shapes.hpp").write_text("struct Box { int side : 3; };")
    (work.folder / "cudnngen.toml").write_text(strict)
    yield "strict", f"exits {work.cudnngen('generate', status=None).returncode}"


def kernels(work):
    work.cudnngen("generate", "--config", "kernels-cudnngen.toml")
    yield from work.manifest("kernels")
    for item, fact in work.package("kernels", "cutlass_sys"):
        if re.search("_(twice|plus_f64|dgemm)", item):
            yield item, fact
    build = json.loads(work.text("kernels/shim/build.json"))
    yield "shim.cuda_wheels", str(build["cuda_wheels"])


def manifests(work):
    """Generates over released projects, and builds on them."""
    for target in (*LANGUAGES, "trace"):
        project = work.folder / "released" / "acme" / target
        listed = json.loads((project / MANIFEST).read_text())["files"]
        for path in (project / each for each in (*listed, "mine.txt")):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("from the release")
        if target in LANGUAGES:
            base = ("-DBASE_STATUS=acmeStatus_t", "-DBASE_HANDLE=acmeHandle_t")
            source = ("--header", "layers.h", "-Iinclude", "--include", "acme.h", *base)
            work.cudnngen(target, *source, "--uses", project, "-o", f"uses-{target}")
            defined = json.loads(work.text(f"uses-{target}/{MANIFEST}"))["types"]
            yield f"--uses for {target}", f"defines only {sorted(defined)}"
        work.cudnngen(target, *ACME, "-o", project)
        files = (each for each in project.rglob("*") if each.is_file())
        left = [each.name for each in files if each.read_bytes() == b"from the release"]
        yield f"generating {target} again", f"leaves {left}"
        yield from work.manifest(f"released/acme/{target}")


def diff(work):
    sides = ("released/acme.json", "acme_next.h", "--profile", "acme.toml")
    options = ("--scan", "client.c", "--format", "json")
    report = json.loads(work.cudnngen("diff", *sides, *options, status=1).stdout)
    return flattened("diff", report, PROSE)


def trace(work):
    options = ("--perfetto", "timeline.json", "--against", "7.6.5")
    report = work.cudnngen("report", "released/trace.jsonl", *options, status=1).stdout
    for line in report.splitlines():
        if found := re.search(r"cudnn[A-Z]\w+|convolution_forward", line):
            figures = re.findall(r"\b\d[\d,.]*|CUDNN_\w+", line)
            yield f"report of {found[0]}", f"shows {figures}"
    yield from flattened("timeline", json.loads(work.text("timeline.json")))


def trace_section(work):
    require("make", "cc")
    notes = work.cudnngen("trace", *ACME, "-o", "tracer").stderr
    yield "backend.executors", f"is followed: {'acmeRunNodes' not in notes}"
    yield from words(
        "hooks", r"void onAcme[^;]*|<acme.h>", work.text("tracer/acmeHooks.h")
    )
    run("make", "-C", work.folder / "tracer", "CFLAGS=-O0")
    yield "tracer", str([each.name for each in work.folder.glob("tracer/*.so")])


def upstream_section(work):
    work.cudnngen("java", *ACME, "--upstream", "-o", "preset")
    preset = work.text("preset/src/main/java/com/example/presets/acme.java")
    yield from words(
        "preset", r"com\.example[\w.]+|base\.class|ACME_API|ACME_BASE_H", preset
    )
    yield "preloads", str(sorted(set(re.findall(r"acme_[a-z]+(?=@)", preset))))


def verify_section(work):
    (work.folder / "stub.c").write_text("long acmeGetVersion(void) { return 20304; }")
    for name in ("acme_kernels", "acmegrids"):
        library = build_library(work.folder, name, work.folder / "stub.c")
        library = library.rename(f"{library}.2")
    work.cudnngen("python", *ACME, "-o", "verified")
    # By the released manifest's hash, verify must know that this is the same header.
    shutil.copy(
        work.folder / "released/acme/python" / MANIFEST, work.folder / "verified"
    )
    settings = {"ACME_LIBRARY": library}
    report = work.cudnngen(
        "verify", "verified", *ACME, "--gpu", env=settings, status=None
    )
    yield "verify", f"knows the header: {'warning' not in report.stderr}"
    yield from words("verify --gpu", r"gpu.*", report.stdout)


READINGS = {
    each.__name__: each
    for each in (
        snapshot,
        configuration,
        kernels,
        manifests,
        diff,
        trace,
        trace_section,
        upstream_section,
        verify_section,
    )
}
