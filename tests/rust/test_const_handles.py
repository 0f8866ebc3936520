"""A handle, or an address that is returned, may point to `const`, as in cuSPARSE."""

from tests.support.rust import generate_crate, lint

HEADER = """
typedef enum { OK } status;
typedef const struct view *view_t;
typedef void *token_t;
status view_open(view_t *view);
status view_close(view_t view);
status view_use(view_t view, token_t token);
status view_get(view_t view, const void **values);
status token_open(token_t *token);
status token_close(token_t token);
"""
PROFILE = """
format = 2
status_type = "status"
roles.conventions = { lifetimes = { close = "open" }, other_verbs_use = true }
roles.parameters = [{ names = "values", role = "out" }]
"""


def test_its_class_compiles(tmp_path):
    header, profile = tmp_path / "views.h", tmp_path / "views.toml"
    header.write_text(HEADER)
    profile.write_text(PROFILE)
    crate = generate_crate(tmp_path / "crate", "--header", header, "--profile", profile)
    assert "pub struct View(" in (crate / "checked/src/handles.rs").read_text()
    assert "fn view_get(" in (crate / "checked/src/functions.rs").read_text()
    lint(crate / "checked")
