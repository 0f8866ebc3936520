"""The committed bindings, built by each ecosystem's tool and run on the host."""

import ctypes
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.gpu.cutlass import example_output, functor_reference
from tests.support import ROOT, java, python, run, rust

EXAMPLES = ROOT / "examples" / "cutlass"
NO_NVCC = "error: cutlass_device_allocate: this library was built without nvcc"


def copy_of(target, folder):
    built = shutil.ignore_patterns("build", "target", "*.egg-info")
    source = ROOT / "generated" / "cutlass" / target
    return Path(shutil.copytree(source, folder / target, ignore=built))


@pytest.fixture(scope="module")
def site(tmp_path_factory, host_only):
    folder = tmp_path_factory.mktemp("cutlass")
    install = (sys.executable, "-m", "pip", "install", "--target", folder / "site")
    run(*install, copy_of("python", folder), env=host_only)
    return folder / "site"


@pytest.fixture(scope="module")
def cutlass(site):
    return python.import_package(site, "cutlass_sys")


def assert_ran_on_the_host(result):
    assert result.stdout == example_output.ON_HOST
    assert result.stderr.startswith(NO_NVCC)


def test_host_functors_match_numpy(cutlass):
    random, n = np.random.default_rng(5), 257
    for case in functor_reference.cases(cutlass, "host"):
        name, operands = f"{case.name}_host", case.operands(random, n)
        *types, out_type, _ = functor_reference.parameter_types(cutlass, name)
        arguments = [
            case.argument(ctype, operand) if scalar else operand.ctypes.data_as(ctype)
            for scalar, ctype, operand in zip(
                case.scalars, types, operands, strict=True
            )
        ]
        out = np.full(max(map(len, operands)) + 8, 99, operands[0].dtype)
        assert getattr(cutlass, name)(*arguments, out.ctypes.data_as(out_type), n) == 0
        case.check(operands, out[:-8])
        assert set(out[-8:]) == {99}


def test_bad_pointers_give_a_status_and_a_message(cutlass):
    values = (ctypes.c_float * 2)()
    odd = ctypes.cast(ctypes.addressof(values) + 1, ctypes.POINTER(ctypes.c_float))
    status = cutlass.cutlass_plus_f32_host(values, odd, values, 1)
    assert status == cutlass.cutlass_Status_kErrorMisalignedOperand
    status = cutlass.cutlass_plus_f32_host(values, values, None, 1)
    assert status == cutlass.cutlass_Status_kErrorInvalidProblem
    assert cutlass.cutlass_last_error() == b"cutlass_plus_f32_host: out is null"
    assert cutlass.cutlass_plus_f32_host(None, None, None, 0) == 0


def test_pip(site):
    environment = {"PYTHONPATH": site}
    example = EXAMPLES / "gemm.py"
    assert_ran_on_the_host(run(sys.executable, example, env=environment, status=1))


@pytest.mark.parametrize("features", [(), ("link",)], ids=["loaded", "linked"])
def test_cargo(features, tmp_path, host_only):
    crate, example = copy_of("rust", tmp_path), EXAMPLES / "gemm.rs"
    program = rust.build_program(
        tmp_path / "program", example, crate, features=features, env=host_only
    )
    assert_ran_on_the_host(run(program, status=1))
    rust.lint(crate, *(f"--features={each}" for each in features), env=host_only)


def test_maven(tmp_path, host_only):
    jars = java.package(copy_of("java", tmp_path), env=host_only)
    sources = EXAMPLES / "Gemm.java", Path(__file__).with_name("Defaults.java")
    example = java.compile_program(tmp_path / "classes", jars, *sources)
    options = [f"-Dorg.bytedeco.javacpp.cachedir={tmp_path / 'cache'}"]
    assert_ran_on_the_host(example.run(options=options, status=1))
    printed = java.Program("Defaults", example.classpath).run(options=options).stdout
    assert printed == "unknown 1 true 1 0\n5.0 -3.0\n"


def test_an_uninstalled_package_says_how_to_build_it():
    package = python.import_package(ROOT / "generated/cutlass/python", "cutlass_sys")
    with pytest.raises(package.LibraryError, match="pip install"):
        package.cutlass_last_error()


def build(folder, env, status=0):
    script = ROOT / "generated/cutlass/python/shim/build.py"
    library = folder / "libcutlass_shim.so"
    return run(sys.executable, "-B", script, library, folder, env=env, status=status)


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("CUTLASS_NVCC", "absent-nvcc", "which is not a program"),
        ("CUTLASS_NVCC_ARCHS", "hopper", "write it as 80,90"),
        ("CUTLASS_KERNELS", "gem_f32", "which is none of"),
        ("CUTLASS_PATH", "absent", "which is no CUTLASS checkout"),
        ("CXX", "absent-g++", "is not installed"),
    ],
)
def test_a_bad_setting_is_named(variable, value, message, tmp_path, host_only):
    error = build(tmp_path, host_only | {variable: value}, status=1).stderr
    assert message in error
    assert "Traceback" not in error


def test_nvcc_builds_the_chosen_kernels(tmp_path, host_only):
    chosen = {
        "CUTLASS_NVCC": None,
        "CUTLASS_NVCC_ARCHS": "8.0",
        "CUTLASS_KERNELS": "plus_f16x8,gemm_f16,gemm_f16_sm90",
    }
    log = build(tmp_path, host_only | chosen).stderr
    assert "compiling gemms/gemm_f16.cu" in log
    assert "sm90" not in log
    program = """
        import ctypes, cutlass_sys as c

        def show(status):
            print(status.name.partition("kError")[2], c.cutlass_last_error().decode())

        one, zero = ctypes.c_float(1), ctypes.c_float(0)
        size = c.cutlass_gemm_GemmCoord(8, 8, 8)
        given = (256, 512, None, 768, ctypes.addressof(one), ctypes.addressof(zero))
        operands = c.cutlass_library_GemmArguments(*given)
        for lda in (12, 8):
            configuration = c.cutlass_library_GemmConfiguration(size, lda, 8, 8, 8)
            show(c.cutlass_gemm_f16_can_implement(configuration, operands))
        show(c.cutlass_gemm_f16_sm90_run(configuration, operands, None, 0, None))
        show(c.cutlass_plus_f16x8_device(256, 258, 256, 1, None))
        show(c.cutlass_plus_f32_device(256, 256, 256, 1, None))
    """
    hidden = {"CUTLASS_LIBRARY": tmp_path, "CUDA_VISIBLE_DEVICES": ""}
    package = ROOT / "generated/cutlass/python"
    lines = python.run_program(program, package, env=hidden).stdout.splitlines()
    stride, no_gpu, hopper, pointer, left_out = lines
    assert stride.startswith("MisalignedOperand")
    assert stride.endswith("lda is 12, which is not a multiple of 8")
    assert "no NVIDIA GPU driver" in no_gpu or "cudaErrorNoDevice" in no_gpu
    assert hopper.startswith("ArchMismatch")
    assert "it needs sm_90, and the build was for sm_80" in hopper
    assert "rhs is at 0x102" in pointer
    assert "CUTLASS_KERNELS left this kernel out" in left_out
