"""C's rarer members, variables and variable arguments, used from Python."""

import copy
import ctypes
import gc
import sys

import pytest

from tests.members.conftest import HEADER
from tests.support import run
from tests.support.python import generate, import_package


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    generate(folder, "--header", HEADER)
    return folder


@pytest.fixture(scope="module")
def c(package, library):
    module = import_package(package, "members_sys")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMBERS_LIBRARY", str(library))
        module.load()
    return module


def test_c_reads_the_bits_that_python_wrote(c):
    flags = c.flags_t(ready=1, level=5, id=7)
    flags.delta = -3
    assert c.flags_digest(flags) == 1 + 50 - 300 + 70000
    assert bytes(flags.storage) == bytes.fromhex("db01000007000000")
    flags.level = 9  # As in C, it loses its high bit and leaves its neighbours alone.
    assert (flags.ready, flags.level, flags.delta) == (1, 1, -3)


def test_python_reads_the_bits_that_c_wrote(c):
    kinds = c.kinds_t()
    c.kinds_fill(kinds)
    assert kinds.on is True
    assert (kinds.level, kinds.step, kinds.plain) == (c.HIGH, c.BACK, c.MIDDLE)
    assert (kinds.level.name, kinds.plain.name) == ("HIGH", "MIDDLE")
    assert (kinds.small, kinds.wide, kinds.whole) == (-2, 0xFEDCBA9876, -5)
    assert (kinds.first, kinds.second) == (b"one", b"two")
    assert (kinds.bytes, kinds.storage_) == (11, 12)


def test_packed_unions_and_anonymous_members(c):
    tight = c.tight_t(low=7, across=2**63 + 1, odd=-2)
    tight.flags.id = 3
    assert bytes(tight).hex() == "0f0000000000000004" "feffffff" "0000000003000000"
    overlay = c.overlay_t(all=0x1234_FFF5)
    assert (overlay.nibble, overlay.half) == (5, -11)
    assert c.pixel_t(green=63).rgb == 0x7E0
    assert c.slot_t(real=1.0).whole == 0x3F80_0000


def test_stored_fields_keep_what_they_point_to(c):
    kinds = c.kinds_t()
    kinds.first, kinds.second = b"a" * 40 + bytes([98]), b"c" * 40 + bytes([100])
    assert len(kinds._objects) == 2


def test_only_the_odd_field_is_bytes(c):
    mixed = c.mixed_t(id=9)
    assert c.mixed_id(mixed) == 9
    assert (len(mixed.weight), len(mixed.storage)) == (16, 32)


def test_over_aligned_structs_are_allocated_aligned(c):
    kept = []
    for _ in range(20):
        one, holder = c.map_t(), c.holder_t(1, last=2)
        kept += [one, copy.copy(one), c.map_t.from_buffer_copy(one), c.either_t().map]
        kept += [(c.map_t * 3)()[1], (2 * (c.map_t * 2))()[1][1], holder.maps[1]]
        kept += [(c.holder_t * 2)()[1].maps[0], copy.deepcopy(holder).maps[0]]
    gc.collect()
    assert {c.encode(each) for each in kept} == {0}
    assert c.encode((c.map_t * 2)()) == 0
    sizes = list(map(ctypes.sizeof, (c.map_t, c.holder_t, c.either_t)))
    assert sizes == [128, 384, 192]
    assert c.holder_t(1, (c.map_t * 2)(), 5).last == 5


def test_initializers(c):
    config = c.CONFIG_INITIALIZER()
    assert c.config_is_default(config)
    config.blocking = 0
    assert c.CONFIG_INITIALIZER().blocking == -1
    assert (c.NAMED().name, c.NAMED().magic) == ("café!".encode(), 7)
    assert bytes(c.UNIT()).hex() == "0000803f00000080"
    scene = c.SCENE_INIT()
    assert [(each.x, each.y) for each in scene.corners] == [(0, 0), (1.5, 2)]
    assert bytes(scene)[16:24] == b"a\0b\0\0\0\0\0"
    assert (scene.note[:5], scene.ratio, scene.level) == (b"note\0", 0.25, c.HIGH)
    assert (scene.flags.ready, scene.flags.delta, scene.flags.id) == (1, -3, 9)
    assert scene.cookie == 2**64 - 1 and not scene.done


def test_variables(c):
    assert c.lib_version().value == b"1.2.3"
    assert c.lib_debug().value == 5
    c.lib_debug().value = 6
    assert c.debug_level() == 6
    assert list(c.lib_table()) == [2, 3, 5, 7]
    assert (c.lib_origin().y, c.lib_renamed().value) == (2, 2)
    assert c.lib_names()[:3] == [b"a", b"b", None]
    assert ctypes.cast(c.lib_hidden(), ctypes.POINTER(ctypes.c_int))[0] == 42
    assert c.lib_hook()(4) == 8
    assert c.is_available("lib_renamed") and not hasattr(c, "lib_error")


