use std::ptr::{null, null_mut};

fn load(name: &str) -> Result<(), String> {
    match name {
        "cudart" => cudart_sys::load().map_err(|error| error.to_string()),
        "cuda" => cuda_sys::load().map_err(|error| error.to_string()),
        "nvrtc" => nvrtc_sys::load().map_err(|error| error.to_string()),
        "cublas" => cublas_sys::load().map_err(|error| error.to_string()),
        "cublaslt" => cublaslt_sys::load().map_err(|error| error.to_string()),
        "nccl" => nccl_sys::load().map_err(|error| error.to_string()),
        _ => unreachable!(),
    }
}

fn compile() -> i32 {
    let (mut program, source) = (null_mut(), c"__global__ void empty() {}".as_ptr());
    unsafe {
        let _ = nvrtc_sys::nvrtcCreateProgram(&mut program, source, null(), 0, null(), null());
        nvrtc_sys::nvrtcCompileProgram(program, 0, null()).0
    }
}

/// That this compiles is the test. Running it would need a GPU.
#[allow(dead_code)]
unsafe fn streams() {
    let mut stream: cuda_sys::CUstream = null_mut();
    let _ = cuda_sys::cuStreamCreate(&mut stream, 0);
    let _ = cudart_sys::cudaStreamCreate(&mut stream);
    let _ = cublas_sys::cublasSetStream(null_mut(), stream);
    let _ = cudnn_sys::cudnnGetStream(null_mut(), &mut stream);
    let (data, sum) = (nccl_sys::ncclFloat32, nccl_sys::ncclSum);
    let _ = nccl_sys::ncclAllReduce(null(), null_mut(), 0, data, sum, null_mut(), stream);
    let _: cublas_sys::cublasStatus_t = cublaslt_sys::cublasLtMatrixLayoutCreate(
        null_mut(),
        cudart_sys::CUDA_R_32F,
        1,
        1,
        1,
    );
}

fn main() {
    let words = Vec::from_iter(std::env::args());
    match words[1].as_str() {
        "load" => match load(&words[2]) {
            Ok(()) => println!("loaded"),
            Err(message) => println!("refused: {message}"),
        },
        "compile" => println!("{}", compile()),
        _ => println!("one type"),
    }
}
