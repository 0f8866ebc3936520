//! Convolution, bias and ReLU as one graph.

use std::ptr::null_mut;

use cudart_checked::DeviceBuffer;
use cudnn_checked::graph::{ConvolutionOptions, Graph, Tensor};
use cudnn_checked::sys::CUDNN_DATA_FLOAT;
use cudnn_examples::{reference, Result};

const X: [i32; 4] = [4, 32, 14, 10];
const W: [i32; 4] = [64, 32, 3, 3];
const B: [i32; 4] = [1, 64, 1, 1];

fn channels_last(g: &Graph, shape: [i32; 4]) -> Result<Tensor> {
    let [n, c, h, w] = shape.map(i64::from);
    Ok(g.strided_input(CUDNN_DATA_FLOAT, &[n, c, h, w], &[h * w * c, 1, w * c, c])?)
}

fn main() -> Result<()> {
    let g = Graph::new();
    let input = |shape| channels_last(&g, shape);
    let (x, w, b) = (input(X)?, input(W)?, input(B)?);
    let padded = ConvolutionOptions { padding: vec![1, 1], ..Default::default() };
    let y = g.relu(g.add(g.convolution_with(x, w, padded)?, b)?)?;
    let plan = g.build(&[y])?;

    let [host_x, host_w, host_b] = [X, W, B].map(reference::random);
    let mut expected = reference::convolve(&host_x, X, &host_w, W);
    for (value, bias) in expected.iter_mut().zip(host_b.iter().cycle()) {
        *value = (*value + bias).max(0.0);
    }

    let (images, filter) = (DeviceBuffer::from_slice(&host_x)?, DeviceBuffer::from_slice(&host_w)?);
    let (bias, output) =
        (DeviceBuffer::from_slice(&host_b)?, DeviceBuffer::new(y.size_in_bytes())?);
    let workspace = DeviceBuffer::new(plan.workspace_size())?;
    let memory = [(x, &images), (w, &filter), (b, &bias), (y, &output)];
    let memory = memory.map(|(tensor, buffer)| (tensor, buffer.into()));
    // SAFETY: the buffers outlive the download, which waits for the work.
    unsafe { plan.run(&memory, (&workspace).into(), null_mut())? };
    reference::compare("fused graph", &output.to_vec()?, &expected)
}
