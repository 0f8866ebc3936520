"""`[bindings.publish]`: what it accepts, what it warns of, and what keeps it."""

import json
import re
import tomllib

import pytest

from cudnngen.config import read_config
from cudnngen.errors import InputError
from cudnngen.generation import plan
from cudnngen.sources.shipped import shipped_snapshot
from tests.publishing.kit import BASE, TABLE, USER, generate, write_project
from tests.support import PINNED, ROOT, cudnngen, require, run

PYTHON = {"targets": ["python"]}


def planned(folder, *tables):
    write_project(folder, *tables)
    return plan(read_config(folder / "cudnngen.toml"))


@pytest.mark.parametrize(
    ("publish", "message"),
    [
        ({"name": 'a"b'}, "'name' must be ASCII letters"),
        ({"name": "acme-sys"}, "ends in -sys"),
        ({"version": "1.2"}, "'version' must be a version such as"),
        ({"version": "01.2.3"}, "'version' must be a version such as"),
        ({"group": "a b"}, "'group' must be a Maven group"),
        ({"license": "Apache 2"}, "is not an SPDX expression"),
        ({"repository": "git@example.com:a"}, "'repository' must be a web address"),
        ({"authors": "Acme <nets>"}, "is not NAME or NAME <EMAIL>"),
        ({"description": "a\x01b"}, "holds a control character"),
        ({"description": " "}, "'description' is empty"),
        ({"readme": "absent.md"}, "absent.md: No such file"),
        ({"licence": "MIT"}, "unknown key 'licence'"),
    ],
)
def test_bad_values(tmp_path, publish, message):
    with pytest.raises(InputError, match=re.escape(message)):
        planned(tmp_path, BASE | PYTHON | {"publish": publish})


