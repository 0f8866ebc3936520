"""What the scan finds besides plain names. A reported line ends with its verdict."""

import pytest

from cudnngen.diff import load_side, report_on
from tests.diff.support import cli, headers, report, verdicts, write

CONDITIONS = {
    "src/config.h": """
#ifndef CONFIG_H
#define CONFIG_H
#ifdef WITH_CUDNN
#include <cudnn.h>
#define OLD_RNN (CUDNN_MAJOR < 9)
#define CUDNN_AT_LEAST(major) (CUDNN_MAJOR >= (major))
#else
#define CUDNN_VERSION 0
#define OLD_RNN 1
#endif
#ifndef WITH_RNN
#define WITH_RNN 0
#endif
#if defined(WANT_NEW) && CUDNN_MAJOR > 7
#define NEW_RNN
#endif
#if CUDNN_VERSION >= SOME_MINIMUM
#define RECENT 1
#endif
#endif
""",
    "src/a.c": """
#include "config.h"
#if CUDNN_VERSION >= 7000
cudnnSaveAlgorithm(); // =breaking
#endif
#if OLD_RNN
cudnnSaveAlgorithm(); // =guarded
#elif CUDNN_VERSION / 1000 == 9 // =warning
#endif
#if WITH_RNN
cudnnSaveAlgorithm(); // =breaking
#endif
#ifndef NEW_RNN
cudnnSaveAlgorithm(); // =breaking
#endif
#if CUDNN_MAJOR < 9 || defined(FORCE_OLD)
cudnnSaveAlgorithm(); // =breaking
#endif
#if CUDNN_MAJOR < SOME_LIMIT
cudnnSaveAlgorithm(); // =warning
#  if CUDNN_MAJOR < 9
cudnnSaveAlgorithm(); // =guarded
#  endif
#else
cudnnSaveAlgorithm(); // =warning
#endif
#ifdef RECENT
cudnnSaveAlgorithm(); // =warning
#endif
#if THEIR_CUDNN_VERSION_IS(8, 0)
cudnnSaveAlgorithm(); // =warning
#endif
#if CUDNN_MAJOR / 0 || (CUDNN_MAJOR <
cudnnSaveAlgorithm(); // =warning
#endif
#if CUDNN_MAJOR == 8
#else
cudnnGetConvolutionForwardAlgorithm(); // =breaking
#endif
#endif
#else
cudnnSaveAlgorithm(); // =breaking
""",
    # It includes nothing, so only a call can be of the project's macro.
    "src/b.c": """
#if CUDNN_AT_LEAST(7)
cudnnSaveAlgorithm(); // =breaking
#endif
#if OLD_RNN
cudnnSaveAlgorithm(); // =breaking
#endif
""",
    "src/refuses.c": '#include "config.h"\n#if !OLD_RNN\n#error // =breaking\n#endif',
    "other/c.h": """
#include "c.h"
#if OLD_RNN
cudnnSaveAlgorithm(); // =guarded
#endif
""",
}

