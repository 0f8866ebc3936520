"""The search of docs/loading.md, and each of its errors, with mock libraries."""

import pytest

from tests.loading.copies import PARTS, SUBLIBRARIES

pytestmark = pytest.mark.any_processor

# By system: a variable, its value, and the folder that the library is then found in.
EVERYWHERE = [
    ("CUDNN_LIBRARY", "", ""),
    ("CUDNN_LIBRARY", "", "lib64"),
    ("CONDA_PREFIX", "", "lib"),
    ("CUDNN_PATH", "", "lib"),
    ("CUDA_PATH", "", "lib64"),
    ("CUDA_HOME", "", "bin"),
]
LINUX_WHEEL = "lib/python3.12/site-packages/nvidia/cudnn/lib"
LINUX = [
    ("VIRTUAL_ENV", "", LINUX_WHEEL),
    ("CONDA_PREFIX", "", LINUX_WHEEL),
    ("PATH", "bin", LINUX_WHEEL),
    ("PATH", "bin", "local/lib/python3.12/dist-packages/nvidia/cu13/lib"),
    ("HOME", "", f".local/{LINUX_WHEEL}"),
    ("LD_LIBRARY_PATH", "", ""),
]
WINDOWS_WHEEL = "Lib/site-packages/nvidia/cudnn/bin"
WINDOWS = [
    ("VIRTUAL_ENV", "", WINDOWS_WHEEL),
    ("VIRTUAL_ENV", "", "Lib/site-packages/nvidia/cu13/bin/x86_64"),
    ("PATH", "bin", WINDOWS_WHEEL),
    ("CONDA_PREFIX", "", "Library/bin"),
    ("PATH", "", ""),
    ("PATH", "bin", "bin/12.9"),  # NVIDIA's installer.
    ("CUDNN_PATH", "", "bin/13.1/x64"),
]
OURS = "but these bindings are for cuDNN 9.19.0"


def wheel(machine):
    return WINDOWS_WHEEL if machine.is_windows else LINUX_WHEEL


def test_each_place(probe, machine, copies, tmp_path):
    places = EVERYWHERE + (WINDOWS if machine.is_windows else LINUX)
    for index, (variable, value, folder) in enumerate(places):
        root = tmp_path / f"café au lait {index}"
        main = copies.cudnn(root / folder)
        (root / "bin").mkdir(exist_ok=True)
        (root / "bin" / "python3").touch()
        answers = probe("load", "version", "create", **{variable: root / value})
        assert answers == [machine.text(main), "91000", "1"], (variable, folder)


def test_order_of_places(probe, machine, copies, tmp_path):
    places = {
        "CUDNN_LIBRARY": ("chosen", "chosen"),
        "VIRTUAL_ENV": ("venv", f"venv/{wheel(machine)}"),
        "CONDA_PREFIX": ("conda", "conda/lib"),
        machine.loader_path: ("system", "system"),
        "CUDNN_PATH": ("toolkit", "toolkit/lib"),
    }
    variables = {name: tmp_path / value for name, (value, _) in places.items()}
    files = {name: copies.cudnn(tmp_path / at) for name, (_, at) in places.items()}
    held = copies.cudnn(tmp_path / "process")
    assert probe(("open", held), "load", **variables)[1] == machine.text(held)
    for name, file in files.items():
        assert probe("load", **variables) == [machine.text(file)]
        variables[name] = ""


def test_which_folders_on_path_hold_a_python(probe, machine, copies, tmp_path):
    main, folder = copies.cudnn(tmp_path / wheel(machine)), tmp_path / "bin"
    (folder / "python-scripts").mkdir(parents=True)
    (folder / "pip").touch()
    assert "was not found" in probe("load", PATH=folder)[0]
    (folder / "python3.12").touch()
    for spelling in (folder, f"{machine.text(folder)}/"):
        assert probe("load", PATH=spelling) == [machine.text(main)]


