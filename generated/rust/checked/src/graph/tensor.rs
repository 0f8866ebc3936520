// Written out by cudnngen. Do not edit.

//! The tensors of a graph, which describe memory and hold none.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use super::backend::{self, DataType};
use super::refusal;
use crate::call::Call;
use crate::values::Number;
use crate::{library, Result};

/// The most axes that a tensor can have.
pub const MAX_RANK: usize = 8;

/// What the address of a tensor is a multiple of, unless an input says otherwise.
pub(super) const ALIGNMENT: usize = 16;

/// Tells one graph's tensors from those of all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GraphId(u64);

impl Default for GraphId {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Input,
    /// Unless it is an output it has no memory, and then it has this type.
    Result(DataType),
    /// A number, which the plan passes itself.
    Value(f64),
    /// It lives in the workspace, unless it is an output.
    Scratch,
}

/// A shape and strides whose last element has an offset that fits an `i64`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    rank: u8,
    shape: [i64; MAX_RANK],
    strides: [i64; MAX_RANK],
}

impl Layout {
    /// Without strides it is packed, and the last axis is the fastest.
    pub(super) fn new(shape: &[i64], strides: Option<&[i64]>) -> Result<Self> {
        let rank = shape.len();
        if !(1..=MAX_RANK).contains(&rank) || shape.iter().any(|&size| size < 1) {
            refuse!("a shape needs 1 to {MAX_RANK} positive sizes, not {shape:?}");
        }
        let too_large = || refusal(format!("a tensor of shape {shape:?} is too large"));
        let mut layout = Self {
            rank: rank as u8,
            shape: [0; MAX_RANK],
            strides: [0; MAX_RANK],
        };
        let mut count: i64 = 1;
        for (axis, &size) in shape.iter().enumerate().rev() {
            (layout.shape[axis], layout.strides[axis]) = (size, count);
            count = count.checked_mul(size).ok_or_else(too_large)?;
        }
        if let Some(strides) = strides {
            if strides.len() != rank || strides.iter().any(|&stride| stride < 1) {
                refuse!("shape {shape:?} cannot have strides {strides:?}");
            }
            layout.strides[..rank].copy_from_slice(strides);
        }
        layout.span().map(|_| layout).ok_or_else(too_large)
    }

    /// The number of elements from the first to the last.
    fn span(&self) -> Option<i64> {
        let mut axes = self.shape.iter().zip(self.strides).take(self.rank.into());
        axes.try_fold(1, |span: i64, (size, stride)| {
            span.checked_add(stride.checked_mul(size - 1)?)
        })
    }
}

/// An input of a [`Graph`](super::Graph), or a result of one of its operations.
#[derive(Clone, Copy, PartialEq)]
pub struct Tensor {
    pub(super) graph: GraphId,
    pub(super) uid: i64,
    pub(super) origin: Origin,
    pub(super) dtype: DataType,
    pub(super) layout: Layout,
    pub(super) alignment: usize,
}

impl Tensor {
    /// The size of each axis.
    pub fn shape(&self) -> &[i64] {
        &self.layout.shape[..self.layout.rank.into()]
    }

    /// The distance between neighbours on each axis, in elements.
    pub fn strides(&self) -> &[i64] {
        &self.layout.strides[..self.layout.rank.into()]
    }

    /// The type of its elements.
    pub fn dtype(&self) -> DataType {
        self.dtype
    }

    /// The number by which the library's logs know it.
    pub fn uid(&self) -> i64 {
        self.uid
    }

    /// The memory that it needs, from its first element to the end of its last.
    pub fn size_in_bytes(&self) -> usize {
        let bits = self.layout.span().zip(backend::bits(self.dtype));
        let bytes = bits.map(|(span, bits)| (span as u128 * u128::from(bits)).div_ceil(8));
        bytes
            .and_then(|it| it.try_into().ok())
            .unwrap_or(usize::MAX)
    }

    /// Whether it is the same tensor, or a view of it.
    #[inline]
    pub(super) fn is(&self, other: &Self) -> bool {
        self.uid == other.uid && self.graph == other.graph
    }

    pub(super) fn alignment(&self) -> i64 {
        self.alignment.try_into().unwrap_or(i64::MAX)
    }

    pub(super) fn is_input(&self) -> bool {
        self.origin == Origin::Input
    }

    pub(super) fn checked(self) -> Result<Self> {
        if backend::bits(self.dtype).is_none() {
            refuse!("the size of {:?} is not known", self.dtype);
        }
        if !self.alignment.is_power_of_two() {
            refuse!(
                "the alignment must be a power of two, not {}",
                self.alignment
            );
        }
        self.number().map(|_| self)
    }

    /// The value in the tensor's own type, if it is passed by value.
    pub(super) fn number(&self) -> Result<Option<Number>> {
        let value = match self.origin {
            Origin::Value(value) => Some(value),
            _ => None,
        };
        Number::encode_optional(Call::NONE, "a scalar", value, library::encoding(self.dtype))
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tensor")
            .field("uid", &self.uid)
            .field("dtype", &self.dtype)
            .field("shape", &self.shape())
            .field("strides", &self.strides())
            .finish()
    }
}

/// A tensor or a number. Either converts to this by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// A tensor of the same graph.
    Tensor(Tensor),
    /// A number, which the plan stores.
    Number(f64),
}

impl Operand {
    pub(super) fn is_tensor(&self) -> bool {
        matches!(self, Self::Tensor(_))
    }

    pub(super) fn tensors(&self) -> &[Tensor] {
        match self {
            Self::Tensor(tensor) => std::slice::from_ref(tensor),
            Self::Number(_) => &[],
        }
    }

    pub(super) fn unwrap_tensor(self) -> Tensor {
        self.tensors()[0]
    }

    pub(super) fn unwrap_number(self) -> f64 {
        match self {
            Self::Tensor(_) => unreachable!("a recipe tests an operand first"),
            Self::Number(number) => number,
        }
    }
}

impl From<Tensor> for Operand {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl From<$type> for Operand {
            fn from(number: $type) -> Self {
                Self::Number(number.into())
            }
        }
    )*};
}

numbers!(f64, f32, i32);
