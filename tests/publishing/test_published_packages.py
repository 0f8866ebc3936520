"""Published packages, made and checked by the real tools. Nothing is uploaded."""

import email.policy
import json
import sys
import tarfile
import tomllib
import zipfile
from email.utils import getaddresses
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from tests.publishing.kit import (
    AUTHOR,
    BASE,
    DESCRIPTION,
    LICENCE,
    TABLE,
    USER,
    generate,
)
from tests.support import PINNED, cudnn_library_folder, cudnngen, require, run
from tests.support.java import PROGRAMS, bytedeco_jar, maven, run_checks
from tests.support.python import run_program
from tests.support.rust import build_program, cargo

CUDNN = {"cudnn": PINNED, "no-docs": True, "output": "out", "publish": TABLE}
VERSION = TABLE["version"]
QUICK = "-Djni.optimization=-O0"


def written(folder):
    return set(json.loads((folder / "cudnngen-manifest.json").read_text())["files"])


def names_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name for name in opened.namelist() if not name.endswith("/")}


def test_both_crates_package_together(tmp_path):
    generate(tmp_path, CUDNN | {"targets": ["rust"]})
    out, target = tmp_path / "out", {"CARGO_TARGET_DIR": tmp_path / "target"}
    assert "warning" not in cargo("package", "--workspace", cwd=out, env=target).stderr

    packed = set()
    for folder, name, library in [
        ("", "acme-cudnn-sys", "cudnn_sys"),
        ("checked/", "acme-cudnn", "cudnn_checked"),
    ]:
        root = f"{name}-{VERSION}"
        with tarfile.open(tmp_path / "target" / "package" / f"{root}.crate") as crate:
            packed |= {folder + e.removeprefix(f"{root}/") for e in crate.getnames()}
            manifest = tomllib.load(crate.extractfile(f"{root}/Cargo.toml"))
            assert crate.extractfile(f"{root}/LICENSE").read() == LICENCE.encode()
        assert manifest["lib"]["name"] == library
        assert manifest["package"]["readme"] == "README.md"
        assert manifest["package"]["metadata"]["docs"]["rs"]["targets"]
        for key in ("description", "license", "repository", "authors"):
            assert manifest["package"][key] == TABLE[key]
    assert written(out) <= packed


def test_a_published_crate_uses_another(tmp_path):
    generate(tmp_path, *(each | {"targets": ["rust"]} for each in (BASE, USER)))
    source = """fn main() {
        let shared: user_sys::point = base_sys::point { x: 7 };
        print!("{}", shared.x);
    }"""
    crates = (tmp_path / "base", tmp_path / "user")
    assert run(build_program(tmp_path / "program", source, *crates)).stdout == "7"
    assert (tmp_path / "user" / "README.md").read_bytes() == b"# About\n"


def build_wheel(project, dist):
    """The wheel is built from the sdist, so it shows what both hold."""
    run(sys.executable, "-m", "build", "--outdir", dist, project)
    run(sys.executable, "-m", "twine", "check", "--strict", *dist.iterdir())
    return next(dist.glob("*.whl"))


def test_the_sdist_and_the_wheel(tmp_path):
    generate(tmp_path, CUDNN | {"targets": ["python"]})
    wheel = build_wheel(tmp_path / "out", tmp_path / "dist")

    info = zipfile.Path(wheel, "acme_cudnn_sys-0.3.1rc1.dist-info/")
    text = (info / "METADATA").read_text("utf-8")
    metadata = email.message_from_string(text, policy=email.policy.default)
    assert metadata["Summary"] == DESCRIPTION
    assert metadata["License-Expression"] == TABLE["license"]
    assert getaddresses([metadata["Author-email"]]) == [(AUTHOR, "nets@example.com")]
    assert 'nvidia-cudnn-cu13<10,>=9.19.0; extra == "cu13"' in text
    assert (info / "licenses" / "LICENSE").read_text() == LICENCE
    assert {e for e in written(tmp_path / "out") if "/" in e} <= names_in(wheel)
    code = "import cudnn_sys.checked; print(cudnn_sys.cudnnGetVersion())"
    assert run_program(code, wheel).stdout == "91900\n"