DEFINITIONS = {
    "stub.h": """
typedef void *cudnnPersistentRNNPlan_t;
typedef enum {} cudnnRNNPaddingMode_t;
enum { CUDNN_SM_50, CUDNN_SM_52 = 520 };
#define CUDNN_SM_53 530
cudnnStatus_t cudnnSetPersistentRNNPlan(cudnnPersistentRNNPlan_t plan) { return 0; }
static cudnnStatus_t
cudnnSaveAlgorithm(...)
{ return 0; }
""",
    "either.cpp": """
#ifdef NO_CUDA
#include "stub.h"
#else
#include <cudnn.h>
#endif
typedef cudnnPersistentRNNPlan_t Plan; // =breaking
int cudnnSaveAlgorithm(void); // =breaking
int a() { return cudnnSaveAlgorithm(); } // =breaking
void b() { if (cudnnSaveAlgorithm()) { } } // =breaking
int c[] = { CUDNN_SM_50, 2 * CUDNN_SM_50 }; // =breaking
inline int cudnnRestoreAlgorithm(Ours &o) {
    return ::cudnnRestoreAlgorithm(o.h); // =breaking
}
static Check checked(ready && cudnnSaveAlgorithm()); // =breaking
enum Mode mode(int a, cudnnAlgorithm_t b); // =breaking
typedef int cudnnRNNPaddingMode_t;
cudnnRNNPaddingMode_t mode;
enum { CUDNN_STATUS_DEPRECATED }; // =breaking
""",
    "stubs/cudnn.h": "typedef void *cudnnAlgorithm_t;\n",
    "stubbed.c": '#include "stub.h"\nint a(void) { return cudnnSaveAlgorithm(); }\n',
    "binding.pyx": """
cdef extern from "cudnn.h" nogil:
    ctypedef void* Plan 'cudnnPersistentRNNPlan_t'  # =breaking
    ctypedef void* cudnnAlgorithmDescriptor_t  # =breaking
    int cudnnRNNForwardInference(  # =breaking
        int handle)
cdef extern from "cudnn_adv_infer.h":  # =breaking
    pass
cpdef cudnnSaveAlgorithm(int a):
    '''cudnnSaveAlgorithm(a)'''
    print('cudnnSaveAlgorithm')
    cdef int status = cudnnRestoreAlgorithm(a)  # =breaking
    if status:
        pass
""",
    "by_hand.py": '''
CUDNN_SM_50 = 500
CUDNN_STATUS_BAD_PARAM = 3  # =breaking
def cudnnSaveAlgorithm(h):
    return lib.cudnnSaveAlgorithm(h)  # =breaking
KERNEL = """
    cudnnSaveAlgorithm(h);  // =warning
"""
''',
    "by_hand.rs": """
extern "C" { fn cudnnSaveAlgorithm(h: H) -> i32; } // =breaking
fn cudnnRestoreAlgorithm(h: H) -> i32 { 0 }
type cudnnRNNPaddingMode_t = u32;
fn f(p: *const cudnnAlgorithm_t) {} // =breaking
match sm {
    CUDNN_SM_50 => 1, // =breaking
}
let s = lib.get(b"cudnnSaveAlgorithm\\0"); // =warning
""",
}

