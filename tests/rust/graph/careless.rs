//! Makes each kind of typed descriptor, and calls each method of `Graph`, with careless arguments.
//!
//! An error is fine; a crash or a panic is not. `programs.py` appends the cases. This takes a
//! device's JSON, a seed and a number of rounds. It logs each argument, and counts successes.
#![allow(deprecated, unused_mut, unused_variables)]
#![forbid(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::fmt::Debug;
use std::rc::Rc;

use cudnn_checked::graph::{self, descriptors::*, Graph};
use cudnn_checked::{sys::*, Result};

thread_local! {
    static SEED: Cell<u64> = const { Cell::new(1) };
    static GRAPH: Graph = Graph::new();
    static ROUND: Cell<usize> = const { Cell::new(0) };
    /// Descriptors that could be made, which later rounds take as arguments.
    static MADE: RefCell<Vec<Rc<dyn std::any::Any>>> = RefCell::default();
}

fn below(limit: usize) -> usize {
    SEED.set(SEED.get().wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
    (SEED.get() >> 33) as usize % limit
}

/// Rounds take turns. Wild values are mostly refused at once, tame ones get further, and uniform
/// ones even make a valid convolution, which one odd value then upsets.
fn pick<T: Clone>(tame: &[T], wild: &[T]) -> T {
    let from = match (ROUND.get() % 3, below(16)) {
        (0, 0) | (1, 0..=3) => wild,
        (0, _) => &tame[..1],
        _ => tame,
    };
    from[below(from.len())].clone()
}

trait Any: Sized + Debug {
    fn one() -> Option<Self>;

    fn many() -> Option<Vec<Self>> {
        (0..pick(&[1, 1, 2], &[0, 9, 300])).map(|_| Self::one()).collect()
    }
}

fn one<T: Any>() -> Option<T> {
    T::one().inspect(|it| eprint!(" {it:?}"))
}

fn many<T: Any>() -> Option<Vec<T>> {
    T::many().inspect(|it| eprint!(" {it:?}"))
}

impl Any for i64 {
    fn one() -> Option<Self> {
        Some(pick(&[2, 1, 2, 3, 16, 16, below(999) as i64], &[0, -1, 1 << 31, i64::MAX, i64::MIN]))
    }

    fn many() -> Option<Vec<Self>> {
        let tame: [&[i64]; 6] =
            [&[1, 1], &[1, 1], &[2, 16, 16], &[256, 16, 1], &[16, 16, 4, 4], &[256, 1, 64, 16]];
        let wild = (0..[0, 1, 2, 3, 4, 9, 300][below(7)]).map(|_| Self::one());
        Some(pick(&tame, &[&wild.collect::<Option<Vec<_>>>()?]).to_vec())
    }
}

macro_rules! values {
    ($($type:ty: $tame:expr, $wild:expr;)*) => {$(
        impl Any for $type {
            fn one() -> Option<Self> {
                Some(pick(&$tame, &$wild))
            }
        }
    )*};
}

values! {
    bool: [false, false, true], [true];
    i32: [0, 1, 100], [-1, i32::MAX, i32::MIN];
    f32: [0.0, 1.0], [f32::NAN, f32::INFINITY, -1.0];
    f64: [0.0, 1.0], [f64::NAN, f64::INFINITY, -1.0];
    *mut c_void: [16 as _], [std::ptr::null_mut(), 1 as _];
    &'static str: ["{}", "", "[1]", "{\"deviceVer\":\"x\"}"], ["{", "\0", "null", "é"];
}

impl Any for cudnn_checked::Handle {
    fn one() -> Option<Self> {
        Self::new().ok()
    }
}

impl Any for graph::Tensor {
    fn one() -> Option<Self> {
        let tame: [&[i64]; 4] = [&[2, 8, 8, 8], &[8, 8, 3, 3], &[1, 8, 1, 1], &[2, 8, 8]];
        let wild: [&[i64]; 4] = [&[1], &[1; 8], &[1 << 62], &[1 << 30, 1 << 30, 1, 1]];
        let dtype = pick(&[CUDNN_DATA_HALF, CUDNN_DATA_FLOAT], &[CUDNN_DATA_BOOLEAN]);
        GRAPH.with(|g| g.input(dtype, pick(&tame, &wild)).ok())
    }
}

fn maybe<T>(draw: fn() -> Option<T>) -> Option<T> {
    pick(&[false, true], &[true]).then(draw)?
}

trait Kept: Clone + Debug + 'static {
    /// Calls each getter.
    fn read(&self);

    fn keep(self) {
        eprint!(" -> {self:?}");
        self.read();
        MADE.with_borrow_mut(|made| made.push(Rc::new(self)));
    }
}

