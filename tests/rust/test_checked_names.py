"""Names that the checked crate has in common with C."""

from tests.support.rust import generate_crate, lint

HEADER = """
typedef enum { OK, FAILED } Status;
typedef struct window *Window;
Status open_window(Window *made);
Status close_window(Window window);
"""
PROFILE = """
format = 2
status_type = "Status"
roles.conventions.lifetimes = { close = "open" }
"""


def test_a_class_may_have_the_name_of_its_typedef(tmp_path):
    header, profile = tmp_path / "panes.h", tmp_path / "panes.toml"
    header.write_text(HEADER)
    profile.write_text(PROFILE)
    crate = generate_crate(tmp_path / "out", "--header", header, "--profile", profile)
    assert "pub struct Window(" in (crate / "checked/src/handles.rs").read_text()
    lint(crate / "checked")