FILES = {
    "CMakeLists.txt": """
# cudnn_cnn_infer
#[[
cudnn_cnn_infer ]]
find_library(CNN NAMES cudnn_cnn_infer) # =breaking
find_library(OPS NAMES cudnn_ops cudnn_ops_infer) # =warning
find_path(DIR cudnn_version_v8.h) # =breaking
target_link_libraries(a CUDNN::cudnn_ops cudnn_cnn ${my_cnn_infer})
target_link_libraries(a cudnn_ops cudnn_ops_train_static) # =breaking
if(cuDNN_VERSION_MAJOR VERSION_GREATER 8 OR cuDNN_VERSION_MAJOR VERSION_EQUAL 8)
  find_part("_adv_infer") # =breaking
endif()
IF (WIN32 AND NOT "${CUDNN_VERSION}" VERSION_GREATER_EQUAL "9.0")
  collect(adv_train) # =guarded
elseif(CUDNN_VERSION LESS 90000)
  collect(adv_train) # =guarded
elseif(CUDNN_VERSION MATCHES "^8")
  collect(adv_train) # =warning
endif()
if(EXISTS "${DIR}/cudnn_v8.h") # =warning
  file(READ "${DIR}/cudnn_v8.h" TEXT) # =guarded
else()
  install(FILES "${BIN}/cudnn64_8.dll") # =breaking
endif()
if(CUDNN_MAJOR EQUAL 9)
  if(NOT FOUND)
    message(FATAL_ERROR "not found")
  endif()
endif()
if(NOT CUDNN_MAJOR EQUAL 8)
  message(FATAL_ERROR "needs 8") # =breaking
endif()
message("could not find cudnn_cnn_train") # =warning
""",
    "Makefile": """
LIBS += -lcudnn -lcudnn_cnn_infer # =breaking
ifeq ($(CUDNN_MAJOR),8)
LIBS += $(DIR)/libcudnn_ops_infer.so.8 # =guarded
else ifneq ($(CUDNN_MAJOR), 7)
LIBS += -l:libcudnn.so.8 # =breaking
endif
""",
    "meson.build": """
a = cc.find_library('cudnn_ops_infer') # =breaking
if cudnn_dep.version().version_compare('<9') and not windows
  b = cc.find_library('cudnn_adv_infer') # =guarded
endif
""",
    "third/BUILD": """
cc_import(shared_library = "lib/libcudnn_adv_train.so.8") # =breaking
cc_library(hdrs = ["include/cudnn_ops_train.h"]) # =breaking
""",
    "build.rs": """
// cudnn_ops_infer
println!("cargo:rustc-link-lib=dylib=cudnn_ops_infer"); // =breaking
let cudnn_ops_infer = 1;
""",
    "setup.py": '''
"""Needs libcudnn.so.8"""
Extension(libraries=["cudnn", "cudnn_cnn_train"])  # =breaking
ctypes.CDLL("libcudnn.so.8")  # =breaking
requires = ["nvidia-cudnn-cu12>=8.9.2.26,<9.0"]  # =warning
fine = ["nvidia-cudnn-cu12>=8.9", "nvidia-cudnn-cu12==9.0.0.312", "libcudnn.so.80"]
''',
    "either.py": 'for name in ["libcudnn.so.9", "libcudnn.so.8"]:  # =warning\n',
    "load.c": """
#include <cudnn/cudnn_ops_infer.h> // =breaking
#include "my_cudnn_ops_infer.h"
#include <cudnn_backend.h>
#if __has_include(<cudnn_cnn_infer.h>) // =guarded
#include <cudnn_cnn_infer.h> // =guarded
#endif
#pragma comment(lib, "cudnn_adv_infer.lib") // =breaking
void *a(void) { return dlopen("libcudnn.so.8", 1); } // =breaking
""",
    "Dockerfile": """
FROM nvidia/cuda:12.2.2-cudnn8-devel # =warning
RUN tar xf cudnn-linux-x86_64-8.9.2.26_cuda12-archive.tar.xz # =warning
COPY /usr/lib/libcudnn*.so.8 /lib # =breaking
RUN apt-get install libcudnn9-cuda-12
""",
    "unrelated.py": 'mode = "cnn_train"\n',
}

FORMULA = {
    "a.cpp": """
#define AT_LEAST(a, b) (CUDNN_VERSION >= (a * 1000 + b * 100)) // =warning
int major() { return cudnnGetVersion() / 1000; } // =warning
int right() { return cudnnGetVersion() / 10000; }
int patch() { return cudnnGetVersion() % 100; }
int cuda() { return cudnnGetCudartVersion() / 1000; }
void print() {
    size_t v = cudnnGetVersion();
    show(v % 1000 / 100); // =warning
    show((v / 100) % 10); // =warning
    show(v < 9000 ? v / 1000 : v / 10000);
    show(milliseconds / 1000);
}
int cudaParts(size_t v) { return v / 1000; }
int cudnnVersionParts(size_t number) {
    return number / 1000; // =warning
}
bool a = CUDNN_VERSION >= 8900, b = CUDNN_VERSION < 9000, c = CUDNN_VERSION > 90100;
bool d = CUDNN_VERSION >= 9100; // =warning
bool e = 10000 > cudnnGetVersion(); // =warning
#if CUDNN_MAJOR < 9
int old() { return CUDNN_VERSION / 1000; } // =guarded
#endif
""",
    "a.py": "major, _ = divmod(torch.backends.cudnn.version(), 1000)  # =warning\n",
    "a.cmake": 'math(EXPR V "${CUDNN_MAJOR} * 1000 + ${CUDNN_MINOR}") # =warning\n',
}

