//! Takes steps from the command line, and prints a line for each. See ../conftest.py.

use std::ptr::null_mut;

use cudnn_checked::graph::{BuildOptions, Device, Graph};
use cudnn_sys::*;

#[cfg(unix)]
unsafe fn open(file: &str) -> usize {
    extern "C" {
        fn dlopen(file: *const u8, now: i32) -> usize;
    }
    dlopen(format!("{file}\0").as_ptr(), 2)
}

#[cfg(windows)]
unsafe fn open(file: &str) -> usize {
    extern "system" {
        fn LoadLibraryW(file: *const u16) -> usize;
    }
    LoadLibraryW(Vec::from_iter(file.encode_utf16().chain([0])).as_ptr())
}

fn checked_create(kind: cudnnBackendDescriptorType_t) -> String {
    match cudnn_checked::backend_create_descriptor(kind) {
        Ok(_) => "made".into(),
        Err(error) => format!("refused: {error}"),
    }
}

fn build_graph(device: &str) -> cudnn_checked::Result<()> {
    let device = Device::from_json(&std::fs::read_to_string(device).unwrap())?;
    let g = Graph::new();
    let input = || g.input(CUDNN_DATA_HALF, &[1, 64, 64]);
    let product = g.matmul(input()?, input()?)?;
    let options = BuildOptions { device: Some(&device), ..Default::default() };
    g.build_with(&[product], options).map(drop)
}

unsafe fn take(step: &[&str]) -> String {
    match *step {
        ["load"] => match load() {
            Ok(()) => library_path().unwrap().display().to_string(),
            Err(error) => format!("refused: {error}"),
        },
        ["version"] => cudnnGetVersion().to_string(),
        ["lacking"] => cudnnGetMaxDeviceVersion().to_string(),
        ["create"] => cudnnCreate(&mut null_mut()).0.to_string(),
        ["descriptors"] => {
            let (mut tensor, mut size) = (null_mut(), 0);
            let _ = cudnnCreateTensorDescriptor(&mut tensor);
            let _ = cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5);
            let _ = cudnnGetTensorSizeInBytes(tensor, &mut size);
            size.to_string()
        }
        ["finalize"] => {
            let mut made = null_mut();
            let _ = cudnnBackendCreateDescriptor(CUDNN_BACKEND_POINTWISE_DESCRIPTOR, &mut made);
            cudnnBackendFinalize(made).0.to_string()
        }
        ["raw-heuristics"] => {
            let kind = CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR;
            cudnnBackendCreateDescriptor(kind, &mut null_mut()).0.to_string()
        }
        ["pointwise"] => checked_create(CUDNN_BACKEND_POINTWISE_DESCRIPTOR),
        ["heuristics"] => checked_create(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR),
        ["graph", device] => match build_graph(device) {
            Ok(()) => "made".into(),
            Err(error) => format!("refused: {error}"),
        },
        ["available", name] => is_available(name).to_string(),
        ["open", file] if open(file) != 0 => "done".into(),
        ["move", source, target] if std::fs::rename(source, target).is_ok() => "done".into(),
        ["maps"] => std::fs::read_to_string("/proc/self/maps").unwrap(),
        _ => "failed".into(),
    }
}

fn main() {
    for step in std::env::args().skip(1) {
        let step = Vec::from_iter(step.split('='));
        let answer = std::panic::catch_unwind(|| unsafe { take(&step) })
            .unwrap_or_else(|panic| format!("refused: {}", panic.downcast::<String>().unwrap()));
        println!("{}", answer.replace('\n', " | "));
    }
}
