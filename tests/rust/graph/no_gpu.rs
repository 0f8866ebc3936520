//! Typed descriptors, graphs and plans on the real library. It takes a device's JSON and one check.

use std::fmt::Debug;
use std::ptr::null_mut;

use cudnn_checked::graph::{descriptors as typed, *};
use cudnn_checked::{sys::*, ErrorKind, Result};

#[track_caller]
fn refused<T: Debug>(outcome: Result<T>, message: &str) {
    let error = outcome.unwrap_err();
    assert!(error.to_string().contains(message), "{error}");
    assert_eq!(error.kind(), ErrorKind::Refused);
}

fn descriptors(device: &str) -> Result<()> {
    let tensor = |id| typed::Tensor::builder(id, CUDNN_DATA_HALF, &[2, 16, 16], &[256, 16, 1], 16);
    let (a, b, c) = (tensor(1).build()?, tensor(2).build()?, tensor(3).build()?);
    assert_eq!((b.unique_id()?, b.dimensions()?), (2, vec![2, 16, 16]));
    assert_eq!((b.data_type()?, b.is_virtual()?), (CUDNN_DATA_HALF, false));
    assert!(tensor(4).is_virtual(true).build()?.is_virtual()?);
    let set = unsafe { tensor(4).untyped(|it| it.set_bool(CUDNN_ATTR_TENSOR_IS_VIRTUAL, true)) };
    assert!(set.build()?.as_untyped().get_bool(CUDNN_ATTR_TENSOR_IS_VIRTUAL)?);
    let padded = || typed::Matmul::builder(CUDNN_DATA_FLOAT);
    assert_eq!(padded().padding_value(0.1).build()?.compute_type()?, CUDNN_DATA_FLOAT);
    padded().padding_value(1_i32).build()?;

    let matmul = typed::OperationMatmul::new(&a, &b, &c, &typed::Matmul::new(CUDNN_DATA_FLOAT)?)?;
    let graph = typed::OperationGraph::new(&[&matmul])?;
    drop((a, b, c, matmul));
    let device = typed::DeviceProperties::builder().json(device).build()?;
    let advice = || typed::EngineHeuristics::builder(&graph, CUDNN_HEUR_MODE_A);
    let engine = advice().device(&device).build()?.results()?[0].engine()?;
    assert!(engine.numerical_notes()?.contains(&CUDNN_NUMERICAL_NOTE_TENSOR_CORE));

    // cuDNN would crash on each of these.
    refused(
        advice().build(),
        "EngineHeuristics needs device, since its operation_graph has no handle",
    );
    refused(typed::ExecutionPlan::builder().build(), "ExecutionPlan needs engine_config or json");
    refused(typed::Matmul::new(cudnnDataType_t(-1)), "CUDNN_ATTR_MATMUL_COMP_TYPE cannot be");
    let x = tensor(1).build()?;
    let concat = typed::OperationConcat::new(&[&x, &x], &x, 1 << 40);
    refused(concat, "CUDNN_ATTR_OPERATION_CONCAT_AXIS cannot be 1099511627776");
    Ok(())
}

fn graphs(options: BuildOptions) -> Result<()> {
    let (g, other) = (Graph::new(), Graph::new());
    let input = |shape| g.input(CUDNN_DATA_HALF, shape);
    refused(input(&[]), "input: a shape needs 1 to 8 positive sizes, not []");
    refused(input(&[2, 0]), "not [2, 0]");
    refused(input(&[1; 9]), "1 to 8");
    refused(input(&[1 << 40, 1 << 40]), "too large");
    refused(g.strided_input(CUDNN_DATA_HALF, &[3, 2], &[i64::MAX, 1]), "too large");
    refused(g.strided_input(CUDNN_DATA_HALF, &[3, 2], &[1]), "cannot have strides [1]");
    refused(g.input(cudnnDataType_t(999), &[1]), "is not known");
    let odd = InputOptions { alignment: 24, strides: None };
    refused(g.input_with(CUDNN_DATA_HALF, &[1], odd), "a power of two, not 24");
    assert_eq!(other.strided_input(CUDNN_DATA_HALF, &[3, 2], &[10, 1])?.size_in_bytes(), 44);
    assert_eq!(other.input(CUDNN_DATA_INT4, &[3])?.size_in_bytes(), 2);

    let (x, foreign) = (input(&[1, 64, 64])?, other.input(CUDNN_DATA_HALF, &[1, 64, 64])?);
    let y = g.matmul(x, input(&[1, 64, 64])?)?;
    refused(g.constant(300.0, 1, CUDNN_DATA_INT8), "constant: a scalar cannot be 300");
    refused(g.add(x, foreign), "add: b belongs to another graph");
    let lengths = AttentionOptions { key_lengths: Some(foreign), ..Default::default() };
    refused(g.attention_with(x, x, x, lengths), "key_lengths belongs to another graph");
    refused(g.build_with(&[], options), "at least one output");
    refused(g.build_with(&[y, y], options), "output 1 is given twice");
    refused(g.build_with(&[x], options), "output 0 is an input");
    refused(other.build_with(&[y], options), "belongs to another graph");
    let timed = BuildOptions { autotune: Some(&|_| unreachable!()), ..options };
    refused(g.build_with(&[y], timed), "cannot take a described device");
    Ok(())
}