def test_a_published_wheel_installs_the_one_that_it_uses(tmp_path, slow):
    generate(tmp_path, *(each | {"targets": ["python"]} for each in (BASE, USER)))
    base, user = (
        build_wheel(tmp_path / e, tmp_path / f"{e}s") for e in ("base", "user")
    )
    install = ("install", "--no-index", "--find-links", base.parent, "--target")
    run(sys.executable, "-m", "pip", *install, tmp_path / "site", user)
    code = "import base_sys, user_sys; assert user_sys.point is base_sys.point"
    run_program(code, tmp_path / "site")


def test_the_pom_and_the_jars(tmp_path):
    generate(tmp_path, BASE | {"targets": ["java"]})
    project = tmp_path / "base"
    effective = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom"
    maven(project, "-Prelease", QUICK, "package", effective, "-Doutput=effective.xml")

    pom = ElementTree.parse(project / "effective.xml")
    expected = {
        "groupId": "com.example",
        "artifactId": "acme-base",
        "version": VERSION,
        "name": "acme-base",
        "description": DESCRIPTION,
        "url": TABLE["repository"],
        "licenses/license/name": TABLE["license"],
        "developers/developer/name": AUTHOR,
        "developers/developer/email": "nets@example.com",
        "scm/connection": f"scm:git:{TABLE['repository']}",
    }
    namespaces = {"": "http://maven.apache.org/POM/4.0.0"}
    assert {key: pom.findtext(key, None, namespaces) for key in expected} == expected
    jars = {
        jar.stem.removeprefix(f"acme-base-{VERSION}"): names_in(jar)
        for jar in project.glob("target/*.jar")
    }
    (native,) = jars.keys() - {"", "-sources", "-javadoc"}
    assert f"cudnngen/base/{native[1:]}/libjnibase.so" in jars[native]
    assert not any(name.endswith(".class") for name in jars[native])
    assert not any(name.endswith(".so") for name in jars[""])
    assert {"cudnngen/base/global/base.class", "META-INF/LICENSE"} <= jars[""]
    assert "cudnngen/base/global/base.java" in jars["-sources"]
    assert "cudnngen/base/global/base.html" in jars["-javadoc"]


def test_a_published_jar_is_whole_by_default_and_can_be_used(tmp_path, slow):
    generate(tmp_path, *(each | {"targets": ["java"]} for each in (BASE, USER)))
    for name in ("base", "user"):
        maven(tmp_path / name, QUICK, "package")
        (jar,) = tmp_path.glob(f"{name}/target/*.jar")
        suffixes = {each.rpartition(".")[2] for each in names_in(jar)}
        assert suffixes >= {"class", "so"}
    assert "cudnngen/user/point.class" not in names_in(jar)


def test_a_signed_release_of_cudnn(tmp_path, slow):
    require("gpg")
    generate(tmp_path, CUDNN | {"targets": ["java"]})
    project, stem = tmp_path / "out", f"acme-cudnn-{VERSION}"
    (project / "natives").mkdir()
    zipfile.ZipFile(project / "natives" / f"{stem}-windows-arm64.jar", "w").close()
    with TemporaryDirectory() as keys:  # The path of the agent's socket must be short.
        gpg = {"GNUPGHOME": keys}
        new_key = ("--batch", "--passphrase", "", "--quick-generate-key", "Acme")
        run("gpg", *new_key, env=gpg)
        staging = f"-DaltDeploymentRepository=staging::{tmp_path.as_uri()}/staging"
        options = ("-Prelease", QUICK, "-Dmaven.install.skip", staging)
        repository = maven(project, *options, "deploy", env=gpg)

    staged = tmp_path / "staging/com/example/acme-cudnn" / VERSION
    (native,) = staged.glob("*-linux-*.jar")
    parts = (".pom", ".jar", "-sources.jar", "-javadoc.jar", "-windows-arm64.jar")
    for name in (native.name, *(stem + each for each in parts)):
        for suffix in ("", ".asc", ".md5", ".sha1"):
            assert (staged / (name + suffix)).is_file()
    sources = {e for e in written(project) if e.endswith(".java")}
    packed = {f"src/main/java/{e}" for e in names_in(staged / f"{stem}-sources.jar")}
    assert sources <= packed
    classpath = (staged / f"{stem}.jar", native, bytedeco_jar(repository))
    wheel = [f"-Dwheel={cudnn_library_folder()}"]
    run_checks(tmp_path, classpath, PROGRAMS / "RealLibrary.java", options=wheel)


def test_verify_finds_published_packages(tmp_path, slow):
    targets = {"targets": ["rust", "java", "python"]}
    generate(tmp_path, BASE | targets, USER | targets)
    cudnngen("verify", "user", cwd=tmp_path)
