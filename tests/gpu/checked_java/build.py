from pathlib import Path

from tests.gpu import programs
from tests.support import ROOT, java

JAVA = True
HERE = Path(__file__).parent


def build(folder):
    examples = sorted(ROOT.glob("examples/java/*.java"))
    checks = (*sorted(HERE.glob("*.java")), java.PROGRAMS / "Check.java")
    programs.add_java(folder, *checks, *examples)
