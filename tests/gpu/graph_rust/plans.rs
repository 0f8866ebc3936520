//! What the examples leave out. It is built among them, and takes the name of one check.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use cudnn_checked::graph::*;
use cudnn_checked::{sys::*, ErrorKind, Handle};
use cudnn_examples::reference::{attend, compare_within, random};
use cudnn_examples::{use_first_gpu, Buffer, Result};

const HEADS: [i32; 4] = [2, 4, 128, 64];
const A: [i32; 4] = [1, 1, 64, 32];
const B: [i32; 4] = [1, 1, 32, 128];
const BIAS: [i32; 4] = [1, 1, 1, 128];

/// Calls a function of the driver whose parameters are all pointers or small numbers.
macro_rules! driver {
    ($name:ident($($value:expr),*)) => {{
        type Function = unsafe extern "C" fn(usize, usize, usize) -> i32;
        let library = libloading::Library::new("libcuda.so.1")?;
        let all = [$($value as usize,)* 0, 0];
        let status = library.get::<Function>(stringify!($name).as_bytes())?(all[0], all[1], all[2]);
        assert_eq!(status, 0, stringify!($name));
    }};
}

/// A plan's inputs on the GPU, and room for its output and workspace.
struct Arrays(Vec<Buffer>, Buffer);

impl Arrays {
    fn new(plan: &Plan, inputs: &[Vec<f32>]) -> Result<Self> {
        let mut buffers: Vec<_> =
            Result::from_iter(inputs.iter().map(|it| Buffer::upload_bfloat16(it)))?;
        buffers.push(Buffer::upload(&vec![0xff_u8; plan.outputs()[0].size_in_bytes()])?);
        Ok(Self(buffers, Buffer::new(plan.workspace_size())?))
    }

    fn paired(&self, plan: &Plan) -> Vec<(Tensor, Memory)> {
        let tensors = plan.inputs().iter().chain(plan.outputs()).copied();
        tensors.zip(self.0.iter().map(Buffer::memory)).collect()
    }

    fn run(&self, plan: &Plan, stream: cudaStream_t) -> Result<()> {
        Ok(unsafe { plan.run(&self.paired(plan), self.1.memory(), stream) }?)
    }

    fn output(&self) -> Result<Vec<f32>> {
        self.0.last().unwrap().download_bfloat16()
    }
}

fn attention(options: BuildOptions) -> Result<Plan> {
    let g = Graph::new();
    let input = || g.input(CUDNN_DATA_BFLOAT16, &HEADS.map(i64::from));
    let causal = AttentionOptions { causal: true, ..Default::default() };
    let o = g.attention_with(input()?, input()?, input()?, causal)?;
    Ok(g.build_with(&[o], options)?)
}

fn check_attention(plan: &Plan) -> Result<()> {
    let inputs = [HEADS; 3].map(random);
    let arrays = Arrays::new(plan, &inputs)?;
    arrays.run(plan, null_mut())?;
    let expected = attend(&inputs[0], &inputs[1], &inputs[2], HEADS);
    compare_within("attention", &arrays.output()?, &expected, 0.01)
}

/// With a number among its operands, which the plan must pass by value.
fn matmul(options: BuildOptions) -> Result<Plan> {
    let g = Graph::new();
    let input = |shape: [i32; 4]| g.input(CUDNN_DATA_BFLOAT16, &shape.map(i64::from)[1..]);
    let (a, b, bias) = (input(A)?, input(B)?, input(BIAS)?);
    let y = g.gelu(g.add(g.multiply(g.matmul(a, b)?, 0.25)?, bias)?)?;
    Ok(g.build_with(&[y], options)?)
}