def test_the_users_own_readme_is_never_an_output(tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    table = BASE | PYTHON | {"output": ".", "publish": {"readme": "README.md"}}
    with pytest.raises(InputError, match="is your own text"):
        planned(tmp_path, table)


def test_two_packages_cannot_share_a_name_and_version(tmp_path):
    with pytest.raises(InputError, match="would both be published as"):
        planned(tmp_path, BASE | PYTHON, USER | PYTHON | {"publish": BASE["publish"]})


def test_without_a_name_the_names_stay(tmp_path):
    table = {"cudnn": PINNED, "targets": ["rust"], "publish": {"description": "A\n b"}}
    files = planned(tmp_path, table)[0].output.files
    crates = [
        tomllib.loads(files[f"{e}Cargo.toml"])["package"] for e in ("", "checked/")
    ]
    assert [(e["name"], e["version"], e["description"]) for e in crates] == [
        ("cudnn-sys", "9.19.0", "A b"),
        ("cudnn-checked", "9.19.0", "A b"),
    ]


@pytest.mark.parametrize(
    ("version", "extras", "allowed"),
    [
        ("7.6.5.32", [], None),
        ("8.9.7.29", ["cu12", "cu11"], ">=8.9.7,<9"),
        ("9.10.2.21", ["cu13", "cu12", "cu11"], ">=9.10.2,<10"),
        ("9.29.0.40", ["cu13", "cu12"], ">=9.29.0,<10"),
    ],
)
def test_each_extra_can_be_installed(tmp_path, version, extras, allowed):
    table = {"snapshot": str(shipped_snapshot(version)), "publish": {}} | PYTHON
    text = planned(tmp_path, table)[0].output.files["pyproject.toml"]
    found = tomllib.loads(text)["project"].get("optional-dependencies", {})
    assert found == {each: [f"nvidia-cudnn-{each}{allowed}"] for each in extras}


def test_extras_allow_every_release_that_the_bindings_serve(tmp_path):
    table = {"snapshot": str(shipped_snapshot("9.29.0.40")), "since": "9.1"}
    (result,) = planned(tmp_path, table | PYTHON | {"publish": {}})
    project = tomllib.loads(result.output.files["pyproject.toml"])["project"]
    assert project["optional-dependencies"] == {
        each: [f"nvidia-cudnn-{each}>=9.1.0,<10"] for each in ("cu13", "cu12", "cu11")
    }


def test_each_readme_names_the_releases_that_are_served(tmp_path):
    table = {"snapshot": str(shipped_snapshot(PINNED)), "since": "9.1", "publish": {}}
    rust, *others = planned(tmp_path, table | {"targets": ["rust", "java", "python"]})
    for each in (rust, *others):
        assert "every release from 9.1 on" in each.output.files["README.md"]
    assert "up to `v9_19`" in rust.output.files["checked/README.md"]


@pytest.mark.parametrize(
    ("function", "call"), [("norm", "base_sys.load()"), ("load", "_library.load()")]
)
def test_pythons_readme_calls_the_loader(tmp_path, function, call):
    (tmp_path / "own.h").write_text(f"int {function}(void);")
    (result,) = planned(tmp_path, BASE | PYTHON | {"header": "own.h", "name": "base"})
    assert call in result.output.files["README.md"]


def test_warnings(tmp_path):
    table = {"cudnn": PINNED, "publish": {"license": "MIT"}} | PYTHON
    said = generate(tmp_path, table).stderr
    assert "warning: cudnn is set up for publishing, but holds NVIDIA's" in said
    assert "warning: registries will ask cudnn for: repository, authors" in said
    assert "warning: cudnn would be published as cudnn-sys, a name that" in said
    ready = table | {"no-docs": True, "publish": TABLE}
    assert "warning" not in generate(tmp_path, ready).stderr


def test_a_users_own_library_may_keep_its_name(tmp_path):
    unnamed = {key: value for key, value in TABLE.items() if key != "name"}
    said = generate(tmp_path, BASE | PYTHON | {"publish": unnamed}).stderr
    assert "warning" not in said


def test_uses_reads_the_published_name_from_the_manifest(tmp_path):
    generate(tmp_path, BASE | PYTHON)
    options = ("--header", "user.h", "-I.", "--uses", "base", "-o", "user")
    cudnngen("python", *options, cwd=tmp_path)
    project = tomllib.loads((tmp_path / "user/pyproject.toml").read_text())["project"]
    assert project["dependencies"] == ["acme-base-sys==0.3.1-rc.1"]
    manifest = json.loads((tmp_path / "user/cudnngen-manifest.json").read_text())
    assert not manifest.keys() & {"distribution", "group"}


def test_upgrade_keeps_the_table(tmp_path):
    table = {"cudnn": "v9.29.0.40", "no-docs": True, "publish": TABLE} | PYTHON
    write_project(tmp_path, table)
    config = tmp_path / "cudnngen.toml"
    before = config.read_bytes()
    said = cudnngen("upgrade", "v9.19", cwd=tmp_path).stderr
    assert config.read_bytes() == before.replace(b"v9.29.0.40", PINNED.encode())
    assert "raise the version in [bindings.publish]" in said
    assert "acme-cudnn-sys" in (tmp_path / "generated/python/README.md").read_text()


def page_block(language):
    page = (ROOT / "docs" / "publishing.md").read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def test_the_manuals_table_needs_no_more(tmp_path):
    (tmp_path / "cudnngen.toml").write_text(page_block("toml"))
    (tmp_path / "LICENSE").write_text("Use it freely.")
    assert (
        "warning" not in cudnngen("generate", "generated/python", cwd=tmp_path).stderr
    )


def test_the_manuals_workflow(tmp_path, slow):
    require("actionlint")
    (tmp_path / "upgrade.yml").write_text(page_block("yaml"))
    run("actionlint", tmp_path / "upgrade.yml")


def test_our_own_workflow(slow):
    require("actionlint")
    run("actionlint", ROOT / ".github" / "workflows" / "ci.yml", cwd=ROOT)