/// `(a @ b) * 0.5`, beside an input and an operation that it does not need.
fn scaled_product(options: BuildOptions) -> Result<(Plan, Tensor)> {
    let g = Graph::new();
    let input = || g.input(CUDNN_DATA_HALF, &[1, 64, 64]);
    let (a, unused, b) = (input()?, input()?, input()?);
    g.relu(unused)?;
    let y = g.multiply(g.matmul(a, b)?, 0.5)?;
    let plan = g.build_with(&[y], options)?;
    assert_eq!((plan.inputs(), plan.outputs()), (&[a, b][..], &[y][..]));
    Ok((plan, unused))
}

fn saving(options: BuildOptions) -> Result<()> {
    let json = scaled_product(options)?.0.to_json()?;
    let tensor = "2:16:1,64,64:4096,64,1";
    let ours = format!("1;in:1:{tensor};in:3:{tensor};out:7:{tensor};value:6:0:16:1,1,1:1,1,1:0.5");
    let rest = json.strip_prefix(&format!("{{\"cudnngen\":\"{ours}\",")).expect(&json[..200]);
    let load = |text: &str| {
        Plan::from_json_with(text, LoadOptions { device: options.device, handle: None })
    };
    let members = rest.trim_end().strip_suffix('}').unwrap();
    let moved = format!("\u{feff}{{\r\n{members},\r\n  \"cudnngen\" : \"{ours}\"\r\n}}");
    assert!(load(&moved)?.to_json()?.starts_with(&json[..json.len() - rest.len()]));

    refused(load(&format!("{{{rest}")), "from_json: this is not a plan that to_json saved");
    refused(
        load(&json.replacen("\"1;", "\"2;", 1)),
        "this plan has format 2, and needs newer bindings",
    );
    refused(load(&json.replace(";out:", ";in:")), "it has no outputs");
    for damaged in ["in:1:", "in:x:", "on:3:", "in:3:1:"] {
        refused(load(&json.replacen("in:3:", damaged, 1)), "is damaged at");
    }
    assert!(load(&json[..json.len() / 2]).unwrap_err().status().is_some());
    Ok(())
}

/// No address here is real, so each run must be refused before anything uses it.
fn runs(options: BuildOptions) -> Result<()> {
    let (built, unused) = scaled_product(options)?;
    let loaded = Plan::from_json_with(
        &built.to_json()?,
        LoadOptions { device: options.device, handle: None },
    )?;
    let at = |address: usize, size| Memory::new(address as _, size);
    let good = at(0x1000, 8192);
    for plan in [&built, &loaded] {
        let (&[a, b], &[y]) = (plan.inputs(), plan.outputs()) else { panic!() };
        let run = |arrays: &[_]| unsafe { plan.run(arrays, Memory::EMPTY, null_mut()) };
        refused(run(&[(a, good), (y, good)]), "run: input 1 is missing");
        refused(run(&[(a, good), (a, good)]), "input 0 is given twice");
        refused(run(&[(unused, good)]), "is not an input or output of this plan");
        refused(run(&[(b, Memory::EMPTY)]), "input 1 is null");
        refused(run(&[(y, at(0x1000, 8191))]), "output 0 has 8191 bytes, and the plan needs 8192");
        refused(
            run(&[(a, at(0x1008, 8192))]),
            "input 0 is at 0x1008, which is not a multiple of 16",
        );
    }
    let stale = [(built.inputs()[0], good)];
    refused(unsafe { loaded.run(&stale, Memory::EMPTY, null_mut()) }, "not an input or output");
    Ok(())
}

