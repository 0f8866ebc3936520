// Compiled with the feature v9_5 alone. Each marked line must give that error.
#![allow(path_statements)]
use cudnn_checked::graph::descriptors::{DeviceProperties, KernelCache};
use cudnn_checked::graph::{Device, Graph};
use cudnn_checked::sys;

fn main() {
    sys::cudnnBackendPopulateCudaGraph;
    sys::CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED;
    KernelCache::builder;
    Graph::attention;
    Graph::paged_cache_load;
    sys::cudnnCausalConv1dForward; // E0425
    sys::CUDNN_DATA_INT4; // E0425
    sys::cudnnDataType_t::CUDNN_DATA_INT4; // E0599
    let _: sys::cudnnMoeGroupedMatmulMode_t; // E0425
    DeviceProperties::builder; // E0624
    Graph::rope_forward; // E0599
    Graph::block_scale_quantize_with; // E0599
    Device::from_json; // E0599
}
