//! Each result that the comments of tests/cases/all.h give.

#![allow(deprecated)]

use std::ffi::*;
use std::mem::{align_of, offset_of, size_of};
use std::ptr::{null, null_mut};

use cases_sys::*;

// The header has an enumerator of this name, which the glob above brings in.
use std::option::Option::None;

fn enums() {
    assert_eq!(STATUS_OLD, STATUS_BAD);
    assert_eq!(status_t::STATUS_BAD, status_t(2000));
    assert_eq!(format!("{STATUS_OLD:?}"), "STATUS_BAD");
    assert_eq!(format!("{:?}", r#match), "match");
    assert_eq!(cases_sys::None, reserved_t(0));
    assert_eq!((FLAG_TOP.0, SIGN_LOW.0), (2147483648_u32, -1 as c_int));
    assert_eq!((ONLY_ONE, NO_TYPE), (single_t(0), 7));
    assert_eq!((size_of::<tiny_t>(), size_of::<huge_t>()), (1, 8));
    unsafe {
        let unlisted = run(FLAG_TOP, SIGN_LOW);
        assert_eq!(format!("{unlisted:?}"), "status_t(3015)");
        assert!(matches!(run_old(), STATUS_BAD));
        assert_eq!(tiny_echo(FAVOURITE).0, 200);
        assert_eq!(huge_echo(HUGE_TOP).0, 1 << 32);
    }
}

fn constants() {
    assert_eq!((ERROR_ON, ALL_BITS), (2_u32, u32::MAX));
    assert_eq!((SHORT_MAX, WRAPPED), (65535_u16, 44_u8));
    assert_eq!((OCTAL, OLD_PATCH, LIMIT), (8_i32, 7_i32, 12_i32));
    assert_eq!((LONG_ZERO, TOP_BIT), (0 as c_long, 1_u64 << 63));
    assert_eq!((HALF, NEGATIVE_HALF, BAD_CATEGORY), (3, -3, 2000));
    assert_eq!((EPSILON, ENDLESS), (1e-5_f32, f64::INFINITY));
    assert_eq!(
        (GREETING.to_str(), CAFE.to_str()),
        (Ok("a\"b\\c"), Ok("café\n"))
    );
    let queue: queue_t = DEFAULT_QUEUE;
    assert_eq!((queue as usize, ALL_ONES as usize), (1, usize::MAX));
}

fn macros() {
    const AT_COMPILE_TIME: c_int = CATEGORY(3007);
    assert_eq!((AT_COMPILE_TIME, CATEGORY(-3007)), (3000, -3000));
    assert_eq!((IS_BIG(102), IS_BIG(101), IS_BIG(2)), (1, -1, -1));
    assert_eq!((HIGH_WORD(5 << 32), BIT(31)), (5, 1_u32 << 31));
    assert_eq!(LOW_BYTE(0x101), 0xfe_u8);
    assert_eq!(unsafe { (bump(), BUMP()) }, (1, 2));
}

fn records() {
    assert_eq!(size_of::<tagged_t>(), 24);
    assert_eq!(
        (
            offset_of!(tagged_t, anon1.real),
            offset_of!(tagged_t, named)
        ),
        (8, 16)
    );
    assert_eq!((size_of::<perf_t>(), size_of::<node_t>()), (32, 56));
    assert_eq!((size_of::<packed_t>(), size_of::<bits_t>()), (5, 4));
    assert_eq!((size_of::<list_t>(), align_of::<vector_t>()), (4, 16));
    assert_eq!(node::default().grid, [[0; 3]; 2]);
    assert_eq!(format!("{:?}", number_t::default()), "number_t { .. }");
    assert_eq!(
        words_t {
            r#type: 1,
            self_: 2,
            ..Default::default()
        }
        .class,
        0
    );
    unsafe {
        let point = point_scale(point_t { x: 1.0, y: 2.0 }, 1.5);
        assert_eq!(point, point_t { x: 1.5, y: 3.0 });
        assert_eq!(
            frame_sum(frame_t {
                values: [1.0, 2.0, 4.0],
                origin: point
            }),
            10.0
        );
        assert_eq!(number_whole(number_t { whole: 9 }), 9);
        assert_eq!(
            vector_sum(&vector_t {
                lanes: [1.0, 2.0, 3.0, 4.0]
            }),
            10.0
        );
        let mixed = mixed_t {
            wide: -1,
            flag: true,
            small: -2,
            label: c"tag".as_ptr(),
        };
        assert_eq!(CStr::from_ptr(label_of(&mixed)), c"tag");
    }
}

fn functions() {
    unsafe {
        assert_eq!(workspace(1 << 40), (1 << 40) + 1);
        let (dims, handles): (dims_t, _) = ([0, 0, 0, 1], [null_mut(), 4 as desc_t]);
        describe(
            dims.as_ptr(),
            [0, 2].as_ptr(),
            3 as desc_t,
            handles.as_ptr(),
        );
        assert_eq!(
            (describe_v2(1 as desc_t), describe_any(2 as desc_t)),
            (1235, 1236)
        );
        assert_eq!(keywords(1, 2, 3, 4, 5, 6), 123456);
        assert_eq!(unnamed(1, 0.5), 6);
        let mut buffer: [c_char; 8] = [1; 8];
        assert_eq!(name_of(buffer.as_mut_ptr()), 5);
        assert_eq!(CStr::from_ptr(buffer.as_ptr()), c"cases");
        let mut values = [1.0, 2.0];
        scale(values.as_mut_ptr(), 2);
        assert_eq!(values, [2.0, 4.0]);
        let opened: *mut struct_session = session_open(7);
        assert_eq!(context_echo(opened.cast()) as usize, 7);
        assert_eq!(grid_corner([[1, 2, 3], [4, 5, 6]].as_ptr()), 6);
        assert!(is_odd(255) && !is_odd(254));
        assert_eq!(
            count_names([c"a".as_ptr(), c"b".as_ptr(), null()].as_ptr()),
            2
        );
        assert_eq!(is_null_file(null_mut()), 1);
        assert_eq!((renamed(), r#yield(1)), (2, 2));
    }
    let _same_type_in_both_modes: unsafe fn(usize) -> usize = workspace;
    assert!(["workspace", "describe_any", "renamed", "yield"].map(is_available) == [true; 4]);
    assert!(!is_available("absent") && !is_available("malloc"));
}

unsafe extern "C" fn subtract(left: c_int, right: c_int) -> c_int {
    left - right
}

unsafe extern "C" fn log(
    severity: c_int,
    user: *mut c_void,
    perf: *const perf_t,
    text: *const c_char,
) {
    *user.cast() = format!("{severity} {:?} {:?}", *perf, CStr::from_ptr(text));
}

fn callbacks() {
    let mut seen = String::new();
    unsafe {
        assert_eq!(set_logger(None, null_mut()), 0);
        assert_eq!(set_logger(Some(log), (&raw mut seen).cast()), 1);
        assert_eq!(apply(Some(subtract), 5, 3), 2);
        let operations = operations_t {
            combine: adder(),
            reset: None,
        };
        assert_eq!(operations_run(&operations, 5, 3), 8);
    }
    let perf = "perf_t { algo: 3, time: 1.5, memory: 1099511627776, reserved: [7, 8, 9] }";
    assert_eq!(seen, format!("2 {perf} \"hello\""));
}

fn main() {
    enums();
    constants();
    macros();
    records();
    functions();
    callbacks();
    println!("all cases hold");
}
