//! Each line that ends in an error code must fail with it, and no other line may.
#![allow(dead_code)]
#![deny(deprecated, unused_must_use)]

use std::ptr::null_mut;

use cudnn_checked::{sys::*, *};

fn send<T: Send>() {}
fn sync<T: Sync>() {}

fn threads() {
    send::<TensorDescriptor>();
    sync::<TensorDescriptor>();
    send::<Error>();
    sync::<Error>();
    send::<Handle>();
    sync::<Handle>(); // E0277
    send::<BackendDescriptor>(); // E0277
    sync::<BackendDescriptor>(); // E0277
}

fn callback(local: std::rc::Rc<i32>) -> Result<()> {
    set_callback(0, Some(Box::new(move |_, _, _| drop(local.clone())))) // E0277
}

fn outlived(local: &i32) -> Result<()> {
    let copy = *local;
    set_callback(0, Some(Box::new(|_, _, _| println!("{copy}")))) // E0597
}

fn safety(handle: &mut Handle, x: &TensorDescriptor, a: &mut BackendDescriptor, b: &BackendDescriptor) {
    let _ = get_stream(handle);
    let _ = set_stream(handle, null_mut()); // E0133
    let _ = set_tensor(handle, x, null_mut(), 0.0); // E0133
    let _ = backend_execute(handle, a, b); // E0133
    let _ = a.finalize(); // E0133
    let _ = a.set_descriptor(CUDNN_ATTR_ENGINECFG_ENGINE, b); // E0133
    let _ = a.set_pointer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, null_mut()); // E0133
    let _ = TensorDescriptor::from_raw(x.as_raw()); // E0133
}

fn types(x: &TensorDescriptor, a: &mut BackendDescriptor) {
    let _ = set_tensor_nd_descriptor(x, CUDNN_DATA_FLOAT, &[1], &[1]); // E0308
    let _ = a.set(CUDNN_ATTR_TENSOR_UNIQUE_ID, 1_i64); // E0277
    let _ = a.set_i64(CUDNN_ATTR_TENSOR_UNIQUE_ID, [1_i32]); // E0277
    let _ = a.get::<bool>(CUDNN_ATTR_TENSOR_IS_VIRTUAL); // E0277
}

fn moved(x: TensorDescriptor) {
    drop(x);
    let _ = get_tensor_size_in_bytes(&x); // E0382
}

fn old() {
    let _ = create_pooling_descriptor(); // deprecated
}

fn main() {}
