"""Every function of the checked layer, in each release, and the text of it."""

import importlib
import inspect
import sys
from functools import cache

import pytest

from cudnngen import roles
from tests.support import CASES, PINNED, ROOT, cudnn_header, cudnn_library_folder, run
from tests.support.python import generate, import_package, run_program
from tests.support.spy import spy_for


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    @cache
    def make(release):
        folder = tmp_path_factory.mktemp("checked-output")
        return folder, generate(folder, "--cudnn", release, "--strict").stderr

    return make


def spelled(spy, sample):
    argument, value = sample
    match argument.role:
        case roles.Object(handle=handle) | roles.Objects(handle=handle):
            kind = spy.roles.handles[handle].name.pascal
            wrap = f"checked.{kind}.from_raw(raw.{handle}({{}}))".format
            if isinstance(value, list):
                return f"[{', '.join(map(wrap, value))}]"
            return wrap(value)
        case roles.InRecord(type=kind):
            return f"raw.{kind.name}()"
    return repr(value)


def test_every_argument_reaches_its_parameter(release, generated, tmp_path):
    spy = spy_for(release)
    lines = ["import cudnn_sys as raw", "from cudnn_sys import checked"]
    for call in spy.calls:
        given = (
            f"{e.argument.name.snake}={spelled(spy, e)}" for e in spy.samples(call)
        )
        lines.append(f"found = checked.{call.name.snake}({', '.join(given)})")
        for each in call.outputs:
            if isinstance(each.role, roles.Out):
                field = f".{each.name.snake}" * (len(call.outputs) > 1)
                answer = spy.answer(call, each)
                lines.append(f"assert found{field} == {answer}, '{call.name.snake}'")
    environment = spy.build(tmp_path)
    (tmp_path / "calls.py").write_text("\n".join(lines))
    run_program("import calls", tmp_path, generated(release)[0], env=environment)
    spy.check(environment)


def test_the_functions_are_those_that_the_spy_sees(release, generated):
    raw = import_package(generated(release)[0], "cudnn_sys")
    checked = importlib.import_module(f"{raw.__name__}.checked")
    deprecated = {
        name: hasattr(each, "__deprecated__")
        for name, each in inspect.getmembers(checked, inspect.isfunction)
        if not name.startswith("_")
    }
    assert deprecated == {
        each.name.snake: each.function.deprecated is not None
        for each in spy_for(release).calls
    }


def test_output_passes_black_and_ruff(release, generated):
    layer = generated(release)[0] / "cudnn_sys" / "checked"
    run(sys.executable, "-m", "black", "--check", "--diff", "--fast", layer)
    rules = ("--select", "E,F,W,I,B,UP,SIM,C4,RET", "--ignore", "E501")
    rules += ("--target-version", "py310")
    run(sys.executable, "-m", "ruff", "check", "--no-cache", *rules, layer)


def test_raw_only_functions_are_notes_and_in_the_docs(generated):
    folder, printed = generated(PINNED)
    assert printed.count("raw-only") == 1
    assert "note: 6 functions are raw-only" in printed
    text = (folder / "cudnn_sys" / "checked" / "__init__.py").read_text()
    assert "- `cudnnBackendInitialize`: it builds" in text


def test_a_header_without_a_profile_gets_no_checked_layer(tmp_path):
    generate(tmp_path, "--header", CASES / "functions.h")
    assert [each.name for each in tmp_path.glob("*_sys/*") if each.is_dir()] == []


def test_mypy_accepts_the_examples_and_catches_misuse(generated, tmp_path):
    (tmp_path / "misuse.py").write_text(
        "from cudnn_sys import checked\n"
        "checked.get_tensor_size_in_bytes(checked.LrnDescriptor())\n"
        "size: str = checked.get_tensor_size_in_bytes(checked.TensorDescriptor())\n"
        "checked.set_tensor(checked.Handle(), checked.TensorDescriptor(), b'', 0)\n"
        "checked.create_filter_descriptor()\n"
    )
    examples = sorted((ROOT / "examples" / "python").glob("*.py"))
    options = ("--strict", "--ignore-missing-imports", "--enable-error-code=deprecated")
    found = run(
        *(sys.executable, "-m", "mypy", *options, "misuse.py", *examples),
        cwd=tmp_path,
        env={"MYPYPATH": generated(PINNED)[0]},
        status=1,
    )
    errors = [line for line in found.stdout.splitlines() if ": error: " in line]
    ours = [line.split()[-1] for line in errors if line.startswith("misuse.py")]
    assert ours == ["[arg-type]", "[assignment]", "[arg-type]", "[deprecated]"]
    others = [line for line in errors if not line.startswith("misuse.py")]
    assert [line for line in others if not line.endswith("[deprecated]")] == []


def test_part_of_the_library_under_another_name(tmp_path):
    header = cudnn_header().with_name("cudnn_graph.h")
    generate(tmp_path, "--header", header, "--name", "graph", "--no-docs")
    program = """
        from graph_sys import checked
        print(checked.get_version(), checked.CudnnError.__name__)
        assert "set_tensor" not in dir(checked)
    """
    assert (
        run_program(
            program, tmp_path, env={"GRAPH_LIBRARY": cudnn_library_folder()}
        ).stdout
        == "91900 CudnnError\n"
    )


def test_the_example_in_the_docs(generated):
    page = (ROOT / "docs" / "checked.md").read_text()
    program = page.split("```python\n")[1].split("```")[0]
    lines = [line for line in program.splitlines() if "print(" in line]
    printed = run_program(program, generated(PINNED)[0]).stdout.splitlines()
    assert printed == [line.partition("# ")[2] for line in lines]
