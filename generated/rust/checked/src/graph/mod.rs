// Written out by cudnngen. Do not edit.

//! Fused operations, such as attention, in a few lines.
//!
//! Put a [`Graph`] together, [`build`](Graph::build) it into a [`Plan`], and [`run`](Plan::run)
//! that on your own [`Memory`]. Only the run is `unsafe`. For full control, [`descriptors`] has
//! the library's own objects, with types.

/// Returns an error of the kind `Refused`. The arguments are those of `format!`.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::graph::refusal(format!($($message)*)))
    };
}

#[macro_use]
mod values;

mod builder;
mod engines;
mod lists;
mod lowering;
mod memory;
mod node;
mod plan;
mod signature;
mod tensor;

#[rustfmt::skip]
mod backend;
#[rustfmt::skip]
pub mod descriptors;
#[rustfmt::skip]
mod methods;
#[rustfmt::skip]
mod recipes;
#[rustfmt::skip]
mod tags;

pub use self::backend::Device;
pub use self::builder::{Graph, InputOptions};
pub use self::engines::{BuildOptions, Timer};
pub use self::memory::Memory;
pub use self::methods::*;
pub use self::plan::{LoadOptions, Plan};
pub use self::tensor::{Operand, Tensor, MAX_RANK};

use crate::{Error, ErrorKind, Result};

#[cold]
fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Refused, "", message)
}

/// The body of a public method. Errors that are not about a C function get the method's name.
#[inline]
fn within<T>(method: &'static str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|error| match error.function() {
        "" => Error::new(error.kind(), method, error.message().to_owned()),
        _ => error,
    })
}
