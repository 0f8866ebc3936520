"""cudnngen.toml: the bindings that a project keeps."""

from dataclasses import replace
from pathlib import Path

from cudnngen.errors import InputError
from cudnngen.generation import Job
from cudnngen.sources import Source
from cudnngen.sources.installed import HEADER
from cudnngen.sources.releases import is_exact
from cudnngen.targets import TARGETS
from cudnngen.tomlfile import Table

FILE_NAME = "cudnngen.toml"
FORMAT = 1
SHORT_FLAGS = {"I": "include-dir", "D": "define", "o": "output"}
KEYS = {
    *("targets", "output", "uses", "package", "upstream", "no-docs", "strict"),
    *("header", "cudnn", "snapshot", "include-dir", "define", "include"),
    *("bind", "skip", "profile", "triple", "name", "lib"),
    *("cutlass", "kernels", "language"),
}


def find_config() -> Path:
    """The one in this folder, or in the nearest above it."""
    for depth, folder in enumerate((Path.cwd(), *Path.cwd().parents)):
        if (folder / FILE_NAME).is_file():
            return Path(*[".."] * depth, FILE_NAME)
    raise InputError(
        f"there is no {FILE_NAME} in this folder or above it",
        'it needs `format = 1`, then [[bindings]] with cudnn = "9.19.0.56" and '
        'targets = ["rust"]',
    )


def read_config(path: Path) -> list[Job]:
    return jobs_of(Table.read(path), path.parent)


def jobs_of(config: Table, root: Path) -> list[Job]:
    config.require_format(FORMAT)
    config.allow_only({"format", "bindings"})
    tables = config.tables("bindings")
    if not tables:
        raise config.error("it has no [[bindings]] table")
    pins = set(filter(None, (table.text("cudnn") for table in tables)))
    pin = pins.pop() if len(pins) == 1 else None
    return [job for table in tables for job in Entry(table, root, pin).jobs()]


class Entry:
    """One [[bindings]] table."""

    def __init__(self, table: Table, root: Path, pin: str | None) -> None:
        table.allow_only({*KEYS, *SHORT_FLAGS})
        values = {
            SHORT_FLAGS.get(key, key): value for key, value in table.values.items()
        }
        if len(values) < len(table.values):
            raise table.error("one option is given under both of its names")
        if empty := next((key for key in values if values[key] == ""), None):
            raise table.error(f"'{empty}' is empty", "give it a value, or leave it out")
        self.table = Table(values, table.place)
        self.root = root
        self.pin = pin  # The cuDNN release that the file pins, if it pins just one.

    def path(self, key: str) -> Path | None:
        text = self.table.text(key)
        return None if text is None else self.root / text

    def paths(self, key: str) -> tuple[Path, ...]:
        return tuple(self.root / text for text in self.table.texts(key))

    def header(self, text: str) -> Path:
        """As on the command line: a path, else under -I, else the installed cuDNN."""
        folders = (self.root, *self.paths("include-dir"))
        found = (folder / text for folder in folders if (folder / text).exists())
        return next(found, Path(text) if text == HEADER else self.root / text)

    def source(self) -> Source:
        table = self.table
        header, cudnn = table.text("header"), table.text("cudnn")
        if cudnn is not None and not is_exact(cudnn):
            hint = "pin all four numbers, such as 9.19.0.56"
            raise table.error(f"the version '{cudnn}' is not exact", hint)
        cutlass = table.text("cutlass")
        # The fourth number of its wheels' versions is always 0.
        if cutlass is not None and cutlass.count(".") < 2:
            hint = "pin all three numbers, such as 4.2.0"
            raise table.error(f"the version '{cutlass}' is not exact", hint)
        source = Source(
            header=None if header is None else self.header(header),
            cudnn=cudnn,
            cutlass=cutlass,
            kernels=self.path("kernels"),
            language=table.text("language"),
            snapshot=self.path("snapshot"),
            include_dir=self.paths("include-dir"),
            define=table.texts("define"),
            include=tuple(map(self.header, table.texts("include"))),
            bind=table.texts("bind"),
            skip=table.texts("skip"),
            profile=self.path("profile"),
            triple=table.text("triple"),
            name=table.text("name"),
            lib=table.text("lib"),
        )
        # The installed cuDNN would differ between machines, and after an upgrade.
        follows_pin = source.builds_on_cudnn and cudnn is None
        return replace(source, cudnn=self.pin) if follows_pin else source

    def jobs(self) -> list[Job]:
        table, targets = self.table, self.table.texts("targets")
        if not targets or not set(targets) <= set(TARGETS):
            raise table.error(f"'targets' must list some of {', '.join(TARGETS)}")
        output = self.path("output")
        parent = output or self.root / "generated"
        return [
            Job(
                target=target,
                output=output if output and len(targets) == 1 else parent / target,
                source=self.source(),
                uses=self.paths("uses"),
                package=table.text("package") if target == "java" else None,
                upstream=table.flag("upstream") and target == "java",
                no_docs=table.flag("no-docs"),
                strict=table.flag("strict"),
            )
            for target in targets
        ]
