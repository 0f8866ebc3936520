//! Reads x, w and dy from a folder, and writes there what cuDNN makes of them.
#![allow(deprecated)]

use std::ffi::c_void;
use std::path::PathBuf;
use std::ptr::null_mut;

use cudart_checked::sys::{cudaMalloc, cudaMemcpy, cudaMemcpyDefault, cudaSuccess};
use cudnn_checked::sys::*;

const SPACE: usize = 1 << 24;

#[track_caller]
fn ok(status: cudnnStatus_t) {
    assert_eq!(status, CUDNN_STATUS_SUCCESS);
}

unsafe fn created<T>(create: unsafe fn(*mut *mut T) -> cudnnStatus_t) -> *mut T {
    let mut handle = null_mut();
    ok(create(&mut handle));
    handle
}

unsafe fn tensor(n: i32, c: i32, h: i32, w: i32) -> cudnnTensorDescriptor_t {
    let made = created(cudnnCreateTensorDescriptor);
    ok(cudnnSetTensor4dDescriptor(made, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, h, w));
    made
}

unsafe fn allocate(size: usize) -> *mut c_void {
    let mut device = null_mut();
    assert_eq!(cudaMalloc(&mut device, size), cudaSuccess);
    device
}

unsafe fn operate(folder: PathBuf) {
    let [x, w, dy] = ["x", "w", "dy"].map(|name| {
        let host = std::fs::read(folder.join(name)).unwrap();
        let device = allocate(host.len());
        assert_eq!(cudaMemcpy(device, host.as_ptr().cast(), host.len(), cudaMemcpyDefault), cudaSuccess);
        device
    });
    let (out, space) = (allocate(SPACE), allocate(SPACE));
    let save = |name: &str, count: usize, status| {
        ok(status);
        let mut host = vec![0u8; 4 * count];
        assert_eq!(cudaMemcpy(host.as_mut_ptr().cast(), out, host.len(), cudaMemcpyDefault), cudaSuccess);
        std::fs::write(folder.join(name), host).unwrap();
    };
    let [one, zero] = [&1f32, &0f32].map(|factor| (factor as *const f32).cast::<c_void>());

    let handle = created(cudnnCreate);
    let (x_desc, y_desc, pooled) = (tensor(2, 3, 9, 11), tensor(2, 4, 5, 10), tensor(2, 3, 3, 5));
    let w_desc = created(cudnnCreateFilterDescriptor);
    ok(cudnnSetFilter4dDescriptor(w_desc, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 4, 3, 3, 2));
    let conv = created(cudnnCreateConvolutionDescriptor);
    let mode = CUDNN_CROSS_CORRELATION;
    ok(cudnnSetConvolution2dDescriptor(conv, 1, 0, 2, 1, 1, 1, mode, CUDNN_DATA_FLOAT));
    ok(cudnnSetConvolutionMathType(conv, CUDNN_FMA_MATH));

    let (mut found, mut count) = ([cudnnConvolutionFwdAlgoPerf_t::default(); 8], 0);
    ok(cudnnFindConvolutionForwardAlgorithm(
        handle, x_desc, w_desc, conv, y_desc, 8, &mut count, found.as_mut_ptr(),
    ));
    for each in &found[..count as usize] {
        let mut needed = 0;
        let _ = cudnnGetConvolutionForwardWorkspaceSize(
            handle, x_desc, w_desc, conv, y_desc, each.algo, &mut needed,
        );
        println!("{} {} {} {} {needed}", each.algo.0, each.status.0, each.time, each.memory);
    }

    let status = cudnnConvolutionForward(
        handle, one, x_desc, x, w_desc, w, conv, found[0].algo, space, SPACE, zero, y_desc, out,
    );
    save("forward", 400, status);
    let algorithm = CUDNN_CONVOLUTION_BWD_DATA_ALGO_1;
    let status = cudnnConvolutionBackwardData(
        handle, one, w_desc, w, y_desc, dy, conv, algorithm, space, SPACE, zero, x_desc, out,
    );
    save("backward_data", 594, status);
    let algorithm = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1;
    let status = cudnnConvolutionBackwardFilter(
        handle, one, x_desc, x, y_desc, dy, conv, algorithm, space, SPACE, zero, w_desc, out,
    );
    save("backward_filter", 72, status);

    let (pool, nan) = (created(cudnnCreatePoolingDescriptor), CUDNN_PROPAGATE_NAN);
    ok(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_MAX, nan, 3, 2, 0, 0, 3, 2));
    save("pooling", 90, cudnnPoolingForward(handle, pool, one, x_desc, x, zero, pooled, out));
    let tanh = created(cudnnCreateActivationDescriptor);
    ok(cudnnSetActivationDescriptor(tanh, CUDNN_ACTIVATION_TANH, nan, 0.0));
    let status = cudnnActivationForward(handle, tanh, one, x_desc, x, zero, x_desc, out);
    save("activation", 594, status);
    let (algorithm, mode) = (CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL);
    let status = cudnnSoftmaxForward(handle, algorithm, mode, one, x_desc, x, zero, x_desc, out);
    save("softmax", 594, status);
    ok(cudnnDestroy(handle));
}

fn main() {
    unsafe { operate(std::env::args_os().nth(1).expect("a folder").into()) }
}
