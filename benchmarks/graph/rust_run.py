"""Build the benchmark of a run's host time in Rust, beside the same calls from C.

Run it as `python benchmarks/graph/rust_run.py FOLDER`, which needs no GPU. Then run
FOLDER/rust_run on a machine that has one.
"""

import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MANIFEST = f"""
package = {{ name = "rust_run", edition = "2021" }}
bin = [{{ name = "rust_run", path = '{HERE}/rust_run.rs' }}]

[dependencies]
cudart-checked.path = 'cudart/checked'
cudnn-checked.path = '{ROOT}/generated/rust/checked'
libloading = "0.8.9"
"""
HEADERS = {
    "nvidia-cuda-runtime": "nvidia/cu13/include",
    "nvidia-cudnn-cu13": "nvidia/cudnn/include",
}


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as project:
        Path(project, "Cargo.toml").write_text(MANIFEST, "utf-8")
        runtime = ["rust", "--profile=cudart", "--output=cudart"]
        subprocess.run(
            [sys.executable, "-m", "cudnngen", *runtime], cwd=project, check=True
        )
        build = ["cargo", "build", "--release", "--target-dir=target"]
        subprocess.run(build, cwd=project, check=True)
        shutil.copy(Path(project, "target", "release", "rust_run"), folder)
    includes = [f"-I{distribution(k).locate_file(v)}" for k, v in HEADERS.items()]
    files = [f"{HERE}/rust_run.c", "-o", f"{folder}/rust_run.so"]
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", *includes, *files], check=True)


if __name__ == "__main__":
    main()
