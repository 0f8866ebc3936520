#![allow(deprecated)]

use device::*;
use std::ffi::c_void;
use std::ptr::{from_ref, null_mut};
use sys::*;

macro_rules! check {
    ($function:ident($($argument:expr),* $(,)?)) => {
        let status = $function($($argument),*);
        assert!(is_zero(status), "{} returned {status:?}", stringify!($function));
    };
}

fn is_zero<Status: Default + PartialEq>(status: Status) -> bool {
    status == Status::default()
}

/// 1, 2, 3 and so on.
unsafe fn upload(count: usize) -> *mut c_void {
    let host: Vec<f32> = (1..=count).map(|value| value as f32).collect();
    let mut memory = null_mut();
    check!(cuMemAlloc_v2(&mut memory, 4 * count));
    check!(cuMemcpyHtoD_v2(memory, host.as_ptr(), 4 * count));
    memory
}

unsafe fn square(side: i32) -> cudnnTensorDescriptor_t {
    let mut tensor = null_mut();
    check!(cudnnCreateTensorDescriptor(&mut tensor));
    check!(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, side, side));
    tensor
}

fn main() {
    let (mut context, mut handle) = (null_mut(), null_mut());
    let (mut kernel, mut how) = (null_mut(), null_mut());
    let mut result = [0f32; 9];
    unsafe {
        check!(cuInit(0));
        check!(cuDevicePrimaryCtxRetain(&mut context, 0));
        check!(cuCtxSetCurrent(context));
        check!(cudnnCreate(&mut handle));

        check!(cudnnCreateFilterDescriptor(&mut kernel));
        check!(cudnnSetFilter4dDescriptor(kernel, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, 2, 2));
        check!(cudnnCreateConvolutionDescriptor(&mut how));
        check!(cudnnSetConvolution2dDescriptor(how, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));

        let (one, zero, output) = (1f32, 0f32, upload(9));
        check!(cudnnConvolutionForward(
            handle, from_ref(&one).cast(), square(4), upload(16), kernel, upload(4), how,
            CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, null_mut(), 0,
            from_ref(&zero).cast(), square(3), output,
        ));
        check!(cuMemcpyDtoH_v2(result.as_mut_ptr(), output, 4 * 9));
    }
    println!("{}", result.map(|value| value.to_string()).join(" "));
}
