//! An attention layer from five libraries, on one stream.
//!
//! cuBLAS projects the input, a kernel from NVRTC narrows it to bfloat16, cuDNN attends, and NCCL
//! sums over the ranks, of which there is one here.

use cublas_checked::{self as cublas, sys::CUBLAS_OP_N as N};
use cudart_checked::{self as cudart, sys::dim3, DeviceBuffer, KernelArgument};
use cudnn_checked::graph::{AttentionOptions, Graph};
use cudnn_checked::sys::CUDNN_DATA_BFLOAT16;
use cudnn_examples::reference::{attend, compare_within, multiply, random};
use cudnn_examples::{from_bfloat16, to_bfloat16, Result};
use nccl_checked::sys::{ncclBfloat16, ncclSum};
use {nccl_checked as nccl, nvrtc_checked as nvrtc};

/// Batch, heads, positions and head size.
const SHAPE: [i32; 4] = [2, 4, 128, SIZE];
const SIZE: i32 = 64;
const ROWS: i32 = SHAPE[0] * SHAPE[1] * SHAPE[2];
const COUNT: usize = (ROWS * SIZE) as usize;
const SOURCE: &str = r#"
extern "C" __global__ void narrow(const float *from, unsigned short *to, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count) to[at] = __float_as_uint(from[at]) >> 16;
}"#;

fn compile_kernel() -> Result<cudart::Kernel> {
    let gpu = cudart::get_device_properties(cudart::get_device()?)?;
    let program = nvrtc::Program::new(SOURCE, "narrow.cu", &[], &[])?;
    nvrtc::compile_program(&program, &[&format!("-arch=sm_{}{}", gpu.major, gpu.minor)])?;
    // SAFETY: the code is as NVRTC made it.
    let library = unsafe { cudart::Library::new(&nvrtc::get_cubin(&program)?)? };
    Ok(cudart::library_get_kernel(&library, "narrow")?)
}

fn main() -> Result<()> {
    let narrow = compile_kernel()?;
    let g = Graph::new();
    let input = || g.input(CUDNN_DATA_BFLOAT16, &SHAPE.map(i64::from));
    let (q, k, v) = (input()?, input()?, input()?);
    let causal = AttentionOptions { causal: true, ..Default::default() };
    let o = g.attention_with(q, k, v, causal)?;
    let plan = g.build(&[o])?;

    let (host_x, host_w) = (random(SHAPE), random([1, 1, SIZE, SIZE]));
    let x = DeviceBuffer::from_slice(&host_x)?;
    let w = DeviceBuffer::from_slice(&host_w)?;
    let projected = DeviceBuffer::new(4 * COUNT)?;
    let workspace = DeviceBuffer::new(plan.workspace_size())?;
    let bfloats = || DeviceBuffer::new(2 * COUNT);
    let (narrowed, attended, summed) = (bfloats()?, bfloats()?, bfloats()?);

    let stream = cudart::Stream::new()?;
    let mut blas = cublas::Handle::new()?;
    let ranks = nccl::Comm::new(1, nccl::get_unique_id()?, 0)?;
    let [grid, block] = [ROWS as u32, SIZE as u32].map(|x| dim3 { x, y: 1, z: 1 });
    let arguments: [&dyn KernelArgument; 3] = [&projected, &narrowed, &(ROWS * SIZE)];
    let arrays = [(q, &narrowed), (k, &narrowed), (v, &narrowed), (o, &attended)];
    let arrays = arrays.map(|(tensor, buffer)| (tensor, buffer.into()));
    // SAFETY: the kernel gets the arguments that it declares, the stream outlives the handle, and
    // the buffers outlive the work.
    unsafe {
        cublas::set_stream(&mut blas, &stream)?;
        // cuBLAS is column-major, so x w is written as w x.
        cublas::sgemm(
            &blas, N, N, SIZE, ROWS, SIZE, 0.125, &w, SIZE, &x, SIZE, 0.0, &projected, SIZE,
        )?;
        cudart::launch_kernel(&narrow, grid, block, &arguments, 0, Some(&stream))?;
        plan.run(&arrays, (&workspace).into(), (&stream).into())?;
        nccl::all_reduce(&attended, &summed, COUNT, ncclBfloat16, ncclSum, &ranks, &stream)?;
    }
    cudart::stream_synchronize(&stream)?;

    let product = multiply(0.125, &host_x, &host_w, SIZE as usize);
    let cut = from_bfloat16(&to_bfloat16(&product));
    let attention = attend(&cut, &cut, &cut, SHAPE);
    let widened = |buffer: &DeviceBuffer| buffer.to_vec().map(|it| from_bfloat16(&it));
    compare_within("GEMM", &projected.to_vec()?, &product, 1e-6)?;
    compare_within("kernel", &widened(&narrowed)?, &cut, 1e-6)?;
    compare_within("attention", &widened(&attended)?, &attention, 0.01)?;
    compare_within("all-reduce", &widened(&summed)?, &attention, 0.01)
}
