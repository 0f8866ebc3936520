"""Verify passes the right bindings of each kind of member, and catches wrong ones."""

from dataclasses import replace

import pytest

from cudnngen import ir
from cudnngen.sources import Source, loading
from tests.members.conftest import HEADER
from tests.support import require
from tests.support.verify import edit, generate, verified
from tests.verify.test_verify_faults import assert_found

SOURCE = Source(header=HEADER)


def with_field(record, name, **changes):
    def changed(field):
        if "offset" in changes:
            return field.replace(**changes)
        return field.replace(bits=field.bits.replace(**changes))

    fields = (changed(e) if e.name == name else e for e in record.stored_fields)
    return record.replace(stored_fields=tuple(fields))


def with_last_value(initializer, value):
    *others, last = initializer.values
    return initializer.replace(values=(*others, last.replace(value=value)))


FAULTS = {
    "overlay_t": lambda each: with_field(each, "nibble", width=5),
    "kinds_t": lambda each: with_field(each, "step", signed=False),
    "tight_t": lambda each: with_field(each, "low", start=1),
    "mixed_t": lambda each: with_field(each, "id", offset=4),
    "CONFIG_INITIALIZER": lambda each: with_last_value(each, 1),
    "NAMED": lambda each: with_last_value(each, b"tea"),
    "lib_renamed": lambda each: each.replace(label="lib_debug"),
    "lib_table": lambda each: each.replace(
        type=each.type.replace(of=ir.Primitive("long"))
    ),
}
FOUND = {
    "overlay_t.nibble": "in C",
    "kinds_t.step": "its value is",
    "tight_t.low": "in C",
    "mixed_t.id": "its offset is 4, and in C 0",
    "MIXED_INIT": "its id is not as in C",
    "CONFIG_INITIALIZER": "its blocking is not as in C",
    "NAMED": "it holds b'tea'",
    "lib_renamed": "it is not at the address of lib_renamed_v2",
    "lib_table": "its type is",
}


@pytest.mark.parametrize("target", ["python", "rust", "java"])
def test_a_misread_header_is_caught(target, tmp_path, monkeypatch):
    """Exactly the faults are found, so all else in the header verifies."""
    require({"rust": "cargo", "java": "mvn"}.get(target, "cc"))
    parse = loading.parse

    def misread(*arguments, **options):
        api = parse(*arguments, **options)
        each = (FAULTS.get(d.name, lambda same: same)(d) for d in api.declarations)
        return replace(api, declarations=tuple(each))

    monkeypatch.setattr(loading, "parse", misread)
    generate(target, tmp_path, SOURCE)
    assert_found(verified(tmp_path, SOURCE), FOUND)


def test_rarer_declarations_are_no_false_alarms(tmp_path):
    header = tmp_path / "lib.h"
    header.write_text(
        "int tentative, defined = 4;\n#define DEFINED defined\n"
        "struct tail { int n; union { char c[0]; int i[0]; }; };\n"
        "struct odd { long double x; };\n#define ODD_INIT {}\n"
        "struct s { int n; float four __attribute__((vector_size(16))); };"
    )
    generate("python", tmp_path / "out", Source(header=header))
    report = verified(tmp_path / "out", Source(header=header))
    assert not report.mismatches, str(report)
    assert report.checked["variables"].keys() == {"tentative", "defined", "DEFINED"}


def test_faults_of_the_python_runtime_are_caught(tmp_path):
    generate("python", tmp_path, SOURCE)
    package = tmp_path / "members_sys"
    edit(package / "_members.py", ("ctypes.c_ssize_t(value)", "ctypes.c_int(value)"))
    edit(package / "_aligned.py", ("-ctypes.addressof(room) % cls._aligned_to_", "0"))
    expected = dict.fromkeys(("lib_log", "lib_print"), "argument 5 was")
    expected |= dict.fromkeys(("map_t", "holder_t", "either_t"), "its alignment is")
    assert_found(verified(tmp_path, SOURCE), expected)