impl<T: Kept> Any for T {
    fn one() -> Option<Self> {
        let all = MADE.with_borrow(|it| {
            Vec::from_iter(it.iter().filter_map(|e| e.downcast_ref::<T>().cloned()))
        });
        (!all.is_empty()).then(|| all[below(all.len())].clone())
    }
}

/// At most one, since cuDNN still crashes on some mixtures: see docs/graph.md.
fn operations() -> Vec<Box<dyn Operation>> {
    let drawn = (0..99).filter_map(|_| OPERATIONS[below(OPERATIONS.len())]());
    drawn.take(pick(&[1], &[0])).collect()
}

/// A matmul that works, so that there are engines to misuse.
fn keep_a_real_graph(device: &str) -> Result<()> {
    let device = DeviceProperties::builder().json(device).build()?;
    let tensor = |id| Tensor::new(id, CUDNN_DATA_HALF, &[2, 16, 16], &[256, 16, 1], 16);
    let (a, b, c) = (tensor(1)?, tensor(2)?, tensor(3)?);
    let matmul = OperationMatmul::new(&a, &b, &c, &Matmul::new(CUDNN_DATA_FLOAT)?)?;
    let graph = OperationGraph::new(&[&matmul])?;
    let advice = EngineHeuristics::builder(&graph, CUDNN_HEUR_MODE_A).device(&device).build()?;
    assert!(!advice.results()?.is_empty());
    let kinds: [(_, &[i64], &[i64]); 4] = [
        (CUDNN_DATA_HALF, &[16, 16, 3, 3], &[144, 1, 48, 16]),
        (CUDNN_DATA_HALF, &[16, 16, 3, 3], &[144, 9, 3, 1]),
        (CUDNN_DATA_FLOAT, &[1, 16, 1, 1], &[16, 1, 16, 16]),
        (CUDNN_DATA_INT32, &[1, 1, 1, 1], &[1, 1, 1, 1]),
    ];
    for (id, (dtype, shape, strides)) in (4..16).zip(kinds.into_iter().cycle()) {
        Tensor::new(id, dtype, shape, strides, 16)?.keep();
    }
    [a, b, c].into_iter().for_each(Kept::keep);
    (device.keep(), matmul.keep(), graph.keep(), advice.keep());
    Ok(())
}

fn main() -> Result<()> {
    let [_, device, seed, rounds] = &Vec::from_iter(std::env::args())[..] else { panic!() };
    SEED.set(seed.parse().unwrap());
    keep_a_real_graph(&std::fs::read_to_string(device).unwrap())?;
    let mut successes = [0; CASES.len()];
    for round in 0..rounds.parse().unwrap() {
        ROUND.set(round);
        for ((name, case), count) in CASES.iter().zip(&mut successes) {
            // A plan that works takes a second to compile.
            if *name != "ExecutionPlan" || *count == 0 {
                eprint!("\n{name}");
                *count += case().iter().count();
            }
        }
    }
    CASES.iter().zip(successes).for_each(|((name, _), count)| println!("{name} {count}"));
    Ok(())
}
