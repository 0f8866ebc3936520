//! What the examples need besides cuDNN: device memory, and the answer from the CPU.

mod device;
pub mod reference;

pub use device::{use_first_gpu, Buffer};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