fn check_matmul(plan: &Plan, run: impl Fn(&Arrays) -> Result<()>) -> Result<()> {
    let inputs = [A, B, BIAS].map(random);
    let [a, b, bias] = &inputs;
    let expected = Vec::from_iter((0..64 * 128).map(|at| {
        let product: f32 = (0..32).map(|k| a[at / 128 * 32 + k] * b[k * 128 + at % 128]).sum();
        let x = product * 0.25 + bias[at % 128];
        // Within 0.001 of the exact form.
        0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044715 * x.powi(3))).tanh())
    }));
    let arrays = Arrays::new(plan, &inputs)?;
    run(&arrays)?;
    compare_within("matmul", &arrays.output()?, &expected, 0.02)
}

fn runs(plan: &Plan) -> Result<()> {
    check_matmul(plan, |arrays| arrays.run(plan, null_mut()))
}

fn autotune() -> Result<()> {
    // The second engine is said to be the fastest. Each is run, so each must be right.
    let seen = RefCell::new(Vec::new());
    let timer = |plan: &Plan| {
        let start = Instant::now();
        runs(plan)?;
        seen.borrow_mut().push(plan.descriptor().as_untyped().as_raw());
        Ok(if seen.borrow().len() == 2 { Duration::ZERO } else { start.elapsed() })
    };
    let plan = matmul(BuildOptions { autotune: Some(&timer), ..Default::default() })?;
    assert_eq!(plan.descriptor().as_untyped().as_raw(), seen.borrow()[1]);
    Ok(())
}

fn capture() -> Result<()> {
    let handle = Handle::new()?;
    let plan =
        matmul(BuildOptions { handle: Some(&handle), deterministic: true, ..Default::default() })?;
    drop(handle);
    check_matmul(&plan, |arrays| unsafe {
        let [mut stream, mut graph, mut launchable] = [null_mut::<c_void>(); 3];
        driver!(cuStreamCreate(&raw mut stream, 0));
        driver!(cuStreamBeginCapture_v2(stream, 0));
        arrays.run(&plan, stream.cast())?;
        driver!(cuStreamEndCapture(stream, &raw mut graph));
        assert!(arrays.output()?[0].is_nan(), "nothing runs during a capture");
        driver!(cuGraphInstantiateWithFlags(&raw mut launchable, graph, 0));
        driver!(cuGraphLaunch(launchable, stream));
        driver!(cuStreamSynchronize(stream));
        Ok(())
    })
}

/// Those that need the driver. The others are checked with no GPU.
fn refusals() -> Result<()> {
    let plan = matmul(BuildOptions::default())?;
    let arrays = Arrays::new(&plan, &[A, B, BIAS].map(random))?;
    let (mut host, mut pinned) = (vec![0_u128; 4096], null_mut::<c_void>());
    unsafe { driver!(cuMemAllocHost_v2(&raw mut pinned, 65536)) };
    let freed = Buffer::new(1 << 26)?.memory();
    for wrong in [Memory::new(host.as_mut_ptr().cast(), 65536), Memory::new(pinned, 65536), freed] {
        let mut paired = arrays.paired(&plan);
        paired[1].1 = wrong;
        let error = unsafe { plan.run(&paired, arrays.1.memory(), null_mut()) }.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Refused);
        assert_eq!(error.to_string(), "run: input 1 is not in a GPU's memory");
    }
    assert!(arrays.output()?.iter().all(|each| each.is_nan()));
    runs(&plan)
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args());
    let file = || std::fs::read_to_string(&arguments[2]);
    let described =
        |device: &Device| attention(BuildOptions { device: Some(device), ..Default::default() });
    if arguments[1] == "save" {
        print!("{}", described(&Device::from_json(&file()?)?)?.to_json()?);
        return Ok(());
    }
    use_first_gpu()?;
    match arguments[1].as_str() {
        "load" => check_attention(&Plan::from_json(&file()?)?),
        "described" => {
            check_attention(&described(&Device::from_json(&Device::current()?.to_json()?)?)?)
        }
        "matmul" => runs(&Plan::from_json(&matmul(BuildOptions::default())?.to_json()?)?),
        "autotune" => autotune(),
        "capture" => capture(),
        "refusals" => refusals(),
        other => Err(format!("there is no check {other}").into()),
    }
}
