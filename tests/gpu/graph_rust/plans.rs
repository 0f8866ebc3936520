//! What the examples leave out. It is built among them, and takes the name of one check.

use std::cell::RefCell;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use cudart_checked::{self as cudart, DeviceBuffer};
use cudnn_checked::graph::*;
use cudnn_checked::{sys::*, ErrorKind, Handle};
use cudnn_examples::reference::{attend, compare_within, random};
use cudnn_examples::{from_bfloat16, to_bfloat16, Result};

const HEADS: [i32; 4] = [2, 4, 128, 64];
const A: [i32; 4] = [1, 1, 64, 32];
const B: [i32; 4] = [1, 1, 32, 128];
const BIAS: [i32; 4] = [1, 1, 1, 128];

/// A plan's inputs on the GPU, and room for its output and workspace.
struct Arrays(Vec<DeviceBuffer>, DeviceBuffer);

impl Arrays {
    fn new(plan: &Plan, inputs: &[Vec<f32>]) -> Result<Self> {
        let uploads = inputs.iter().map(|it| DeviceBuffer::from_slice(&to_bfloat16(it)));
        let mut buffers: Vec<_> = cudart::Result::from_iter(uploads)?;
        buffers.push(DeviceBuffer::from_slice(&vec![0xff_u8; plan.outputs()[0].size_in_bytes()])?);
        Ok(Self(buffers, DeviceBuffer::new(plan.workspace_size())?))
    }

    fn paired(&self, plan: &Plan) -> Vec<(Tensor, Memory)> {
        let tensors = plan.inputs().iter().chain(plan.outputs()).copied();
        tensors.zip(self.0.iter().map(Memory::from)).collect()
    }

    fn run(&self, plan: &Plan, stream: cudaStream_t) -> Result<()> {
        Ok(unsafe { plan.run(&self.paired(plan), (&self.1).into(), stream) }?)
    }

    fn output(&self) -> Result<Vec<f32>> {
        Ok(from_bfloat16(&self.0.last().unwrap().to_vec()?))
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
        let stream = cudart::Stream::new()?;
        cudart::stream_begin_capture(&stream, cudart::sys::cudaStreamCaptureModeGlobal)?;
        arrays.run(&plan, (&stream).into())?;
        let graph = cudart::stream_end_capture(&stream)?;
        assert!(arrays.output()?[0].is_nan(), "nothing runs during a capture");
        let launchable = cudart::graph_instantiate(&graph, 0)?;
        cudart::graph_launch(&launchable, Some(&stream))?;
        Ok(cudart::stream_synchronize(&stream)?)
    })
}

/// Those that need the driver. The others are checked with no GPU.
fn refusals() -> Result<()> {
    let plan = matmul(BuildOptions::default())?;
    let arrays = Arrays::new(&plan, &[A, B, BIAS].map(random))?;
    let (mut host, pinned) = (vec![0_u128; 4096], cudart::malloc_host(65536)?);
    let freed = Memory::from(&DeviceBuffer::new(1 << 26)?);
    for wrong in [Memory::new(host.as_mut_ptr().cast(), 65536), Memory::new(pinned, 65536), freed] {
        let mut paired = arrays.paired(&plan);
        paired[1].1 = wrong;
        let error = unsafe { plan.run(&paired, (&arrays.1).into(), null_mut()) }.unwrap_err();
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
