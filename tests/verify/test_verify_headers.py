"""Sound bindings pass."""

from pathlib import Path

import pytest

from cudnngen import ir
from cudnngen.sources import Source, load
from tests.support import CASES, RELEASES, require
from tests.support.verify import edit, generate, verified

CORNERS = Path(__file__).with_name("corners.h")
ALARMS = Path(__file__).with_name("alarms.h")


def test_each_release(release, tmp_path):
    source = Source(cudnn=release)
    generate("python", tmp_path, source)
    report = verified(tmp_path, source)
    assert not report.mismatches, str(report)
    assert len(report.checked["functions"]) == RELEASES[release][0]


@pytest.mark.parametrize("target", ["python", "rust"])
def test_the_cases_and_the_corners(target, tmp_path):
    require("cargo")
    header = tmp_path / "both.h"
    header.write_text(f'#include "{CASES / "all.h"}"\n#include "{CORNERS}"\n')
    source = Source(header=header, bind=("cases/*.h", "corners.h"))
    generate(target, tmp_path / "out", source)
    report = verified(tmp_path / "out", source)
    assert not report.mismatches, str(report)
    called = report.checked["functions"].keys()
    assert called >= {"same", "through", "use_old", "no_float_yet", "room_to_spare"}
    assert ("last_register" in called) == (target != "python")
    assert {"CAST_TEXT", "ALL_BITS"} <= report.checked["constants"].keys()


def test_no_false_alarms(tmp_path):
    source = Source(header=ALARMS)
    generate("python", tmp_path, source)
    report = verified(tmp_path, source)
    assert not report.mismatches, str(report)
    assert {"cb2", "cb3"} <= report.checked["types"].keys()
    (note,) = (each for each in report.notes if "depends on the compiler" in each)
    assert "ASSUME_LEVEL" in note

    # The other macros of such a header get no excuse.
    edit(tmp_path / "alarms_sys" / "__init__.py", ("Final = 7", "Final = 8"))
    wrong = verified(tmp_path, source).mismatches
    assert wrong == ["PLAIN: its value is 8, and in C 7"]


@pytest.mark.parametrize("glob", ["lib/*.h", "*.h"])
def test_a_glob_and_a_namesake_of_a_system_header(glob, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "types.h").write_text("#include <sys/types.h>\noff_t at(void);")
    (tmp_path / "lib.h").write_text('#include "lib/types.h"')
    source = Source(header=tmp_path / "lib.h", bind=(glob,))
    generate("python", tmp_path / "out", source)
    report = verified(tmp_path / "out", source)
    assert not report.mismatches, str(report)
    assert "at" in report.checked["functions"]


def test_a_macro_never_turns_a_function_into_something_else():
    api = load(Source(header=CORNERS)).api
    assert isinstance(api.by_name["same"], ir.Function)
    assert isinstance(api.by_name["through"], ir.Function)
    assert api.by_name["use_old"].function == "newer"
    assert "use_shifted" not in api.names


def test_the_headers_own_folder_keeps_its_place_among_the_includes(tmp_path):
    # As with cublas_v2.h, whose <library_types.h> must be CUDA's and not our stand-in.
    (tmp_path / "library_types.h").write_text("typedef short cudaDataType;")
    (tmp_path / "blas.h").write_text("#include <library_types.h>\nint f(cudaDataType);")
    source = Source(header=tmp_path / "blas.h", include_dir=(tmp_path,))
    generate("python", tmp_path / "out", source)
    assert verified(tmp_path / "out", source).checked["functions"] == {"f": []}


def test_a_long_chain_of_typedefs(tmp_path):
    links = "".join(f"typedef T{n} T{n + 1};\n" for n in range(2000))
    header = tmp_path / "chain.h"
    header.write_text(f"typedef const short T0;\n{links}int f(T2000 *value);")
    generate("python", tmp_path / "out", Source(header=header))
    report = verified(tmp_path / "out", Source(header=header))
    assert not report.mismatches, str(report)
    assert len(report.checked["types"]) == 2001