def test_a_macro_is_a_second_name_for_a_variable(c):
    assert ctypes.addressof(c.LIB_RENAMED()) == ctypes.addressof(c.lib_renamed())


def test_a_variable_keeps_what_it_points_to(c):
    c.lib_title().value = b"t" * 40 + bytes([33])
    others = [b"x" * 40 + bytes([n]) for n in range(100)]  # They would take its place.
    assert c.lib_title().value == b"t" * 40 + b"!" not in others


def test_variable_arguments_are_promoted(c):
    def printed(format_, *more):
        out = ctypes.create_string_buffer(200)
        c.lib_print(out, format_, *more)
        return out.value.decode()

    assert printed(b"plain") == "plain"
    assert printed(b"%d %ld %lu", -1, -(2**40), 2**63) == f"-1 {-(2**40)} {2**63}"
    assert printed(b"%g %g", 1.5, ctypes.c_float(2.5)) == "1.5 2.5"
    small = ctypes.c_short(-2), ctypes.c_ubyte(200), ctypes.c_char(b"x"), True, c.HIGH
    assert printed(b"%d %d %c %d %d", *small) == "-2 200 x 1 3"
    assert printed(b"%s %p %p", b"s", None, c.ctx_t(2**40)) == "s (nil) 0x10000000000"
    numbers = [n / 2 if n % 2 else n for n in range(24)]  # More than registers hold.
    assert printed(b"%d %g " * 12, *numbers).split() == list(map(str, numbers))
    for wrong, error in (
        ("a", TypeError),
        (c.spot_t(), TypeError),
        (2**64, OverflowError),
    ):
        with pytest.raises(error):
            printed(b"", wrong)


def test_flexible_arrays(c):
    text, numbers = c.make_text().contents, c.make_numbers().contents
    assert text.body[: text.len] == ctypes.string_at(text.body, 5) == b"he\0lo"
    numbers.items[1] = -1
    assert numbers.items[: numbers.count] == [7, -1, 9]
    assert ctypes.addressof(numbers.items) == ctypes.addressof(numbers) + 4
    room = ctypes.create_string_buffer(b"\0" * 8 + b"tail")
    assert c.slot_t.from_buffer(room).tail[:4] == b"tail"
    for whole in (len, list, bytes, lambda body: body.value):
        with pytest.raises(TypeError, match="length"):
            whole(text.body)


def test_callbacks_return_addresses(c):
    for result in (c.ctx_t(2**40), 2**40, ctypes.c_void_p(2**40)):
        assert c.call_open(c.open_fn(lambda result=result: result)) == 2**40
    assert c.call_open(c.open_fn(lambda: None)) == 0
    for make in (ctypes.pointer, ctypes.byref, lambda n: (ctypes.c_int * 1)(n)):
        assert c.call_pointer(c.pointer_fn(lambda f=make: f(ctypes.c_int(7)))) == 7
    assert c.call_maker(c.maker_fn(lambda: c.unary_fn(lambda n: n + 1)), 4) == 5


def test_a_callback_that_fails_returns_null(c, capsys):
    for function in (lambda: 1 / 0, lambda: "text", lambda: 1.5):
        assert c.call_open(c.open_fn(function)) == 0
        assert "Error" in capsys.readouterr().err


def test_a_callback_that_fails_returns_zero(c, capsys):
    for function in (lambda n: n / 0, lambda n: None, lambda n: 1.5):
        assert c.call_maker(c.maker_fn(lambda f=function: c.unary_fn(f)), 4) == 0
        assert "Error" in capsys.readouterr().err


def test_callbacks_of_one_signature_are_interchangeable(c):
    assert c.address_of_destructor(c.TRANSIENT) == -1
    assert bytes(c.owner_t(c.TRANSIENT)) == b"\xff" * 8
    with pytest.raises(ctypes.ArgumentError):
        c.address_of_destructor(c.unary_fn(abs))
    with pytest.raises(TypeError):
        c.owner_t(c.unary_fn(abs))


def test_bytes_pass_only_for_const_bytes(c):
    assert c.sum_bytes(b"\xff\0\1", b"\xff\0\2", 3) == 257
    assert c.sum_bytes((ctypes.c_ubyte * 1)(4), ctypes.c_int8(1), 1) == 5
    with pytest.raises(ctypes.ArgumentError):
        c.clear_bytes(b"abc", 3)


def test_the_package_passes_a_type_checker(package):
    run(sys.executable, "-m", "mypy", "--strict", "members_sys", cwd=package)
