//! Images are NHWC, and their shapes are given as cuDNN takes them: `[n, c, h, w]`.

use std::hash::{BuildHasher, RandomState};

use crate::Result;

/// Eighths from -1 to 1, which tensor cores multiply without rounding.
pub fn random(shape: [i32; 4]) -> Vec<f32> {
    let source = RandomState::new();
    let draw = |index| (source.hash_one(index) % 17) as f32 / 8.0 - 1.0;
    (0..shape.iter().product()).map(draw).collect()
}

/// Cross-correlation with a stride of 1, padded so that height and width stay.
pub fn convolve(
    x: &[f32],
    [n, c, h, w]: [i32; 4],
    filter: &[f32],
    [k, _, r, s]: [i32; 4],
) -> Vec<f32> {
    let output = |at: i32| {
        let (image, row, column, map) = (at / (h * w * k), at / (w * k) % h, at / k % w, at % k);
        let product = |tap: i32| {
            let (row, column) = (row + tap / (s * c) - r / 2, column + tap / c % s - s / 2);
            if !(0..h).contains(&row) || !(0..w).contains(&column) {
                return 0.0;
            }
            let input = ((image * h + row) * w + column) * c + tap % c;
            x[input as usize] * filter[(map * r * s * c + tap) as usize]
        };
        (0..r * s * c).map(product).sum()
    };
    (0..n * h * w * k).map(output).collect()
}

/// `factor` times the product of rows of `size` and a square matrix.
pub fn multiply(factor: f32, x: &[f32], w: &[f32], size: usize) -> Vec<f32> {
    let output = |at: usize| {
        let product = |inner| x[at - at % size + inner] * w[inner * size + at % size];
        factor * (0..size).map(product).sum::<f32>()
    };
    (0..x.len()).map(output).collect()
}

/// Causal attention, on packed tensors of `[batch, heads, positions, head size]`.
pub fn attend(q: &[f32], k: &[f32], v: &[f32], [.., positions, size]: [i32; 4]) -> Vec<f32> {
    let [q, k, v] = [q, k, v].map(|all| Vec::from_iter(all.chunks(size as usize)));
    let mut output = Vec::new();
    for (row, query) in q.iter().enumerate() {
        let seen = row - row % positions as usize..=row;
        let score = |key: &&[f32]| query.iter().zip(*key).map(|(a, b)| a * b).sum::<f32>();
        let weight = |key| (score(key) / (size as f32).sqrt()).exp();
        let weights = Vec::from_iter(k[seen.clone()].iter().map(weight));
        let total: f32 = weights.iter().sum();
        output.extend((0..size as usize).map(|column| {
            let pairs = weights.iter().zip(&v[seen.clone()]);
            pairs.map(|(w, value)| w * value[column]).sum::<f32>() / total
        }));
    }
    output
}

pub fn compare(what: &str, found: &[f32], expected: &[f32]) -> Result<()> {
    compare_within(what, found, expected, 1e-3)
}

pub fn compare_within(what: &str, found: &[f32], expected: &[f32], limit: f32) -> Result<()> {
    let close = found.iter().zip(expected).filter(|(a, b)| (*a - *b).abs() < limit).count();
    if close != expected.len() || close != found.len() {
        return Err(format!("{what}: only {close} of {} values match", expected.len()).into());
    }
    println!("{what}: all {close} values match the CPU's");
    Ok(())
}
