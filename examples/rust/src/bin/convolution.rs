//! A convolution, with the algorithm that cuDNN finds fastest.
#![allow(deprecated)] // cuDNN 9 prefers the graph API: see fused_graph.rs.

use cudart_checked::DeviceBuffer;
use cudnn_checked::{sys::*, *};
use cudnn_examples::{reference, Result};

const X: [i32; 4] = [2, 8, 9, 11];
const W: [i32; 4] = [16, 8, 3, 3];

fn tensor(shape: &[i32]) -> Result<TensorDescriptor> {
    let mut made = TensorDescriptor::new()?;
    set_tensor_nd_descriptor_ex(&mut made, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, shape)?;
    Ok(made)
}

fn main() -> Result<()> {
    let handle = Handle::new()?;
    let x_desc = tensor(&X)?;
    let mut w_desc = FilterDescriptor::new()?;
    set_filter_nd_descriptor(&mut w_desc, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NHWC, &W)?;
    let mut conv = ConvolutionDescriptor::new()?;
    let (ones, mode) = (&[1, 1], CUDNN_CROSS_CORRELATION);
    set_convolution_nd_descriptor(&mut conv, ones, ones, ones, mode, CUDNN_DATA_FLOAT)?;
    set_convolution_math_type(&mut conv, CUDNN_FMA_MATH)?;
    let y_desc = tensor(&get_convolution_nd_forward_output_dim(&conv, &x_desc, &w_desc)?)?;
    let best = find_convolution_forward_algorithm(&handle, &x_desc, &w_desc, &conv, &y_desc, 1)?[0];

    let (host_x, host_w) = (reference::random(X), reference::random(W));
    let (x, w) = (DeviceBuffer::from_slice(&host_x)?, DeviceBuffer::from_slice(&host_w)?);
    let y = DeviceBuffer::new(get_tensor_size_in_bytes(&y_desc)?)?;
    let space = DeviceBuffer::new(best.memory)?;
    // SAFETY: the buffers outlive the download, which waits for the work.
    unsafe {
        convolution_forward(
            &handle,
            1.0,
            &x_desc,
            &x,
            &w_desc,
            &w,
            &conv,
            best.algo,
            &space,
            best.memory,
            0.0,
            &y_desc,
            &y,
        )?;
    }
    let expected = reference::convolve(&host_x, X, &host_w, W);
    reference::compare("convolution", &y.to_vec()?, &expected)
}
