"""The released commands, flags, generated names and signatures are all still there."""

import json
import sys

import pytest

from tests.released import surfaces
from tests.released.surfaces import BINDINGS, assert_none, breaks, released
from tests.support.rust import cargo, write_program

RUST_PRELUDE = """\
#![allow(warnings)]
#![deny(unused_unsafe)]
use std::{ffi::*, path::*};
// With the trait, both impls apply, and the compiler cannot choose.
macro_rules! lacks { ($type:ty: $trait:path) => {
    trait Lacks<Which> { fn check() {} }
    impl<T: ?Sized> Lacks<()> for T {}
    impl<T: ?Sized + $trait> Lacks<u8> for T {}
    const _: fn() = <$type as Lacks<_>>::check;
}}
fn main() {}
"""


def test_commands():
    today = surfaces.command_facts(sys.executable)
    assert_none(breaks(released("commands", "cudnngen"), today))


@pytest.mark.parametrize("label", BINDINGS)
def test_python(label, project_of):
    today = surfaces.python_facts(BINDINGS[label], project_of(label, "python"))
    assert_none(breaks(released("python", label), today))


@pytest.mark.parametrize("label", BINDINGS)
def test_java(label, project_of, classpath_of):
    project = project_of(label, "java")
    today = surfaces.java_facts(BINDINGS[label], project, classpath_of(label))
    assert_none(breaks(released("java", label), today))


def rust_breaks(probes, crates, folder):
    """Compiles one probe a line, so that an error's line tells the item."""
    lines = RUST_PRELUDE.splitlines() + [f"use {name}::*;" for name in crates]
    items = {}
    for item, probe in sorted(probes):
        lines.append(f"const _: () = {{ {probe} }};")
        items[len(lines)] = item
    write_program(folder, "\n".join(lines), *crates.values())
    no_shim = {"DOCS_RS": "1"}
    result = cargo(
        "check", "--message-format=json", cwd=folder, env=no_shim, status=None
    )
    reports = [json.loads(line).get("message") for line in result.stdout.splitlines()]
    broken = []
    for error in (each for each in reports if each and each["level"] == "error"):
        spans = [span for span in error["spans"] if span["file_name"] == "src/main.rs"]
        spans += [span["expansion"]["span"] for span in spans if span["expansion"]]
        named = [items[s["line_start"]] for s in spans if s["line_start"] in items]
        broken.append(f"{named[0]}: {error['message']}" if named else error["rendered"])
    assert broken or result.returncode == 0, result.stderr
    return broken


@pytest.mark.parametrize("label", BINDINGS)
def test_rust(label, project_of, tmp_path):
    crates = surfaces.rust_crates(BINDINGS[label], project_of(label, "rust"))
    assert_none(rust_breaks(released("rust", label), crates, tmp_path))
