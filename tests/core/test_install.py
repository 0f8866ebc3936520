"""cudnngen installed outside its checkout, where it must bring all of its data."""

import shutil
import sys
import sysconfig

import pytest

from tests.support import ROOT, require, run


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, as a repository of its own."""
    require("git")
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-co", "--exclude-standard", "-z", cwd=ROOT).stdout
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Copy")):
        run("git", *command, cwd=copy)
    return copy


def built_wheel(repository, folder):
    run(sys.executable, "-m", "build", "--outdir", folder / "dist", repository)
    return next(folder.glob("dist/*.whl"))


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("origin", [built_wheel, git_url])
def test_the_main_job(repository, tmp_path, origin):
    site = tmp_path / "site"
    install = (sys.executable, "-m", "pip", "install", "--no-deps", "--target", site)
    run(*install, origin(repository, tmp_path))
    # Without `site`, the checkout's editable install is out of sight.
    env = {"PYTHONPATH": f"{site}:{sysconfig.get_path('purelib')}"}
    command = (sys.executable, "-S", site / "bin" / "cudnngen")
    for target in ("rust", "java", "python"):
        run(*command, target, "--header", "cudnn.h", "--no-docs", cwd=tmp_path, env=env)
        current = ("--no-docs", "--check", "-o", ROOT / "generated" / target)
        run(*command, target, *current, cwd=tmp_path, env=env)
    run(*command, "diff", "9.14", "9.19", cwd=tmp_path, env=env)
    call = "import cudnn_sys; print(cudnn_sys.cudnnGetVersion())"
    assert (
        run(sys.executable, "-c", call, cwd=tmp_path / "generated/python").stdout
        == "91900\n"
    )
