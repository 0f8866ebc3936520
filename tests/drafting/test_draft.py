"""A draft is harmless as written, and each of its guesses can be switched on."""

import random
import tomllib
from pathlib import Path

import pytest

from cudnngen.drafting import draft_of
from cudnngen.plans import checked_api
from cudnngen.profiles.mentions import mentions, unmatched
from cudnngen.roles.find import misfits
from cudnngen.sources import Source
from cudnngen.sources.releases import Release
from tests.drafting.editing import GIZMO, SWITCHED_OFF, saved, switched_on
from tests.support import cudnngen


def values_in(table):
    for value in table.values():
        yield from values_in(value) if isinstance(value, dict) else [value]


@pytest.mark.parametrize("name", ["gizmo", "cudnn", "cublas", "cuda"])
def test_as_written_it_states_nothing(loaded, name, tmp_path):
    api = loaded(name).api
    draft = draft_of(api, Source())
    assert list(values_in(tomllib.loads(draft))) == [2, []]  # The format, and `safe`.
    assert checked_api(api, saved(draft, tmp_path)) is None
    assert draft.count("## Review: ") == len(SWITCHED_OFF.findall(draft)) > 15


@pytest.mark.parametrize("name", ["gizmo", "nvrtc", "cublaslt"])
def test_any_of_its_guesses_can_be_switched_on(loaded, name, tmp_path):
    api = loaded(name).api
    draft = draft_of(api, Source())
    runs = SWITCHED_OFF.findall(draft)
    every = range(len(runs))
    status = next(each for each in every if "status_type" in runs[each])
    chance = random.Random(name)
    halves = (chance.sample(every, len(runs) // 2) for _ in range(10))
    for chosen in [
        *([e] for e in every),
        *([status, e] for e in every),
        *halves,
        every,
    ]:
        profile = saved(switched_on(draft, chosen), tmp_path)
        assert unmatched(mentions(profile), [api]) == []
        if status in chosen:
            checked = checked_api(api, profile)
            assert len(checked.plans) == len(checked.calls)
    assert list(misfits(api, profile)) == []  # With every guess on.


def test_the_guesses_for_a_library_in_snake_case(loaded):
    guessed = tomllib.loads(switched_on(draft_of(loaded("gizmo").api, Source())))
    roles = guessed["roles"]
    conventions = roles["conventions"]
    assert guessed["version_macros"][2] == "GIZMO_VERSION_MICRO"
    assert guessed["version_packings"] == [{"major": 10000, "minor": 100}]
    assert guessed["version_call"] == "packed"
    assert (roles["prefix"], roles["statuses"]["describe"]) == (
        "gizmo",
        "gizmo_explain",
    )
    assert conventions["lifetimes"] == {"gizmo_box_close": "gizmo_box_open"}
    assert conventions["unowned"] == ["gizmo_stream_t", "gizmo_lid_t"]
    assert conventions["counts"] == ["n_sides"]
    assert conventions["addresses"] == ["gizmo_device_ptr"]
    assert conventions["numbers"] == ["gizmo_mask"]
    assert list(roles["hazards"]) == ["gizmo_ticket_free"]
    rules = [(each["role"], *each["names"]) for each in roles["parameters"]]
    assert rules[:2] == [("created", "box"), ("out", "ticket")]
    assert rules[2:4] == [("factor", "alpha"), ("memory", "x")]
    assert "free" not in conventions["verbs"]  # Else nothing could end a ticket.


def test_it_warns_of_an_array_that_a_getter_may_read(loaded):
    words = draft_of(loaded("gizmo").api, Source()).replace("\n##", "")
    assert "Beware of shape: before an input" in words


@pytest.fixture
def wheel(tmp_path):
    """The header of an installed wheel, which includes that of another."""
    site = tmp_path / "lib/python3/site-packages"
    files = {
        "acme/include/geoLink.h": """
            #include "types.h"
            typedef enum { OK } status;
            status __geoLinkRun_13_0(void);
        """,
        "acme/include/types.h": "enum { CUDA_R_32F };",
        "acme_geo-1.2.3.dist-info/METADATA": "Name: acme-geo\nVersion: 1.2.3\n",
        "acme_geo-1.2.3.dist-info/RECORD": "acme/include/geoLink.h,,\n",
    }
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    return site / "acme/include/geoLink.h"


@pytest.mark.parametrize(
    ("version", "needs"), [("13.0.96", {"1": ("cudart:13.0.96",)}), ("latest", None)]
)
def test_only_releases_that_load_are_guessed(loaded, wheel, version, needs, tmp_path):
    source = Source(header=wheel, against=(Release("cudart", version),))
    draft = switched_on(draft_of(loaded("gizmo").api, source))
    releases = saved(draft, tmp_path).releases
    assert (releases and releases.needs) == needs


def test_a_draft_from_a_wheel_can_be_pinned(wheel, tmp_path):
    draft = cudnngen("profile", "--header", wheel).stdout
    assert "are not in acme-geo: types.h" in draft and "data_types" not in draft
    alone = cudnngen("profile", "--header", wheel, "--bind", "geoLink*").stdout
    assert "are not in" not in alone

    def generate(profile, name="geoLink", status=0):
        saved(profile, tmp_path)
        (tmp_path / "cudnngen.toml").write_text(f"""
            format = 1
            [[bindings]]
            release = "{name}:1.2.3"
            profile = "mine.toml"
            targets = ["python"]
            output = "out"
        """)
        env = {"VIRTUAL_ENV": tmp_path}
        return cudnngen("generate", cwd=tmp_path, env=env, status=status).stderr

    reviewed = switched_on(alone)
    assert "warning" not in generate(reviewed)
    code = "".join(map(Path.read_text, tmp_path.glob("out/**/general.py")))
    assert "def geo_link_run(" in code
    unsaid = reviewed.replace("releases.exact_numbers = 3", "")
    assert "releases.exact_numbers" in generate(unsaid, status=2)
    assert "spells its name geoLink" in generate(reviewed, "geolink", status=2)


def test_a_library_with_no_status_enum(tmp_path):
    for folder in ("include", "lib"):
        (tmp_path / folder).mkdir()
    (tmp_path / "lib" / "libplain.so.0").touch()
    header = tmp_path / "include" / "plain.h"
    header.write_text("""
        #define PLAIN_VERSION "3.40.1"
        #define PLAIN_VERSION_NUMBER 3040001
        int plain_open(const char *path);
    """)
    draft = cudnngen("profile", "--header", header).stdout
    assert "A checked layer needs a status that is an enum" in draft
    profile = saved(switched_on(draft), tmp_path)
    assert (profile.roles, profile.library) == (None, "libplain.so.0")
    assert profile.version_from([3040001]) == (3, 40, 1)


def test_options_stay_text_and_no_comment_is_copied(tmp_path):
    define = "NOTE='''\"\\ \t\x7f # [roles] é"
    options = ("-D", define, "--name", "mine", "--skip", "gizmo_print")
    draft = cudnngen("profile", "--header", GIZMO, *options).stdout
    assert "sentence" in GIZMO.read_text() and "sentence" not in draft
    for text in (draft, switched_on(draft)):
        profile = saved(text, tmp_path)
        assert (profile.name, profile.defines) == ("mine", (define,))
        assert profile.skip == ("gizmo_print",)


def test_a_reviewed_draft_is_not_overwritten(tmp_path):
    file = tmp_path / "gizmo.toml"
    command = ("profile", "--header", GIZMO, "-o", file)
    assert cudnngen(*command).stdout == ""
    cudnngen(*command)
    reviewed = switched_on(file.read_text(), [0])
    file.write_text(reviewed)
    assert f"{file} exists" in cudnngen(*command, status=2).stderr
    assert file.read_text() == reviewed
