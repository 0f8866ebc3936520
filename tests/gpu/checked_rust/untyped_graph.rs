//! Convolution, bias and ReLU as one operation graph, from untyped descriptors.
//!
//! Linking descriptors and finalizing them is `unsafe`, since cuDNN checks neither their kinds nor
//! that all is set. Each `unsafe` block below gives a kind the attributes that NVIDIA lists for it.

use cudart_checked::DeviceBuffer;
use cudnn_checked::{sys::*, BackendDescriptor as Descriptor, *};
use cudnn_examples::{reference, Result};

const X: [i32; 4] = [4, 32, 14, 10];
const W: [i32; 4] = [64, 32, 3, 3];
const B: [i32; 4] = [1, 64, 1, 1];
const Y: [i32; 4] = [4, 64, 14, 10];

/// A virtual tensor passes between operations, and has no memory.
fn tensor(id: i64, shape: [i32; 4], is_virtual: bool) -> Result<Descriptor> {
    let [n, c, h, w] = shape.map(i64::from);
    let mut made = Descriptor::new(CUDNN_BACKEND_TENSOR_DESCRIPTOR)?;
    made.set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_DATA_FLOAT)?;
    made.set_i64(CUDNN_ATTR_TENSOR_DIMENSIONS, [n, c, h, w])?;
    made.set_i64(CUDNN_ATTR_TENSOR_STRIDES, [h * w * c, 1, w * c, c])?;
    made.set_i64(CUDNN_ATTR_TENSOR_UNIQUE_ID, id)?;
    made.set_i64(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 16)?;
    made.set_bool(CUDNN_ATTR_TENSOR_IS_VIRTUAL, is_virtual)?;
    unsafe { made.finalize()? };
    Ok(made)
}

fn convolution(x: &Descriptor, w: &Descriptor, y: &Descriptor) -> Result<Descriptor> {
    let mut conv = Descriptor::new(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)?;
    conv.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_DATA_FLOAT)?;
    conv.set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_CROSS_CORRELATION)?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 2)?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, [1, 1])?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, [1, 1])?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, [1, 1])?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_DILATIONS, [1, 1])?;
    let mut op = Descriptor::new(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)?;
    op.set_f32(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, 1.0)?;
    op.set_f32(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, 0.0)?;
    unsafe {
        conv.finalize()?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, &conv)?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, x)?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, w)?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, y)?;
        op.finalize()?;
    }
    Ok(op)
}

fn pointwise(
    mode: cudnnPointwiseMode_t,
    x: &Descriptor,
    b: Option<&Descriptor>,
    y: &Descriptor,
) -> Result<Descriptor> {
    let mut settings = Descriptor::new(CUDNN_BACKEND_POINTWISE_DESCRIPTOR)?;
    settings.set(CUDNN_ATTR_POINTWISE_MODE, mode)?;
    settings.set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_DATA_FLOAT)?;
    let mut op = Descriptor::new(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR)?;
    unsafe {
        settings.finalize()?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, &settings)?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, x)?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, y)?;
        if let Some(b) = b {
            op.set_descriptor(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, b)?;
        }
        op.finalize()?;
    }
    Ok(op)
}

/// The first engine that works. The plan keeps alive all that it was made from.
#[allow(deprecated)] // The attributes that take a handle.
pub fn plan(handle: &Handle) -> Result<Descriptor> {
    let (convolved, biased) = (tensor(5, Y, true)?, tensor(6, Y, true)?);
    let ops = [
        convolution(&tensor(1, X, false)?, &tensor(2, W, false)?, &convolved)?,
        pointwise(
            CUDNN_POINTWISE_ADD,
            &convolved,
            Some(&tensor(3, B, false)?),
            &biased,
        )?,
        pointwise(
            CUDNN_POINTWISE_RELU_FWD,
            &biased,
            None,
            &tensor(4, Y, false)?,
        )?,
    ];
    let mut graph = Descriptor::new(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)?;
    graph.set_handle(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle)?;
    let mut advice = Descriptor::new(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)?;
    advice.set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_HEUR_MODE_A)?;
    let configs = unsafe {
        graph.set_descriptors(CUDNN_ATTR_OPERATIONGRAPH_OPS, &ops)?;
        graph.finalize()?;
        advice.set_descriptor(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, &graph)?;
        advice.finalize()?;
        let kind = CUDNN_BACKEND_ENGINECFG_DESCRIPTOR;
        advice.get_descriptors(CUDNN_ATTR_ENGINEHEUR_RESULTS, kind, None)?
    };
    for config in &configs {
        let mut plan = Descriptor::new(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)?;
        plan.set_handle(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, handle)?;
        unsafe { plan.set_descriptor(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, config)? };
        match unsafe { plan.finalize() } {
            Ok(()) => return Ok(plan),
            Err(error) if error.kind() == ErrorKind::NotSupported => continue,
            Err(error) => return Err(error.into()),
        }
    }
    Err("no engine runs this graph on this GPU".into())
}

fn main() -> Result<()> {
    let handle = Handle::new()?;
    let plan = plan(&handle)?;

    let [host_x, host_w, host_b] = [X, W, B].map(reference::random);
    let mut expected = reference::convolve(&host_x, X, &host_w, W);
    for (value, bias) in expected.iter_mut().zip(host_b.iter().cycle()) {
        *value = (*value + bias).max(0.0);
    }

    let (x, w) = (DeviceBuffer::from_slice(&host_x)?, DeviceBuffer::from_slice(&host_w)?);
    let (b, y) = (DeviceBuffer::from_slice(&host_b)?, DeviceBuffer::new(4 * expected.len())?);
    let space = DeviceBuffer::new(
        plan.get_i64(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE)?
            .try_into()?,
    )?;
    let mut pack = Descriptor::new(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)?;
    pack.set_i64(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, [1, 2, 3, 4])?;
    // SAFETY: each buffer has its tensor's size, and outlives the download, which waits.
    unsafe {
        let addresses = [&x, &w, &b, &y].map(DeviceBuffer::address);
        pack.set_pointer(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, addresses)?;
        pack.set_pointer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, space.address())?;
        pack.finalize()?;
        backend_execute(&handle, &plan, &pack)?;
    }
    reference::compare("fused graph", &y.to_vec()?, &expected)
}