@pytest.mark.linux
@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "PATH"])
def test_order_inside_one_python(probe, copies, tmp_path, variable):
    sites = [
        "local/lib/python3.12/dist-packages",
        "lib/python3/site-packages",
        "lib/python3/dist-packages",
        "lib/python3.12/site-packages",
        "lib64/python3.11/site-packages",
    ]
    files = [copies.cudnn(tmp_path / each / "nvidia/cudnn/lib") for each in sites]
    copies.library(tmp_path / "bin" / "python")
    value = tmp_path / "bin" if variable == "PATH" else tmp_path
    for file in files:
        assert probe("load", **{variable: value}) == [str(file)]
        file.unlink()


@pytest.mark.windows
def test_the_installers_newest_cuda(probe, machine, copies, tmp_path):
    files = [copies.cudnn(tmp_path / each) for each in ("12.9", "12.10", "9.2")]
    assert probe("load", PATH=tmp_path) == [machine.text(files[1])]


def test_not_found_lists_the_places(probe, machine, tmp_path):
    site = (tmp_path / wheel(machine)).parents[2]
    site.mkdir(parents=True)
    roots = {"CONDA_PREFIX": tmp_path / "conda", "CUDA_HOME": tmp_path / "cuda"}
    (message,) = probe("load", VIRTUAL_ENV=tmp_path, **roots)
    assert message.startswith(f"refused: cuDNN ({machine.file('cudnn', 9)}) was not")
    folders = (site / "nvidia", tmp_path / "conda/lib", tmp_path / "cuda/lib64")
    for place in ("the process", *folders, "the system's loader", "CUDNN_LIBRARY"):
        assert machine.text(place) in message


def test_the_variable_ends_the_search_until_the_next_call(
    probe, machine, copies, tmp_path
):
    copies.cudnn(tmp_path / wheel(machine), version=90100)
    chosen, later = tmp_path / "chosen", copies.cudnn(tmp_path / "later").parent
    steps = ["load", ("available", "cudnnCreate"), "create", ("move", later, chosen)]
    load, available, call, _, version = probe(
        *steps, "version", VIRTUAL_ENV=tmp_path, CUDNN_LIBRARY=chosen
    )
    assert f"CUDNN_LIBRARY={machine.text(chosen)} |" in load
    assert "was not found" in call
    assert (available, version) == ("false", "91000")


@pytest.mark.parametrize("major", [8, 10])
def test_another_major_version_by_name(probe, machine, copies, tmp_path, major):
    other = copies.cudnn(tmp_path, 8907, major, parts=())
    for variable in ("CUDNN_LIBRARY", machine.loader_path):
        (message,) = probe("load", **{variable: tmp_path})
        assert f"{machine.text(other)} is cuDNN {major}, {OURS}" in message


@pytest.mark.linux
def test_another_major_version_behind_a_link_is_not_opened(probe, copies, tmp_path):
    fatal = "void abort(void); __attribute__((constructor)) void die(void) { abort(); }"
    link = tmp_path / "libcudnn.so.9"
    link.symlink_to(copies.library(tmp_path / "libcudnn.so.8.9.7", fatal))
    for chosen in (link, tmp_path):
        assert f"is cuDNN 8.9.7, {OURS}" in probe("load", CUDNN_LIBRARY=chosen)[0]


@pytest.mark.parametrize(("number", "version"), [(8907, "8.9.7"), (101203, "10.12.3")])
def test_another_major_version_by_its_word(probe, copies, tmp_path, number, version):
    (message,) = probe("load", CUDNN_LIBRARY=copies.cudnn(tmp_path, number))
    assert f"is cuDNN {version}, {OURS}" in message


