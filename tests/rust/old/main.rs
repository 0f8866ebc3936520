use std::fmt::Debug;

use cudnn_sys::*;

fn has_the_usual_traits<T: Clone + Copy + Debug + PartialEq + Default>(_: T) {}

fn main() {
    let perf = cudnnConvolutionFwdAlgoPerf_t {
        algo: cudnnConvolutionFwdAlgo_t::CUDNN_CONVOLUTION_FWD_ALGO_GEMM,
        status: cudnnStatus_t::CUDNN_STATUS_BAD_PARAM,
        time: 0.5,
        memory: 1_usize,
    };
    has_the_usual_traits(perf);
    has_the_usual_traits(perf.status);
    has_the_usual_traits::<cudnnLRNMode_t>(CUDNN_LRN_CROSS_CHANNEL_DIM1);
    let _: unsafe fn(*mut cudnnContext, *mut CUstream_st) -> cudnnStatus_t = cudnnSetStream;
    let _: unsafe fn(cudnnAddMode_t, cudnnTensorDescriptor_t) -> cudnnStatus_t = cudnnAddTensor_v2;
    println!("{:?} {CUDNN_ADD_SAME_HW:?} {CUDNN_VERSION}", perf.status);
}
