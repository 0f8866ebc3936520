//! Prints which of the given names are available, then what four newer uses give.

use cudnn_checked::{sys, BackendDescriptor, ErrorKind, Result};

fn attempt<T>(outcome: Result<T>) {
    match outcome {
        Ok(_) => println!("ok"),
        Err(error) if error.kind() == ErrorKind::Unavailable => println!("{}", error.message()),
        Err(error) => panic!("{error}"),
    }
}

fn main() -> Result<()> {
    sys::load().unwrap();
    let names = std::env::args().skip(1).filter(|it| sys::is_available(it));
    println!("{}", Vec::from_iter(names).join(" "));
    let mut reduction = BackendDescriptor::new(sys::CUDNN_BACKEND_REDUCTION_DESCRIPTOR)?;
    let mut tensor = BackendDescriptor::new(sys::CUDNN_BACKEND_TENSOR_DESCRIPTOR)?;
    attempt(BackendDescriptor::new(sys::CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR));
    attempt(reduction.set_bool(sys::CUDNN_ATTR_REDUCTION_IS_DETERMINISTIC, true));
    attempt(tensor.set(sys::CUDNN_ATTR_TENSOR_DATA_TYPE, sys::CUDNN_DATA_INT4));
    attempt(BackendDescriptor::new(sys::CUDNN_BACKEND_OPERATION_ROPE_BWD_DESCRIPTOR));
    Ok(())
}
