//! Causal flash attention in bfloat16.

use std::ptr::null_mut;

use cudnn_checked::graph::{AttentionOptions, Graph};
use cudnn_checked::sys::CUDNN_DATA_BFLOAT16;
use cudnn_examples::{reference, use_first_gpu, Buffer, Result};

/// Batch, heads, positions and head size.
const SHAPE: [i32; 4] = [2, 4, 128, 64];

fn attend(arrays: &[Buffer; 3]) -> Result<Buffer> {
    let g = Graph::new();
    let input = || g.input(CUDNN_DATA_BFLOAT16, &SHAPE.map(i64::from));
    let (q, k, v) = (input()?, input()?, input()?);
    let causal = AttentionOptions {
        causal: true,
        ..Default::default()
    };
    let o = g.attention_with(q, k, v, causal)?;
    let plan = g.build(&[o])?;

    let output = Buffer::new(o.size_in_bytes())?;
    let workspace = Buffer::new(plan.workspace_size())?;
    let [mq, mk, mv] = arrays.each_ref().map(Buffer::memory);
    let memory = [(q, mq), (k, mk), (v, mv), (o, output.memory())];
    // SAFETY: each buffer waits for the device before it is freed.
    unsafe { plan.run(&memory, workspace.memory(), null_mut())? };
    Ok(output)
}

fn main() -> Result<()> {
    use_first_gpu()?;
    let [q, k, v] = [SHAPE; 3].map(reference::random);
    let upload = Buffer::upload_bfloat16;
    let found = attend(&[upload(&q)?, upload(&k)?, upload(&v)?])?.download_bfloat16()?;
    let expected = reference::attend(&q, &k, &v, SHAPE);
    reference::compare_within("attention", &found, &expected, 0.01)
}
