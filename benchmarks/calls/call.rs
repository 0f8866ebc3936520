//! The same as call.c.
use cudnn_sys::*;
use std::time::Instant;

fn main() {
    const ROUNDS: u32 = 200;
    const CALLS: u32 = 20000;
    let mut tensor = std::ptr::null_mut();
    let mut failed = unsafe { cudnnCreateTensorDescriptor(&mut tensor) }.0;
    let mut least = f64::MAX;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for _ in 0..CALLS {
            let (format, float) = (CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT);
            failed |= unsafe { cudnnSetTensor4dDescriptor(tensor, format, float, 2, 3, 4, 5) }.0;
        }
        least = least.min(start.elapsed().as_nanos() as f64 / f64::from(CALLS));
    }
    assert_eq!(failed, 0);
    println!("{least}");
}
