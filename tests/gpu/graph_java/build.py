from pathlib import Path

from tests.gpu import programs
from tests.support import java
from tests.support.graphs import DEVICE, plan_environment

JAVA = True
HERE = Path(__file__).parent


def build(folder):
    checks = (*sorted(HERE.glob("*.java")), java.PROGRAMS / "Check.java")
    programs.add_java(folder, *checks)
    saving = java.Program("SavePlan", (folder / "java", *programs.jars()))
    saving.run(DEVICE, folder / "attention.json", env=plan_environment())
