//! What the examples do on the host: bfloat16, and the answers from the CPU.

pub mod reference;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A bfloat16 is the upper half of a float.
pub fn to_bfloat16(values: &[f32]) -> Vec<u16> {
    Vec::from_iter(values.iter().map(|each| (each.to_bits() >> 16) as u16))
}

pub fn from_bfloat16(halves: &[u16]) -> Vec<f32> {
    let widen = |&half| f32::from_bits(u32::from(half) << 16);
    halves.iter().map(widen).collect()
}