@pytest.mark.parametrize(("major", "parts"), [(8, ()), (9, PARTS)])
def test_the_search_goes_on_past_another_major_version(
    probe, machine, copies, tmp_path, major, parts
):
    copies.cudnn(tmp_path / "a" / wheel(machine), 8907, major, parts)
    copies.cudnn(tmp_path / "system", 8907, major, parts)
    main = copies.cudnn(tmp_path / "b" / "lib")
    variables = {"CONDA_PREFIX": tmp_path / "a", "CUDA_HOME": tmp_path / "b"}
    variables[machine.loader_path] = tmp_path / "system"
    assert probe("load", **variables) == [machine.text(main)]


@pytest.mark.linux
def test_a_refused_copy_leaves_no_part_behind(probe, copies, tmp_path):
    """The system's loader opens this copy's part, because its main file links to it."""
    other = copies.cudnn(tmp_path / "system")
    part = other.with_name("libcudnn_ops.so.9")
    source = "long cudnnGetVersion(void) { return 8907; }"
    copies.library(other, source, ("-Wl,--no-as-needed", part))
    main = copies.cudnn(tmp_path / "cuda" / "lib")
    variables = {"LD_LIBRARY_PATH": other.parent, "CUDA_HOME": tmp_path / "cuda"}
    assert probe("load", **variables) == [str(main)]


@pytest.mark.linux
def test_the_parent_of_a_link_is_that_of_its_target(probe, copies, tmp_path):
    copies.cudnn(tmp_path / "lib", version=90100)
    copies.cudnn(tmp_path / "real" / "lib")
    (tmp_path / "link").symlink_to(tmp_path / "real" / "lib")
    for chosen in ("link/../lib", "link/../lib/libcudnn.so.9"):
        answers = probe("version", "create", CUDNN_LIBRARY=tmp_path / chosen)
        assert answers == ["91000", "1"]


def test_a_file_that_is_no_library(probe, machine, tmp_path):
    file = tmp_path / machine.file("cudnn", 9)
    file.write_text("half a download")
    (message,) = probe("load", CUDNN_LIBRARY=tmp_path)
    assert f"{machine.text(file)} cannot be loaded" in message


def test_a_missing_function_fails_at_that_call_only(probe, machine, copies, tmp_path):
    main, name = copies.cudnn(tmp_path), "cudnnGetMaxDeviceVersion"
    steps = [("available", name), ("available", "cudnnCreate"), "lacking", "version"]
    lacked, had, call, version = probe(*steps, CUDNN_LIBRARY=main)
    assert (lacked, had, version) == ("false", "true", "91000")
    assert call.startswith("refused:")
    assert f"{machine.text(main)} has no" in call
    assert name in call


def test_a_name_that_is_not_bound(language, probe, copies, tmp_path):
    """The library exports the first. Rust answers only for the names that it binds."""
    names = ("cudnnOfALaterRelease", "cudnnStatus_t", "CUDNN_DATA_HALF")
    steps = [("available", name) for name in names]
    answers = probe(*steps, CUDNN_LIBRARY=copies.cudnn(tmp_path))
    assert answers == ["false" if language == "rust" else "true", "false", "true"]


def test_a_name_that_means_something_to_ctypes(language, probe, copies, tmp_path):
    steps = [("available", name) for name in ("_handle", "__class__", "__exported__")]
    answers = probe(*steps, CUDNN_LIBRARY=copies.cudnn(tmp_path))
    assert answers == ["false", "false", "false" if language == "rust" else "true"]


def test_a_tracer_is_asked_for_what_the_library_has(probe, machine, copies, tmp_path):
    source = "long long cudnnGetVersion() { return 5; } void cudnnDestroy() {}"
    tracer = copies.library(tmp_path / machine.file("cudnn_trace"), source)
    steps = [("open", tracer), "version", ("available", "cudnnDestroy")]
    assert probe(*steps, CUDNN_LIBRARY=copies.cudnn(tmp_path))[1:] == ["5", "false"]


def test_sublibraries_from_the_system(probe, machine, copies, tmp_path):
    main = copies.cudnn(tmp_path / "main", parts=())
    rest = {machine.loader_path: copies.cudnn(tmp_path / "rest").parent}
    assert probe("load", CUDNN_LIBRARY=main, **rest) == [machine.text(main)]


