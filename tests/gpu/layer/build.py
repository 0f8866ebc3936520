"""The example that uses five libraries, in each language."""

import shutil

from tests.gpu import programs

JAVA = True
NEEDS = ["numpy"]


def build(folder):
    examples = programs.examples()
    shutil.copy(examples / "python" / "layer.py", folder)
    for package in examples.glob("generated/*/python/*_sys"):
        shutil.copytree(package, folder / package.name, dirs_exist_ok=True)
    programs.add_rust(folder, "layer")
    programs.add_java(folder)
