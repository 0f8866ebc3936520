//! Causal flash attention in bfloat16.

use std::ptr::null_mut;

use cudart_checked::DeviceBuffer;
use cudnn_checked::graph::{AttentionOptions, Graph};
use cudnn_checked::sys::CUDNN_DATA_BFLOAT16;
use cudnn_examples::{from_bfloat16, reference, to_bfloat16, Result};

/// Batch, heads, positions and head size.
const SHAPE: [i32; 4] = [2, 4, 128, 64];

fn attend([queries, keys, values]: &[DeviceBuffer; 3]) -> Result<Vec<f32>> {
    let g = Graph::new();
    let input = || g.input(CUDNN_DATA_BFLOAT16, &SHAPE.map(i64::from));
    let (q, k, v) = (input()?, input()?, input()?);
    let causal = AttentionOptions { causal: true, ..Default::default() };
    let o = g.attention_with(q, k, v, causal)?;
    let plan = g.build(&[o])?;

    let output = DeviceBuffer::new(o.size_in_bytes())?;
    let workspace = DeviceBuffer::new(plan.workspace_size())?;
    let memory = [(q, queries), (k, keys), (v, values), (o, &output)];
    let memory = memory.map(|(tensor, buffer)| (tensor, buffer.into()));
    // SAFETY: the buffers outlive the download, which waits for the work.
    unsafe { plan.run(&memory, (&workspace).into(), null_mut())? };
    Ok(from_bfloat16(&output.to_vec()?))
}

fn main() -> Result<()> {
    let [q, k, v] = [SHAPE; 3].map(reference::random);
    let upload = |values| DeviceBuffer::from_slice(&to_bfloat16(values));
    let found = attend(&[upload(&q)?, upload(&k)?, upload(&v)?])?;
    let expected = reference::attend(&q, &k, &v, SHAPE);
    reference::compare_within("attention", &found, &expected, 0.01)
}
