"""The `link` feature's variables, and crates that use another's types."""

import pytest

from tests.support import (
    build_library,
    cudnn_header,
    cudnn_library_folder,
    require,
    run,
)
from tests.support.rust import (
    build_program,
    cargo,
    generate_crate,
    lint,
    write_program,
)

MAIN = """fn main() {
    tiny_sys::load().unwrap();
    println!("{} {}", unsafe { tiny_sys::answer() }, tiny_sys::is_available("answer"));
}"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    (folder / "tiny.h").write_text("int answer(void);\n")
    crate = generate_crate(folder / "tiny-sys", "--header", folder / "tiny.h")
    return write_program(folder / "program", MAIN, crate, features=["link"])


def c_source(folder, text):
    folder.mkdir(exist_ok=True)
    (folder / "source.c").write_text(text)
    return folder / "source.c"


def archive(folder, name, text):
    require("cc", "ar")
    run("cc", "-c", "-fPIC", c_source(folder, text), "-o", folder / "source.o")
    run("ar", "rc", folder / f"lib{name}.a", folder / "source.o")


@pytest.mark.parametrize(
    ("variable", "value", "answer"),
    [
        ("TINY_LIB_DIR", "lib", 1),
        ("TINY_INCLUDE_DIR", "include", 2),
        ("TINY_PATH", "", 3),
        ("CUDA_PATH", "", 4),
        ("CUDA_HOME", "", 5),
    ],
)
def test_each_variable(project, tmp_path, variable, value, answer):
    folder = tmp_path / "lib"
    (tmp_path / "include").mkdir()
    source = c_source(folder, f"int answer(void) {{ return {answer}; }}")
    library = build_library(folder, "tiny", source, flags=["-Wl,-soname,libtiny.so.3"])
    library.rename(folder / "libtiny.so.3")
    result = cargo("run", cwd=project, env={variable: tmp_path / value})
    assert result.stdout == f"{answer} true\n"


def test_static_archives(project, tmp_path):
    archive(tmp_path, "tiny_static", "int half(); int answer() { return 2 * half(); }")
    archive(tmp_path, "half", "int half() { return 21; }")
    variables = {"TINY_LIB_DIR": tmp_path, "TINY_STATIC": "1", "TINY_LIBS": "tiny:half"}
    assert cargo("run", cwd=project, env=variables).stdout == "42 true\n"


def test_a_named_folder_without_the_library_is_an_error(project, tmp_path):
    result = cargo("build", cwd=project, env={"TINY_LIB_DIR": tmp_path}, status=101)
    assert f"tiny was not found in {tmp_path}" in result.stderr


def test_another_major_version_is_not_linked(cudnn_crate, tmp_path):
    (tmp_path / "libcudnn.so.8").touch()
    (tmp_path / "libcudnn.so").symlink_to("libcudnn.so.8")
    arguments = ["build", "--features", "link"]
    env = {"CUDNN_LIB_DIR": tmp_path}
    errors = cargo(*arguments, cwd=cudnn_crate, env=env, status=101).stderr
    assert "is cuDNN 8, but these bindings are for cuDNN 9.19.0" in errors


def test_a_descriptor_passes_between_two_crates(tmp_path):
    """The user's library is linked to a cuDNN that only the wheel has."""
    header = tmp_path / "extra.h"
    header.write_text(
        "#include <cudnn.h>\n"
        "cudnnStatus_t extra_fill(cudnnTensorDescriptor_t, cudnnDataType_t);\n"
    )
    source = c_source(
        tmp_path,
        "int cudnnSetTensor4dDescriptor(void *, int, int, int, int, int, int);"
        "int extra_fill(void *tensor, int type) {"
        "    return cudnnSetTensor4dDescriptor(tensor, 0, type, 2, 3, 4, 5); }",
    )
    flags = [f"-L{cudnn_library_folder()}", "-l:libcudnn.so.9"]
    library = build_library(tmp_path, "extra", source, flags=flags)
    cudnn = generate_crate(tmp_path / 'the "café" crate', "--header", cudnn_header())
    arguments = ["--header", header, "-I", cudnn_header().parent, "--uses", cudnn]
    extra = generate_crate(tmp_path / "extra-sys", *arguments)
    lint(extra)
    cargo("fmt", "--check", cwd=extra)
    main = """fn main() {
        extra_sys::load().unwrap();
        let (mut tensor, mut bytes) = (std::ptr::null_mut(), 0);
        let statuses = unsafe {[
            cudnn_sys::cudnnCreateTensorDescriptor(&mut tensor),
            extra_sys::extra_fill(tensor, extra_sys::CUDNN_DATA_DOUBLE),
            cudnn_sys::cudnnGetTensorSizeInBytes(tensor, &mut bytes),
        ]};
        assert_eq!(statuses, [cudnn_sys::CUDNN_STATUS_SUCCESS; 3]);
        println!("{bytes}");
    }"""
    program = build_program(tmp_path / "program", main, cudnn, extra)
    assert run(program, env={"EXTRA_LIBRARY": library}).stdout == "960\n"
