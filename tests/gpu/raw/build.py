from pathlib import Path

from tests.gpu import programs

JAVA = True
HERE = Path(__file__).parent


def build(folder):
    programs.add_rust(folder, raw_operations=(HERE / "operations.rs").read_text())
    programs.add_java(folder, HERE / "Operations.java")
