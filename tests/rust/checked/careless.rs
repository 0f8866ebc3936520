//! Calls each safe function with careless arguments. An error is fine; a crash is not.
//!
//! `tests/support/careless.py` appends the parts that depend on the release.
//! Takes a number of rounds, then any cases to pick. Prints how often each case succeeded.
#![allow(deprecated, dead_code)]
#![forbid(unsafe_code)]

use std::cell::Cell;

use cudnn_checked::{sys::*, *};

thread_local!(static SEED: Cell<u64> = const { Cell::new(1) });
thread_local!(static MOOD: Cell<Mood> = const { Cell::new(Mood::Wild) });

/// Wild values are all refused early, and tame ones get further. Sizes that are all 2 even make
/// a valid convolution, which one odd value then upsets.
#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Wild,
    Tame,
    Uniform,
    /// Uniform, and never large: for calls that run kernels.
    Small,
}

fn below(limit: usize) -> usize {
    SEED.set(SEED.get().wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
    (SEED.get() >> 33) as usize % limit
}

fn pick<T: Copy>(tame: &[T], wild: &[T]) -> T {
    let from = match (MOOD.get(), below(60)) {
        (Mood::Small, 0) => &wild[..1],
        (Mood::Wild, 0..=14) | (_, 0) => wild,
        (Mood::Uniform | Mood::Small, 4..) => &tame[..1],
        _ => tame,
    };
    from[below(from.len())]
}

trait Any {
    fn any() -> Self;
}

fn any<T: Any>() -> T {
    T::any()
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Any for $type {
            fn any() -> Self {
                pick(&[2, 1, 1, 1, 2, 3, 4, 4, 8], &[0, 0, -1, 9, 1 << 16, i32::MAX, i32::MIN]) as _
            }
        }
    )*};
}
numbers!(i32, u32, i64, u64, usize, f32, f64);

macro_rules! enums {
    ($($type:ident $listed:expr,)*) => {$(
        impl Any for $type {
            fn any() -> Self {
                let listed = $listed;
                let often = &listed[..listed.len().min(pick(&[2, 999], &[999]))];
                Self(pick(often, &[-1, 99, i32::MAX]))
            }
        }
    )*};
}

/// A new one is sometimes left as it is, but mostly set until that succeeds.
macro_rules! descriptors {
    ($($type:ident $new:expr, $setters:expr;)*) => {$(
        impl Any for $type {
            fn any() -> Self {
                let setters: &[fn(&mut Self) -> bool] = &$setters;
                let mut made = (0..).find_map(|_| $new.ok()).unwrap();
                for _ in 0..if setters.is_empty() { 0 } else { pick(&[1, 2, 3], &[0]) } {
                    let set = setters[below(setters.len())];
                    (0..30).any(|_| set(&mut made));
                }
                made
            }
        }
    )*};
}

impl<T: Any> Any for Vec<T> {
    fn any() -> Self {
        (0..pick(&[4, 4, 4, 4, 2, 2, 3, 5], &[0, 1, 8, 9, 13, 300])).map(|_| any()).collect()
    }
}

impl<T: Any> Any for Option<T> {
    fn any() -> Self {
        (below(3) > 0).then(any)
    }
}

/// Every safe setter and getter on one attribute, whatever its type.
fn misuse_attribute(descriptor: &mut BackendDescriptor, name: cudnnBackendAttributeName_t) {
    let _ = descriptor.get_i64_array(name);
    let _ = descriptor.get_bool_array(name);
    let _ = descriptor.get_pointer_array(name);
    let _ = descriptor.get_string(name);
    let _ = descriptor.get_handle(name);
    let _ = descriptor.get_array::<cudnnDataType_t>(name);
    for length in [0, 1, 300] {
        let _ = descriptor.set_i64(name, vec![any(); length]);
        let _ = descriptor.set_f32(name, vec![any(); length]);
        let _ = descriptor.set_f64(name, vec![any(); length]);
        let _ = descriptor.set_bool(name, vec![true; length]);
        let _ = descriptor.set(name, vec![any::<cudnnDataType_t>(); length]);
        let _ = descriptor.set_string(name, &"x".repeat(length));
    }
}

fn misuse_kind(kind: cudnnBackendDescriptorType_t) -> bool {
    let Ok(mut descriptor) = BackendDescriptor::new(kind) else { return false };
    for &name in ATTRIBUTES {
        misuse_attribute(&mut descriptor, cudnnBackendAttributeName_t(name));
    }
    true
}

/// Its name, whether it needs a GPU, and one round, which tells whether the call succeeded.
type Case = (&'static str, bool, fn(Option<&Handle>) -> bool);

fn main() {
    let mut arguments = std::env::args().skip(1);
    let rounds: usize = arguments.next().unwrap().parse().unwrap();
    let chosen = Vec::from_iter(arguments);
    let handle = Handle::new().ok();
    for &(name, needs_gpu, case) in CASES {
        if needs_gpu && handle.is_none() || !(chosen.is_empty() || chosen.contains(&name.into())) {
            continue;
        }
        print!("{name} ");
        std::io::Write::flush(&mut std::io::stdout()).unwrap();
        SEED.set(1);
        let rounds = if name.ends_with("_DESCRIPTOR") { rounds.min(1) } else { rounds };
        let successes = (0..rounds).filter(|round| {
            let runs_kernels = name.starts_with("find_") || name.starts_with("build_");
            let moods = [Mood::Wild, Mood::Tame, Mood::Uniform];
            MOOD.set(if runs_kernels { Mood::Small } else { moods[round % 3] });
            case(handle.as_ref())
        });
        println!("{}", successes.count());
    }
}
