use members_sys::*;
use std::ffi::{c_char, c_int, c_long, CStr};

fn text(start: *const c_char) -> &'static str {
    unsafe { CStr::from_ptr(start) }.to_str().unwrap()
}

fn bit_fields() {
    let mut flags = flags_t { bytes: [0; 8] };
    flags.set_ready(1);
    flags.set_level(5);
    flags.set_delta(-3);
    flags.id = 7;
    assert_eq!(unsafe { flags_digest(&flags) }, 1 + 50 - 300 + 70000);
    assert_eq!(flags.bytes, [0xdb, 1, 0, 0, 7, 0, 0, 0]);
    flags.set_level(9);
    assert_eq!((flags.ready(), flags.level(), flags.delta()), (1, 1, -3));

    let mut kinds = kinds_t::default();
    unsafe { kinds_fill(&mut kinds) };
    assert_eq!((kinds.on(), kinds.level(), kinds.step()), (true, HIGH, BACK));
    assert_eq!((kinds.small(), kinds.wide(), kinds.whole()), (-2, 0xfedcba9876, -5));
    assert_eq!((text(kinds.second), kinds.plain, kinds.bytes_), ("two", MIDDLE, 11));

    let mut tight = tight_t::default();
    tight.set_low(7);
    tight.set_across(1 << 63 | 1);
    tight.set_odd(-2);
    tight.set_flags(flags);
    assert_eq!(tight.bytes[..13], [15, 0, 0, 0, 0, 0, 0, 0, 4, 0xfe, 0xff, 0xff, 0xff]);
    assert_eq!((tight.odd(), tight.flags().id), (-2, 7));

    let mut overlay = overlay_t::default();
    overlay.all = 0x1234_fff5;
    assert_eq!((overlay.nibble(), overlay.half()), (5, -11));

    let mut mixed = mixed_t::default();
    mixed.id = 9;
    assert_eq!((unsafe { mixed_id(&mixed) }, mixed.weight.len()), (9, 16));
}

fn initializers() {
    assert_eq!(unsafe { config_is_default(&CONFIG_INITIALIZER) }, 1);
    let changed = config_t { blocking: 0, ..NAMED };
    assert_eq!((text(changed.name), changed.magic), ("café!", 7));
    assert!(UNIT.y.is_sign_negative());
    let scene = SCENE_INIT;
    assert_eq!(scene.corners[1], spot_t { x: 1.5, y: 2.0 });
    assert_eq!(scene.title[..4], [97, 0, 98, 0]);
    assert_eq!((text(scene.note), unsafe { scene.anon1.ratio }), ("note", 0.25));
    assert_eq!((scene.flags.ready(), scene.flags.delta(), scene.flags.id), (1, -3, 9));
    assert_eq!((scene.cookie as isize, MIXED_INIT.id), (-1, 4));
}

unsafe fn symbols() {
    assert_eq!(text(lib_version()), "1.2.3");
    assert_eq!(*lib_debug(), 5);
    *lib_debug() = 6;
    assert_eq!(debug_level(), 6);
    assert_eq!(*lib_table(), [2, 3, 5, 7]);
    assert_eq!(((*lib_origin()).y, *lib_renamed()), (2.0, 2));
    assert_eq!(text(*lib_names().add(1)), "b");
    assert_eq!(*lib_hidden().cast::<c_int>(), 42);
    assert_eq!((*lib_hook()).unwrap()(4), 8);

    let mut out = [0; 64];
    let format = c"%d %ld %g %s".as_ptr();
    lib_log(out.as_mut_ptr(), format, HIGH, c_long::MIN, 1.5, c"s".as_ptr());
    assert_eq!(text(out.as_ptr()), "3 -9223372036854775808 1.5 s");
    assert_eq!(lib_print(out.as_mut_ptr(), c"plain".as_ptr()), 5);
}

fn main() {
    bit_fields();
    initializers();
    unsafe { symbols() };
    assert_eq!(unsafe { encode(&mut Box::<holder_t>::default().maps[1]) }, 0);
    assert!(is_available("lib_renamed"));
}
