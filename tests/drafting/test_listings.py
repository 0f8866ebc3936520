"""The lines that `--raw-only` suggests do cover, and `--safe` agrees with the crate."""

import re
import tomllib

import pytest
import tomlkit

from cudnngen.drafting import draft_of, raw_only_listing, safe_listing
from cudnngen.errors import InputError
from cudnngen.plans import checked_api
from cudnngen.sources import Source
from tests.drafting.editing import GIZMO, SWITCHED_OFF, saved, switched_on
from tests.support import ROOT, cudnngen

BARE = """format = 2
status_type = "{}"
[roles]
handles = {}
[roles.conventions.lifetimes]
"""
# A table of choices, or a line for another table with the choices that follow it.
QUESTION = re.compile(r"(?m)^(?=\[\[|## If (?!it ))")


def entries(listing):
    """By function, what the listing says of it."""
    blocks = listing.strip().split("\n\n")[1:]
    return {re.search(r"(\w+)\(", each)[1]: each + "\n" for each in blocks}


def pasted(profile, entry, pick, chosen=None):
    """Follow an entry. `pick` chooses from the numbers of each question's choices."""
    document, tables = tomlkit.parse(profile), []
    for question in QUESTION.split(entry)[1:]:
        if question.startswith("[["):
            choices = range(len(SWITCHED_OFF.findall(question)))
            number = (chosen or {}).get(question, pick(choices))
            tables.append(switched_on(question, [number]))
            continue
        table = document
        for key in re.search(r"\[([\w.]+)\]:", question)[1].split("."):
            table = table[key]
        table.update(tomllib.loads(switched_on(question)))
    return "\n".join([tomlkit.dumps(document), *tables])


def raw_only(api, profile):
    checked = checked_api(api, profile)
    assert len(checked.plans) >= len(checked.roles.calls)
    return {each.function.name for each in checked.roles.raw_only}


@pytest.fixture
def gizmo(loaded, tmp_path):
    api, text = loaded("gizmo").api, BARE.format("gizmo_status", [])
    return api, text, entries(raw_only_listing(api, saved(text, tmp_path)))


def test_each_choice_covers_its_function(gizmo, tmp_path):
    """A choice is promised to work beside the first of each other parameter's."""
    api, text, listed = gizmo

    def check_each_choice(name, question):
        for number in range(len(SWITCHED_OFF.findall(question))):
            edited = pasted(text, listed[name], min, {question: number})
            assert name not in raw_only(api, saved(edited, tmp_path)), edited

    assert listed.keys() == raw_only(api, saved(text, tmp_path))
    uncoverable = {name for name in listed if not SWITCHED_OFF.search(listed[name])}
    assert uncoverable == {
        f"gizmo_{e}" for e in ("print", "keep_if", "log_to", "scratch")
    }
    for name in listed.keys() - uncoverable:
        for question in QUESTION.split(listed[name])[1:]:
            check_each_choice(name, question)


def test_what_it_says(gizmo):
    *_, listed = gizmo
    for name in ("print", "keep_if", "scratch"):
        assert "No line can cover it" in listed[f"gizmo_{name}"]
    assert "No line was found" in listed["gizmo_log_to"]
    assert 'gizmo_box_close = "gizmo_box_open"' in listed["gizmo_box_shake"]
    assert 'role = "memory"' in listed["gizmo_box_scale"]
    assert 'length = { counter = "n" }' in listed["gizmo_box_scale"]


def test_text_is_as_long_as_its_getter_says_and_never_one_letter(gizmo):
    entry = gizmo[-1]["gizmo_box_get_label"]
    assert '{ ask = "gizmo_box_get_label_length.length", of = "box" }' in entry
    assert 'role = "out"' not in entry and "fixed" not in entry
    assert "ask" not in gizmo[-1]["gizmo_box_get_label_length"]


def test_a_length_that_was_not_put_in_is_refused(gizmo, tmp_path):
    _, text, listed = gizmo
    (line,) = set(re.findall("# (length = .*)", listed["gizmo_box_get_color"]))
    with pytest.raises(InputError, match="line 8"):
        saved(f'{text}[[roles.parameters]]\nnames = "rgba"\n{line}', tmp_path)


def test_a_review_names_each_function_in_full(gizmo, tmp_path):
    with pytest.raises(InputError, match="each function in full"):
        saved(gizmo[1] + '[roles.review]\nsafe = ["gizmo_*"]', tmp_path)


@pytest.mark.parametrize("name", ["nvrtc", "cublaslt", "nccl", "cudnn", "cuda"])
@pytest.mark.parametrize("pick", [min, max])
def test_the_lines_cover_a_real_library(loaded, name, pick, tmp_path, pytestconfig):
    if name in ("cudnn", "cuda") and not pytestconfig.getoption("--libraries"):
        pytest.skip("it needs --libraries")
    api, builtin = loaded(name).api, loaded(name).profile
    text = BARE.format(builtin.status_type, list(builtin.roles.handles))
    listed = entries(raw_only_listing(api, saved(text, tmp_path)))
    coverable = {e: listed[e] for e in listed if SWITCHED_OFF.search(listed[e])}
    assert len(coverable) > 0.8 * len(listed)
    edited = pasted(text, "".join(coverable.values()), pick)
    assert raw_only(api, saved(edited, tmp_path)).isdisjoint(coverable)


def test_the_lines_fit_a_file_of_roles(loaded, tmp_path):
    api = loaded("nvrtc").api
    roles = tmp_path / "roles.toml"
    roles.write_text("[conventions.lifetimes]\nDestroy = 'Create'\n")
    text = 'format = 2\nstatus_type = "nvrtcResult"\nroles = "roles.toml"'
    before = raw_only(api, saved(text, tmp_path))
    listing = raw_only_listing(api, saved(text, tmp_path))
    assert "roles.toml" in listing
    start = roles.read_text()
    roles.write_text(start + listing)
    assert raw_only(api, saved(text, tmp_path)) == before
    roles.write_text(pasted(start, entries(listing)["nvrtcGetPTXSize"], min))
    assert raw_only(api, saved(text, tmp_path)) == before - {"nvrtcGetPTXSize"}


def test_safe_lists_what_the_crate_has_as_safe_once_reviewed(loaded, tmp_path):
    api = loaded("gizmo").api

    def safe_in_crate(text):
        source = ("--header", GIZMO, "--profile", saved(text, tmp_path).path)
        cudnngen("rust", *source, "-o", tmp_path / "crate")
        code = (tmp_path / "crate/checked/src/functions.rs").read_text()
        assert "pub unsafe fn box_scale" in code
        return {f"gizmo_{each}" for each in re.findall(r"(?m)^pub fn (\w+)", code)}

    draft = switched_on(draft_of(api, Source()))
    listing = safe_listing(api, saved(draft, tmp_path))
    waiting = re.findall(r"(\w+)\(.*until review.safe", listing)
    assert "gizmo_box_shake" in waiting and "gizmo_box_close(" in listing
    assert safe_in_crate(draft) == set()
    assert safe_in_crate(
        draft.replace("safe = []", f"safe = {[e.name for e in api.functions]}")
    ) == set(waiting)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--raw-only"], "gizmo has no checked layer"),
        (["--raw-only", "--safe"], "ask for one"),
    ],
)
def test_refusals(options, message):
    assert message in cudnngen("profile", "--header", GIZMO, *options, status=2).stderr


def test_a_profile_of_format_1_is_refused():
    stored = ROOT / "tests/released/stored"
    source = ("--header", stored / "acme.h", "--profile", stored / "acme.toml")
    assert "format 2" in cudnngen("profile", *source, "--raw-only", status=2).stderr
