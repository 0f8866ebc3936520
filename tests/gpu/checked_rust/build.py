import shutil
from pathlib import Path

from tests.gpu import programs
from tests.support import PINNED, ROOT, careless, rust

HERE = Path(__file__).parent
PROGRAMS = ("convolution", "fused_graph", "operations", "careless")


def build(folder):
    """The examples as they stand, with two more programs, against a new crate."""
    checked = programs.crates()[0] / "checked"
    project = shutil.copytree(
        ROOT / "examples" / "rust",
        programs.PROJECTS / "examples",
        ignore=shutil.ignore_patterns("target", "Cargo.lock"),
    )
    manifest = (project / "Cargo.toml").read_text()
    manifest = manifest.replace("../../generated/rust/checked", checked.as_posix())
    (project / "Cargo.toml").write_text(manifest)
    shutil.copy(HERE / "operations.rs", project / "src" / "bin")
    (project / "src/bin/careless.rs").write_text(careless.source(PINNED, checked))
    rust.cargo("build", cwd=project)
    for name in PROGRAMS:
        shutil.copy(Path(rust.target_folder().name, "debug", name), folder)
