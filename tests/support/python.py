"""Generating Python bindings, and using them."""

import importlib.util
import sys
import textwrap

from tests.support import cudnngen, run


def generate(folder, *arguments):
    return cudnngen("python", "-o", folder, *arguments)


def import_package(folder, name):
    """Import a generated package under a name of its own, apart from other copies."""
    alias = f"{name}_{abs(hash(str(folder)))}"
    spec = importlib.util.spec_from_file_location(alias, folder / name / "__init__.py")
    module = sys.modules[alias] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def run_program(code, *folders, env=None, site=True, status=0):
    """Run code in a new process. Without `site`, no installed package is in sight."""
    path = {"PYTHONPATH": ":".join(map(str, folders))}
    command = [sys.executable, *([] if site else ["-S"]), "-c", textwrap.dedent(code)]
    return run(*command, env=path | (env or {}), status=status)
