"""Generated code names an enum's value wherever the value has a name."""

import pytest

from cudnngen import targets
from cudnngen.profiles import Profile
from cudnngen.sources import Source, load

CONSTANTS = """
typedef enum { SLOW, FAST = 47 } speed;
#define USUAL ((speed)47)
#define ODD ((speed)3)
"""
DEFAULTS = "enum class Speed { kSlow, kFast = 47 }; struct Job { Speed speed{47}; };"


def rendered(language, api):
    files = targets.render(language, targets.Bindings(api, Profile())).files
    return "".join(files.values())


@pytest.mark.parametrize(
    ("language", "named", "unnamed"),
    [
        ("rust", "USUAL: speed = crate::FAST;", "ODD: speed = speed(3);"),
        ("java", "int USUAL = FAST;", "int ODD = 3;"),
        ("python", "USUAL: _t.Final = FAST\n", "ODD: _t.Final = speed(3)\n"),
    ],
)
def test_a_constant(read, language, named, unnamed):
    text = rendered(language, read(CONSTANTS))
    assert named in text and unnamed in text


def test_a_default_value(tmp_path):
    (tmp_path / "job.hpp").write_text(DEFAULTS)
    api = load(Source(header=tmp_path / "job.hpp", language="c++")).api
    assert "__value.speed = crate::Speed_kFast;" in rendered("rust", api)
    assert "(0, _c.c_int, Speed_kFast)," in rendered("python", api)
    assert "// speed = Speed_kFast" in rendered("java", api)
