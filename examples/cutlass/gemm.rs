//! A CUTLASS functor on the host, then a functor and a GEMM on the GPU.
//!
//! cargo run --manifest-path examples/cutlass/Cargo.toml

use std::ffi::{c_void, CStr};
use std::mem::size_of_val;
use std::process::exit;
use std::ptr::null_mut;

use cutlass_sys::*;

const M: usize = 48;
const N: usize = 32;
const K: usize = 16;

fn check(status: cutlass_Status) {
    if status != cutlass_Status_kSuccess {
        let message = unsafe { CStr::from_ptr(cutlass_last_error()) };
        eprintln!("error: {}", message.to_string_lossy());
        exit(1);
    }
}

fn floats(count: usize, period: usize) -> Vec<f32> {
    (0..count).map(|index| (index % period) as f32).collect()
}

unsafe fn upload(values: &[f32]) -> *mut c_void {
    let (mut memory, bytes) = (null_mut(), size_of_val(values));
    check(cutlass_device_allocate(&mut memory, bytes));
    check(cutlass_device_copy(memory, values.as_ptr().cast(), bytes));
    memory
}

fn show(label: &str, values: &[f32]) {
    let first: Vec<_> = values[..6].iter().map(f32::to_string).collect();
    let sum: f32 = values.iter().sum();
    println!("{label}: {} ... sum {sum}", first.join(" "));
}

unsafe fn run() {
    let (a, b, mut result) = (floats(M * K, 7), floats(K * N, 5), floats(M * N, 1));
    let mut squares = floats(M * K, 1);
    let (x, out) = (a.as_ptr(), squares.as_mut_ptr());
    check(cutlass_multiplies_f32_host(x, x, out, a.len()));
    show("A * A, element by element", &squares);

    let on_gpu = [upload(&a), upload(&b), upload(&result)];
    let (alpha, beta) = (1.0_f32, 0.0_f32);
    let (m, n, k) = (M as i32, N as i32, K as i32);
    let configuration = cutlass_library_GemmConfiguration {
        problem_size: cutlass_gemm_GemmCoord { m, n, k },
        lda: k.into(),
        ldb: n.into(),
        ldd: n.into(),
        ..Default::default()
    };
    let arguments = cutlass_library_GemmArguments {
        A: on_gpu[0],
        B: on_gpu[1],
        D: on_gpu[2],
        alpha: (&alpha as *const f32).cast(),
        beta: (&beta as *const f32).cast(),
        ..Default::default()
    };
    // This GEMM needs no workspace; cutlass_gemm_f32_workspace_size says which do.
    let (workspace, stream) = (null_mut(), null_mut());
    let status = cutlass_gemm_f32_run(&configuration, &arguments, workspace, 0, stream);
    check(status);
    let d = on_gpu[2].cast::<f32>();
    check(cutlass_negate_f32_device(d, d, M * N, stream));
    let (to, bytes) = (result.as_mut_ptr().cast(), size_of_val(&result[..]));
    check(cutlass_device_copy(to, on_gpu[2], bytes));
    show("-(A B)", &result);
    for memory in on_gpu {
        check(cutlass_device_free(memory));
    }
}

fn main() {
    // SAFETY: each pointer is to as many floats as the sizes that go with it say.
    unsafe { run() }
}
