"""Build the benchmark of a run's host time in Java, beside the same calls from C.

Run it as `python benchmarks/graph/java_run.py FOLDER`, which needs no GPU. Then, in
FOLDER on a machine that has one, run `java -cp '.:*' JavaRun ./java_run.so`.
"""

import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from cudnngen.targets.java.maven import JAVACPP

HERE = Path(__file__).resolve().parent
HEADERS = {
    "nvidia-cuda-runtime": "nvidia/cu13/include",
    "nvidia-cudnn-cu13": "nvidia/cudnn/include",
}
JAVACPP_JAR = f".m2/repository/org/bytedeco/javacpp/{JAVACPP}/javacpp-{JAVACPP}.jar"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def build_java(folder: Path, scratch: Path) -> None:
    for name, uses in (("cudart", []), ("cudnn", [f"--uses={scratch}/cudart"])):
        source = (f"--profile={name}", *uses, "--no-docs")
        run(sys.executable, "-m", "cudnngen", "java", *source, "-o", scratch / name)
        run("mvn", "--batch-mode", "--quiet", "--file", scratch / name, "package")
    for jar in (*scratch.glob("*/target/*.jar"), Path.home() / JAVACPP_JAR):
        shutil.copy(jar, folder)
    run("javac", "-cp", f"{folder}/*", "-d", folder, HERE / "JavaRun.java")


def build_c(folder: Path, scratch: Path) -> None:
    """It links to empty libraries, named as those that Java will have loaded."""
    compiler = ("cc", "-O2", "-shared", "-fPIC")
    libraries = [scratch / "libcudnn.so.9", scratch / "libcuda.so.1"]
    for each in libraries:
        run(*compiler, f"-Wl,-soname,{each.name}", "-xc", "/dev/null", "-o", each)
    includes = [f"-I{distribution(k).locate_file(v)}" for k, v in HEADERS.items()]
    files = (f"{HERE}/java_run.c", "-Wl,--no-as-needed", *map(str, libraries))
    run(*compiler, *includes, *files, "-o", folder / "java_run.so")


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        build_java(folder, Path(scratch))
        build_c(folder, Path(scratch))


if __name__ == "__main__":
    main()