def test_no_sublibrary_is_taken_from_another_copy(probe, machine, copies, tmp_path):
    main = copies.cudnn(tmp_path / "main", parts=SUBLIBRARIES[:-1])
    rest = {machine.loader_path: copies.cudnn(tmp_path / "rest").parent}
    (message,) = probe("load", CUDNN_LIBRARY=main, **rest)
    assert f"{machine.text(main)} needs {machine.file('cudnn_adv', 9)}" in message


def test_no_engine_is_taken_from_another_copy(probe, machine, copies, tmp_path):
    main = copies.cudnn(tmp_path / "main", number=1)
    rest = {machine.loader_path: copies.cudnn(tmp_path / "rest", number=2).parent}
    assert probe("create", CUDNN_LIBRARY=main, **rest) == ["1"]


@pytest.mark.parametrize(
    ("part", "before"),
    [("cudnn_ops", []), ("cudnn_heuristic", []), ("cudnn_heuristic", ["load"])],
)
def test_a_mix_in_the_process_names_both(
    probe, machine, copies, tmp_path, part, before
):
    main = copies.cudnn(tmp_path / "main")
    other = copies.cudnn(tmp_path / "rest", number=2).with_name(machine.file(part, 9))
    message = probe(*before, ("open", other), "create", CUDNN_LIBRARY=main)[-1]
    assert f"{machine.text(main)} cannot be used" in message
    assert f"already holds {machine.text(other)}" in message


def test_its_own_part_in_the_process_is_no_mix(probe, machine, copies, tmp_path):
    main = copies.cudnn(tmp_path)
    own = main.with_name(machine.file("cudnn_heuristic", 9))
    assert probe(("open", own), "create", CUDNN_LIBRARY=main) == ["done", "1"]


def test_a_broken_engine_is_named(probe, machine, copies, tmp_path):
    main, name = copies.cudnn(tmp_path), machine.file("cudnn_heuristic", 9)
    main.with_name(name).write_text("half a download")
    version, message = probe("version", "create", CUDNN_LIBRARY=main)
    assert version == "91000"
    assert f"needs {name}, which cannot be loaded" in message


def test_where_cublaslt_is_found(probe, machine, copies, tmp_path):
    inner = "bin" if machine.is_windows else "lib"
    new = "cu77/bin/x86_64" if machine.is_windows else "cu77/lib"
    toolkit = "cuda/bin/x64" if machine.is_windows else "cuda/lib64"
    for index, folder in enumerate([new, f"cublas/{inner}", toolkit, "system"]):
        root = tmp_path / str(index)
        variables = {"CUDA_PATH": root / "cuda", machine.loader_path: root / "system"}
        main = copies.cudnn(root / "cudnn" / inner)
        copies.library(root / folder / machine.file("cublasLt", 77))
        assert probe("heuristics", CUDNN_LIBRARY=main, **variables) == ["made"], folder


def test_cublaslt_of_another_cuda_will_not_do(probe, machine, copies, tmp_path):
    copies.library(tmp_path / machine.file("cublasLt", 76))
    steps, name = ["pointwise", "heuristics"], machine.file("cublasLt", 77)
    made, message = probe(*steps, CUDNN_LIBRARY=copies.cudnn(tmp_path))
    assert made == "made"
    assert f"needs {name}, which cannot be loaded" in message


@pytest.mark.windows
def test_nvrtc_is_opened_for_the_raw_layer(probe, copies, tmp_path):
    main = copies.cudnn(tmp_path / "cudnn" / "bin")
    assert probe("finalize", CUDNN_LIBRARY=main) == ["0"]
    copies.library(tmp_path / "cu77/bin/x86_64/nvrtc64_770_0.dll")
    assert probe("finalize", CUDNN_LIBRARY=main) == ["1"]