# Here the verdict is whether the advice is to compare the category.
STATUSES = {
    "a.c": """
a = s == CUDNN_STATUS_NOT_SUPPORTED; // =category
a = (CUDNN_STATUS_BAD_PARAM != s); // =category
a = CUDNN_STATUS_CATEGORY(s) == CUDNN_STATUS_NOT_SUPPORTED;
a = CUDNN_STATUS_BAD_PARAM == CUDNN_STATUS_CATEGORY(s);
a = CUDNN_STATUS_CATEGORY(t) || s == CUDNN_STATUS_INTERNAL_ERROR; // =category
a = s == CUDNN_STATUS_NOT_INITIALIZED;
return CUDNN_STATUS_NOT_SUPPORTED;
switch (s) { case CUDNN_STATUS_EXECUTION_FAILED: break; } // =category
switch (CUDNN_STATUS_CATEGORY(s)) { case CUDNN_STATUS_EXECUTION_FAILED: break; }
""",
    "a.rs": "match s { Status::CUDNN_STATUS_BAD_PARAM => 1 } // =category\n",
    "a.py": "if s in (0, lib.CUDNN_STATUS_BAD_PARAM):  # =category\n",
}


@pytest.fixture(scope="module")
def sides():
    return load_side("8.9.7"), load_side("9.0.0")


@pytest.fixture
def scan(sides, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def uses(files):
        write(tmp_path, files)
        return report_on(*sides, [tmp_path.relative_to(tmp_path)]).scan.uses

    return uses


@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("kind", ["CONDITIONS", "DEFINITIONS", "FILES", "FORMULA"])
def test_lines(scan, kind, ending):
    files = globals()[kind]
    uses = scan({name: text.replace("\n", ending) for name, text in files.items()})
    found = {n: [(u.line, u.status) for u in uses if u.file == n] for n in files}
    assert found == {name: verdicts(text) for name, text in files.items()}


def test_a_condition_that_cannot_be_evaluated_says_so(scan):
    (use,) = scan({"a.c": "#if CUDNN_MAJOR < LIMIT\ncudnnSaveAlgorithm();\n#endif"})
    assert (use.severity, use.guarded) == ("warning", False)
    assert "cannot be evaluated" in use.message


def test_equality_with_a_divided_status(scan):
    advised = [e for e in scan(STATUSES) if "CUDNN_STATUS_CATEGORY" in e.message]
    found = {
        n: [(u.line, "category") for u in advised if u.file == n] for n in STATUSES
    }
    assert found == {name: verdicts(text) for name, text in STATUSES.items()}


def test_within_nine_neither_numbering_changes(tmp_path):
    write(tmp_path, FORMULA | {"b.c": STATUSES["a.c"]})
    assert report("9.0.0", "9.19", "--scan", tmp_path)["uses"] == []


def test_a_header_of_any_library_is_gone_only_if_its_file_is(tmp_path):
    parts = {"a.h": "int f(void);", "b.h": "int g(void);"}
    write(tmp_path / "old", {"lib.h": '#include "a.h"\n#include "b.h"', **parts})
    merged = {"lib.h": '#include "c.h"', "c.h": "int f(void), g(void);"}
    write(tmp_path / "new", merged | {"b.h": '#include "c.h"'})
    write(tmp_path, {"src/x.c": "#include <a.h>\n#include <b.h>\n#include <sys/a.h>"})
    pair = tmp_path / "old/lib.h", tmp_path / "new/lib.h"
    (use,) = report(*pair, "--scan", tmp_path / "src", status=1)["uses"]
    assert (use["name"], use["line"], use["replacement"]) == ("a.h", 1, "c.h")


def test_an_enumerator_may_be_a_macro_too(tmp_path):
    colour = "enum colour { RED };\n#define RED RED\n"
    pair = headers(tmp_path, f"{colour}int gone(void);", colour)
    write(tmp_path, {"a.c": "#ifdef RED\ngone();\n#endif"})
    cli("diff", *pair, "--scan", tmp_path, status=1)


def test_a_file_that_is_not_c_after_all_is_survived(tmp_path):
    odd = ["#if", "#elif (((", "#define", "#define f(", "#if f(f(", "#undef", "gone '"]
    odd += ["#if " + "(" * 5000, "#define A A A", "#if A defined", "#if 1 << -1 ? 08"]
    odd += ["#include <>", '#include ".."', "#if 1 ## 2", '/* "', "typedef gone"]
    write(tmp_path, {"src/a.c": "\n".join(["gone();", *odd])})
    pair = headers(tmp_path, "int gone(void);", "")
    assert "a.c:1: breaking" in cli("diff", *pair, "--scan", tmp_path, status=1).stdout