fn attention_gradients() -> Result<(Graph, [Tensor; 3])> {
    let g = Graph::new();
    let input = || g.input(CUDNN_DATA_HALF, &[1, 2, 128, 64]);
    let statistics = g.input(CUDNN_DATA_FLOAT, &[1, 2, 128, 1])?;
    let found =
        g.attention_backward(input()?, input()?, input()?, input()?, input()?, statistics)?;
    Ok((g, [found.dq, found.dk, found.dv]))
}

/// Attention's gradient keeps two float tensors of its own in the workspace.
fn workspace(options: BuildOptions) -> Result<()> {
    let (g, outputs) = attention_gradients()?;
    let plan = g.build_with(&outputs, options)?;
    let (size, scratch) = (plan.workspace_size(), 2 * 128 * (64 + 1) * 4);
    assert_eq!(size, plan.descriptor().workspace_size()? as usize + scratch);

    let tensors = plan.inputs().iter().chain(plan.outputs());
    let arrays = Vec::from_iter(tensors.map(|&it| (it, Memory::new(0x1000 as _, 1 << 20))));
    let outcome = unsafe { plan.run(&arrays, Memory::new(0x1000 as _, size - 1), null_mut()) };
    refused(outcome, &format!("the workspace has {} bytes, and the plan needs {size}", size - 1));

    let error =
        g.build_with(&outputs, BuildOptions { max_workspace: Some(7), ..options }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotSupported);
    assert!(error
        .message()
        .contains(&format!("needs {size} bytes of workspace, and the limit is 7")));
    Ok(())
}

/// With no workspace, the first engine sums this gradient with atomics.
fn determinism(options: BuildOptions) -> Result<()> {
    let (g, options) = (Graph::new(), BuildOptions { max_workspace: Some(0), ..options });
    let input = || g.input(CUDNN_DATA_FLOAT, &[32, 32, 28, 28]);
    let padded = ConvolutionBackwardFilterOptions { padding: vec![1], ..Default::default() };
    let dw = g.convolution_backward_filter_with(input()?, input()?, &[32, 32, 3, 3], padded)?;
    let varies = |plan: Plan| -> Result<bool> {
        let engine = plan.descriptor().engine_config()?.unwrap().engine()?;
        Ok(engine.numerical_notes()?.contains(&CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC))
    };
    assert!(varies(g.build_with(&[dw], options)?)?);
    assert!(!varies(g.build_with(&[dw], BuildOptions { deterministic: true, ..options })?)?);
    Ok(())
}

fn mixture(options: BuildOptions) -> Result<()> {
    let g = Graph::new();
    let input = |shape: [i64; 3]| g.input(CUDNN_DATA_HALF, &shape);
    let (x, b, w) = (input([32, 32, 8])?, input([32, 8, 64])?, input([32, 32, 3])?);
    let outputs = [g.matmul(x, b)?, g.convolution(x, w)?];
    let error = g.build_with(&outputs, options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotSupported);
    assert!(error.to_string().contains("both OperationMatmul and OperationConvolutionForward"));
    Ok(())
}

fn main() -> Result<()> {
    let [_, file, check] = &Vec::from_iter(std::env::args())[..] else { panic!() };
    let json = std::fs::read_to_string(file).unwrap();
    let device = Device::from_json(&format!("\u{feff}{json}"))?;
    assert!(device.to_json()?.contains("NVIDIA H200"));
    let options = BuildOptions { device: Some(&device), ..Default::default() };
    match check.as_str() {
        "descriptors" => descriptors(&json),
        "graphs" => graphs(options),
        "saving" => saving(options),
        "runs" => runs(options),
        "workspace" => workspace(options),
        "mixture" => mixture(options),
        "determinism" => determinism(options),
        other => panic!("there is no check {other}"),
    }
}
