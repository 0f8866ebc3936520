"""A checked layer for a library that is not cuDNN, with names that Python reserves."""

import sys

from tests.support import build_library, run
from tests.support.python import generate, run_program

HEADER = """
#include <stdbool.h>
typedef enum { TOY_STATUS_OK, TOY_STATUS_BAD } toyStatus_t;
typedef struct toyBox *toyBox_t;
toyStatus_t toyCreateBox(const char *str, toyBox_t *box);
void toyDestroyBox(toyBox_t box);
void toySetInner(toyBox_t self, toyBox_t in);
toyStatus_t toyGetSizes(toyBox_t box, int *count, bool *len, toyBox_t *in);
toyStatus_t raise(short lambda);
int toyAlive(void);
"""
SOURCE = """
#include "toy.h"
struct toyBox { int count; toyBox_t in; } boxes[4];
int made, alive;
toyStatus_t toyCreateBox(const char *str, toyBox_t *box) {
    alive++;
    for (*box = &boxes[made++]; *str++;) (*box)->count++;
    return 0;
}
void toyDestroyBox(toyBox_t box) { alive--; }
void toySetInner(toyBox_t self, toyBox_t in) { self->in = in; }
toyStatus_t toyGetSizes(toyBox_t box, int *count, bool *len, toyBox_t *in) {
    *count = box->count, *len = true, *in = box->in;
    return 0;
}
toyStatus_t raise(short lambda) { return lambda; }
int toyAlive(void) { return alive; }
"""
PROFILE = """
format = 1
status_type = "toyStatus_t"
[roles]
prefix = "toy"
"""
PROGRAM = """
    from toy_sys import checked

    outer = checked.Box("né")
    checked.set_inner(outer, in_=checked.Box(str_="a"))
    sizes = checked.get_sizes(outer)
    print(sizes.count_, sizes.len_, checked.get_sizes(sizes.in_), checked.alive())
    del sizes
    outer.close()
    try:
        checked.raise_(lambda_=1)
    except checked.ToyError as error:
        print(error, checked.alive())
"""


def test_a_profile_of_a_few_lines_gives_a_checked_layer(tmp_path):
    for name, text in {"toy.h": HEADER, "toy.c": SOURCE, "toy.toml": PROFILE}.items():
        (tmp_path / name).write_text(text)
    library = build_library(tmp_path, "toy", tmp_path / "toy.c")
    out = tmp_path / "out"
    generate(out, "--header", tmp_path / "toy.h", "--profile", tmp_path / "toy.toml")
    printed = run_program(PROGRAM, out, env={"TOY_LIBRARY": library}).stdout
    assert printed.splitlines() == [
        "3 True GetSizesResult(count_=1, len_=True, in_=None) 2",
        "raise returned TOY_STATUS_BAD 0",
    ]
    module = out / "toy_sys" / "checked"
    run(sys.executable, "-m", "black", "--check", "--diff", "--fast", module)
    run(sys.executable, "-m", "ruff", "check", "--no-cache", "--select", "F", module)
