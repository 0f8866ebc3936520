"""Every function of the checked layer, in each release, and the text of it."""

import ctypes
import importlib
import inspect
import sys
from functools import cache

import pytest

from cudnngen.sources import Source, load
from tests.support import CASES, PINNED, ROOT, cudnn_header, cudnn_library_folder, run
from tests.support.checked import c_function
from tests.support.python import generate, import_package, run_program

LENGTH = 3  # Of every array, and the answer to every question about a descriptor.


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    @cache
    def make(release):
        folder = tmp_path_factory.mktemp("checked-output")
        return folder, generate(folder, "--cudnn", release, "--strict").stderr

    return make


class Recorder:
    """Stands for the whole library. It answers 3, and notes what C would receive."""

    def __init__(self, raw):
        self.raw, self.received, self.functions = raw, {}, []

    def bind(self, name):
        def body(*arguments):
            self.received[name] = [self.note(each) for each in arguments]
            return 0 if self.raw._library.signatures[name][1][0] else None

        self.functions.append(c_function(self.raw, name, body))
        return self.functions[-1]

    def note(self, argument):
        if isinstance(argument, ctypes.c_void_p):
            return argument.value
        if isinstance(argument, ctypes._Pointer) and argument:
            first = argument[0]
            if isinstance(first, ctypes.c_void_p):
                argument[0] = first.value or 4096
                return first.value
            return first
        return argument


def sample(annotation, number, raw, checked):
    """A value of an annotated type, and what C should receive for it."""
    name = annotation.removesuffix(" | None").removeprefix("_raw.")
    if name.startswith("_t.Iterable"):
        return [1] * LENGTH, 1
    if name.startswith("_t.Sequence"):
        each, address = sample(name[len("_t.Sequence[") : -1], number, raw, checked)
        return [each] * LENGTH, address
    if name == "DeviceMemory" or name.startswith("cuda"):
        return 2**40 + number, 2**40 + number
    if kind := getattr(checked, name, None):
        return kind.from_raw(kind._kind(2**41 + number)), 2**41 + number
    if name == "float":
        return number + 0.5, number + 0.5
    kind = getattr(raw, name, int)
    return (
        (kind(), None) if issubclass(kind, ctypes.Structure) else (kind(number), number)
    )


def test_every_argument_reaches_its_parameter(release, generated, monkeypatch):
    folder, _ = generated(release)
    raw = import_package(folder, "cudnn_sys")
    recorder = Recorder(raw)
    raw._library.bind = recorder.bind
    checked = importlib.import_module(f"{raw.__name__}.checked")
    for name in [each for each in vars(checked) if each.startswith("_ask_")]:
        monkeypatch.setattr(
            checked, name, lambda *_, n=name: 0 if "data_type" in n else LENGTH
        )
    monkeypatch.setattr(checked, "_scale", lambda value, *_: int(value))
    api, compared = load(Source(cudnn=release), docs=False).api, 0
    flat = {
        name.replace("_", ""): f for name, f in vars(checked).items() if name.islower()
    }
    for function in api.functions:
        wrapper = flat.get(function.name[len("cudnn") :].replace("_", "").lower())
        if wrapper is None or function.name in (
            "cudnnSetCallback",
            "cudnnGetErrorString",
        ):
            continue
        given, expected = {}, {}
        for number, each in enumerate(
            inspect.signature(wrapper).parameters.values(), 10
        ):
            given[each.name], value = sample(each.annotation, number, raw, checked)
            is_scale = each.name.startswith(("alpha", "beta", "value_ptr"))
            expected[each.name.replace("_", "")] = number if is_scale else value
        if "padding_fill" in given:
            given["padding_fill"] = expected["paddingfill"] = None
        if "fold_a" in given:
            given["fold_a"] = [1] * (LENGTH - 2)
        wrapper(**given)
        names = (each.name.replace("_", "").lower() for each in function.parameters)
        received = dict(zip(names, recorder.received[function.name], strict=True))
        expected = {
            name: value for name, value in expected.items() if value is not None
        }
        assert expected.items() <= received.items(), function.name
        assert hasattr(wrapper, "__deprecated__") == (function.deprecated is not None)
        compared += 1
    assert compared >= 0.8 * len(api.functions)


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
