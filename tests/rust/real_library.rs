//! What the real cuDNN does without a GPU.

use std::ffi::{c_char, c_void, CStr};
use std::ptr::null_mut;

use cudnn_sys::*;

fn check(status: cudnnStatus_t) {
    assert_eq!(status, CUDNN_STATUS_SUCCESS);
}

unsafe fn tensor(n: i32, c: i32, h: i32, w: i32) -> cudnnTensorDescriptor_t {
    let mut tensor = null_mut();
    check(cudnnCreateTensorDescriptor(&mut tensor));
    check(cudnnSetTensor4dDescriptor(
        tensor,
        CUDNN_TENSOR_NCHW,
        CUDNN_DATA_FLOAT,
        n,
        c,
        h,
        w,
    ));
    tensor
}

unsafe fn descriptors() {
    let (tensor, mut bytes) = (tensor(2, 3, 4, 5), 0);
    check(cudnnGetTensorSizeInBytes(tensor, &mut bytes));
    println!("bytes: {bytes}");

    let status =
        cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 1, 1, 1);
    println!(
        "error: {status:?} {:?}",
        CStr::from_ptr(cudnnGetErrorString(status))
    );
    println!("category: {:?}", cudnnStatus_t(CUDNN_STATUS_CATEGORY(3007)));
    check(cudnnDestroyTensorDescriptor(tensor));
}

#[allow(deprecated)]
unsafe fn output_dimensions() {
    let (mut filter, mut convolution) = (null_mut(), null_mut());
    let (float, mode) = (CUDNN_DATA_FLOAT, CUDNN_CROSS_CORRELATION);
    check(cudnnCreateFilterDescriptor(&mut filter));
    check(cudnnSetFilter4dDescriptor(
        filter,
        float,
        CUDNN_TENSOR_NCHW,
        8,
        3,
        3,
        5,
    ));
    check(cudnnCreateConvolutionDescriptor(&mut convolution));
    check(cudnnSetConvolution2dDescriptor(
        convolution,
        1,
        0,
        2,
        1,
        1,
        1,
        mode,
        float,
    ));
    let mut output = [0; 4];
    let ([n, c, h, w], input) = (&mut output, tensor(2, 3, 32, 20));
    check(cudnnGetConvolution2dForwardOutputDim(
        convolution,
        input,
        filter,
        n,
        c,
        h,
        w,
    ));
    println!("output: {output:?}");
}

unsafe fn set<T>(
    descriptor: cudnnBackendDescriptor_t,
    name: cudnnBackendAttributeName_t,
    kind: cudnnBackendAttributeType_t,
    values: &[T],
) {
    let (count, values) = (values.len() as i64, values.as_ptr().cast());
    check(cudnnBackendSetAttribute(
        descriptor, name, kind, count, values,
    ));
}

unsafe fn backend_descriptor() {
    let (mut tensor, int64) = (null_mut(), CUDNN_TYPE_INT64);
    check(cudnnBackendCreateDescriptor(
        CUDNN_BACKEND_TENSOR_DESCRIPTOR,
        &mut tensor,
    ));
    set(
        tensor,
        CUDNN_ATTR_TENSOR_DATA_TYPE,
        CUDNN_TYPE_DATA_TYPE,
        &[CUDNN_DATA_HALF],
    );
    set(
        tensor,
        CUDNN_ATTR_TENSOR_DIMENSIONS,
        int64,
        &[2_i64, 3, 4, 5],
    );
    set(
        tensor,
        CUDNN_ATTR_TENSOR_STRIDES,
        int64,
        &[60_i64, 20, 5, 1],
    );
    set(tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID, int64, &[7_i64]);
    set(tensor, CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, int64, &[16_i64]);
    check(cudnnBackendFinalize(tensor));
    let (name, mut count, mut strides) = (CUDNN_ATTR_TENSOR_STRIDES, 0, [0_i64; 4]);
    let into = strides.as_mut_ptr().cast();
    check(cudnnBackendGetAttribute(
        tensor, name, int64, 4, &mut count, into,
    ));
    println!("backend: {count} {strides:?}");
    check(cudnnBackendDestroyDescriptor(tensor));
}

unsafe extern "C" fn log(
    severity: cudnnSeverity_t,
    user: *mut c_void,
    debug: *const cudnnDebug_t,
    message: *const c_char,
) {
    if CStr::from_ptr(message)
        .to_string_lossy()
        .contains("cudnnCreateTensorDescriptor")
    {
        let is_this_process = (*debug).pid == std::process::id().into();
        *user.cast() = format!("{severity:?} {} {is_this_process}", (*debug).cudnn_version);
    }
}

unsafe fn log_callback() {
    let mut seen = String::new();
    check(cudnnSetCallback(
        CUDNN_SEV_INFO_EN,
        (&raw mut seen).cast(),
        Some(log),
    ));
    tensor(1, 1, 1, 1);
    check(cudnnSetCallback(0, null_mut(), None));
    println!("log: {seen}");
}

fn main() -> Result<(), LoadError> {
    unsafe {
        println!("version: {} {CUDNN_VERSION}", cudnnGetVersion());
        descriptors();
        output_dimensions();
        backend_descriptor();
        log_callback();
    }
    println!("path: {}", library_path().unwrap().display());
    println!("available: {}", is_available("cudnnCreate"));
    load()
}
