//! Builds the listed graphs for a described device. `programs.py` appends a function for each.
//!
//! It takes the device's JSON and a folder. For each graph, it leaves a file there with the plan,
//! or else with where it failed and why.
#![allow(unused_variables)]
#![forbid(unsafe_code)]

use std::cell::Cell;
use std::fs;

use cudnn_checked::{graph::*, sys::*, ErrorKind, Result};

/// An output, and the type, shape and strides that it should have.
type Output = (Tensor, cudnnDataType_t, &'static [i64], &'static [i64]);
/// It notes each step's name before it takes the step.
type Steps = fn(&Graph, &Cell<&str>) -> Result<Vec<Output>>;

/// A result that an operation may leave out.
fn given(tensor: impl Into<Option<Tensor>>) -> Tensor {
    tensor.into().unwrap()
}

fn build(steps: Steps, step: &Cell<&str>, device: Option<&Device>) -> Result<String> {
    let g = Graph::new();
    let mut outputs = Vec::new();
    for (tensor, dtype, shape, strides) in steps(&g, step)? {
        assert_eq!((tensor.dtype(), tensor.shape(), tensor.strides()), (dtype, shape, strides));
        outputs.push(tensor);
    }
    step.set("build");
    let plan = g.build_with(&outputs, BuildOptions { device, ..Default::default() })?;
    let json = plan.to_json()?;
    let loaded = Plan::from_json_with(&json, LoadOptions { device, handle: None })?;
    assert_eq!(format!("{loaded:?}"), format!("{plan:?}"));
    Ok(json)
}

fn main() -> Result<()> {
    let [_, device, folder] = &Vec::from_iter(std::env::args())[..] else { panic!() };
    let device = Device::from_json(&fs::read_to_string(device).unwrap())?;
    for (name, steps) in GRAPHS {
        println!("{name}");
        let step = Cell::new("input");
        let outcome =
            build(*steps, &step, Some(&device)).unwrap_or_else(|error| match error.kind() {
                ErrorKind::Refused => format!("refused at {}: {error}", step.get()),
                ErrorKind::NotSupported => format!("unsupported at {}: {error}", step.get()),
                _ => format!("failed at {}: {error}", step.get()),
            });
        fs::write(format!("{folder}/{name}.txt"), outcome).unwrap();
    }
    Ok(())
}
