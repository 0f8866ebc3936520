"""Real headers: nothing is lost, and what generates also builds and verifies."""

import os
from dataclasses import replace

import pytest

from cudnngen.errors import InputError
from cudnngen.output import write
from cudnngen.targets import LANGUAGES
from tests.corpus.coverage import coverage, planned, source_of
from tests.corpus.installed import callable_functions, is_installed
from tests.support import require
from tests.support.java import QUICK_JVM
from tests.support.rust import target_folder
from tests.support.verify import verified

TOOLS = {"rust": "cargo", "java": "mvn", "python": "cc"}


@pytest.fixture(scope="module")
def results(corpus_package, tmp_path_factory, pytestconfig):
    if not is_installed(corpus_package):
        is_needed = pytestconfig.getoption("--corpus") or os.getenv("CI") == "true"
        stop = pytest.fail if is_needed else pytest.skip
        stop(f"{corpus_package.debian} is not installed")
    require("cc", "nm")
    return planned(corpus_package, tmp_path_factory.mktemp(corpus_package.name))


def test_each_function_is_bound_or_reported(corpus_package, results):
    functions = callable_functions(corpus_package)
    for language, result in results.items():
        found = coverage(functions, result)
        assert not found.lost, language
        # Reporting them all would keep the promise too, and be of no use.
        assert len(found.bound) > 0.75 * len(functions), language


def test_a_function_that_goes_missing_is_noticed(corpus_package, results):
    functions = callable_functions(corpus_package)
    result = results["python"]
    victim = min(coverage(functions, result).bound)
    loaded = replace(result.loaded, api=result.loaded.api.excluding([victim]))
    skipped = loaded.api.skipped + result.skipped[len(result.loaded.api.skipped) :]
    damaged = replace(result, loaded=loaded, skipped=skipped)
    assert coverage(functions, damaged).lost == {victim}


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_builds_and_verifies(corpus_package, results, language, monkeypatch):
    require(TOOLS[language])
    monkeypatch.setenv("CARGO_TARGET_DIR", target_folder().name)
    monkeypatch.setenv("CARGO_INCREMENTAL", "0")
    monkeypatch.setenv("CARGO_PROFILE_DEV_DEBUG", "false")
    monkeypatch.setenv("MAVEN_OPTS", " ".join(QUICK_JVM), prepend=" ")
    output = results[language].output
    write([output])
    if (corpus_package.name, language) == ("zlib", "java"):
        # Debian's JVM has loaded it. verify learns that from the built bindings.
        with pytest.raises(InputError, match=r"libz\.so\.1 is in every process"):
            verified(output.folder, source_of(corpus_package))
        return
    report = verified(output.folder, source_of(corpus_package))
    assert not report.mismatches, str(report)
    found = coverage(callable_functions(corpus_package), results[language])
    assert found.bound <= report.checked["functions"].keys()
    assert found.bound <= report.checked["exports"].keys()
