from pathlib import Path

from tests.gpu import programs
from tests.support import java

JAVA = True
HERE = Path(__file__).parent


def build(folder):
    checks = (*sorted(HERE.glob("*.java")), java.PROGRAMS / "Check.java")
    programs.add_java(folder, *checks)
