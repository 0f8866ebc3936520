"""What only Python's loader does. tests/loading holds what all three do."""

from tests.loading.copies import Copies, placed
from tests.support import ROOT, cudnn_library_folder
from tests.support.machines import Machine
from tests.support.python import generate, run_program

PACKAGE = ROOT / "generated" / "python"
REAL = cudnn_library_folder() / "libcudnn.so.9"
NOWHERE = dict.fromkeys(["VIRTUAL_ENV", "CONDA_PREFIX", "CUDNN_LIBRARY"])
NOWHERE |= {"PATH": "/nonexistent", "HOME": "/nonexistent"}
LOAD = "import cudnn_sys; print(cudnn_sys.load(), cudnn_sys.cudnnGetVersion())"


def test_the_wheel_on_sys_path():
    assert run_program(LOAD, PACKAGE, env=NOWHERE).stdout == f"{REAL} 91900\n"


def test_a_relative_folder_outlasts_a_change_of_directory(tmp_path):
    copies = Copies(Machine(), tmp_path)
    main = copies.cudnn(tmp_path / "own", number=1)
    other = copies.cudnn(tmp_path / "other", number=2).parent
    program = f"""
        import os, cudnn_sys
        os.chdir({str(tmp_path)!r})
        cudnn_sys.load()
        os.chdir(os.sep)
        print(cudnn_sys.load(), int(cudnn_sys.cudnnCreate(None)))
    """
    env = NOWHERE | {"LD_LIBRARY_PATH": f"own:{other}"}
    assert run_program(program, PACKAGE, env=env, site=False).stdout == f"{main} 1\n"


def test_importing_loads_nothing():
    program = """
        import sys, cudnn_sys
        print("libcudnn" in open("/proc/self/maps").read(), "typing" in sys.modules)
    """
    assert run_program(program, PACKAGE, site=False).stdout == "False False\n"


def test_older_bindings_on_a_newer_library(tmp_path):
    generate(tmp_path, "--cudnn", "8.9.7.29", "--no-docs")
    message = run_program(LOAD, tmp_path, status=1).stderr
    assert f"{REAL} is cuDNN 9, but these bindings are for cuDNN 8.9.7" in message


def test_newer_bindings_on_an_older_library(tmp_path):
    generate(tmp_path, "--cudnn", "9.29.0.40", "--no-docs")
    program = """
        import inspect, cudnn_sys as cudnn
        functions = [name for name in dir(cudnn) if name in cudnn._library.signatures]
        missing = [name for name in functions if not cudnn.is_available(name)]
        function = getattr(cudnn, missing[0])
        try:
            function(*[0] * len(inspect.signature(function).parameters))
        except cudnn.MissingFunctionError as error:
            print(len(missing), missing[0] in str(error), cudnn.cudnnGetVersion())
    """
    assert run_program(program, tmp_path).stdout == "23 True 91900\n"


def test_no_early_function_loads_an_engine():
    """The profile's `not_for`. Descriptors are real, and every number is 1 or 4."""
    program = """
        import ctypes, inspect, cudnn_sys as cudnn

        descriptors = {}

        def argument(type_, parameter):
            name = type_.__name__.removeprefix("LP_")
            if name.endswith("Descriptor_t"):
                return descriptors.setdefault(name, getattr(cudnn, name)())
            if issubclass(type_, (ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p)):
                return ctypes.cast((ctypes.c_int * 64)(*[1] * 64), type_)
            is_number = issubclass(type_, ctypes._SimpleCData)
            return (4 if parameter == "nbDims" else 1) if is_number else type_()

        early = cudnn._library.facts.early_symbols
        for verb in ("Create", "Set", "Get", "VersionCheck", "Destroy"):
            for name in [e for e in early if verb in e and "Backend" not in e]:
                types = cudnn._library.signatures[name][1][1:]
                parameters = inspect.signature(getattr(cudnn, name)).parameters
                getattr(cudnn._native, name)(*map(argument, types, parameters))
                assert "engines" not in open("/proc/self/maps").read(), name
                print(name)
    """
    assert len(run_program(program, PACKAGE).stdout.split()) > 70


def test_a_convolution_without_cublaslt_is_refused(tmp_path):
    for file in REAL.parent.glob("libcudnn*"):
        placed(file, tmp_path)
    program = """
        import cudnn_sys
        from cudnn_sys import checked

        handle = checked.Handle.from_raw(cudnn_sys.cudnnHandle_t(64))  # Never used.
        x, w = checked.TensorDescriptor(), checked.FilterDescriptor()
        convolution = checked.ConvolutionDescriptor()
        checked.get_convolution_forward_workspace_size(handle, x, w, convolution, x, 0)
    """
    env = NOWHERE | {"CUDNN_LIBRARY": tmp_path}
    message = run_program(program, PACKAGE, env=env, site=False, status=1).stderr
    assert "needs libcublasLt.so.13, which cannot be loaded" in message
