// Written out by cudnngen. Do not edit.

//! What an operation will be made of.
//!
//! No descriptor exists before `build`, since only then is it known which tensors have memory.

use std::rc::Rc;

use super::backend::Kind;
use super::refusal;
use super::tensor::Tensor;
use super::values::{Draft, Writable};
use crate::attribute::{sealed, OneOrMany};
use crate::attributes::Name;
use crate::Result;

/// A descriptor that is yet to be made.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) settings: Rc<[Setting]>,
}

/// An attribute and its values. With no values, it is left unset.
pub(super) struct Setting(pub(super) Name, pub(super) Value);

type Write = dyn Fn(Draft) -> Draft;

pub(super) enum Value {
    Plain(Box<Write>),
    Tensors(Flow, Vec<Tensor>),
    Nodes(Vec<Node>),
}

/// What an operation does with a tensor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Reads,
    Writes,
    /// It can do without the tensor.
    MayWrite,
    Updates,
}

impl Node {
    /// Its tensors, and those of the nodes that it holds.
    pub(super) fn tensors(&self) -> Vec<(Flow, Tensor)> {
        let each = self
            .settings
            .iter()
            .flat_map(|Setting(_, value)| match value {
                Value::Plain(_) => Vec::new(),
                Value::Tensors(flow, tensors) => tensors.iter().map(|&it| (*flow, it)).collect(),
                Value::Nodes(nodes) => nodes.iter().flat_map(Self::tensors).collect(),
            });
        each.collect()
    }
}

pub(super) fn node<const N: usize>(kind: Kind, settings: [Setting; N]) -> Node {
    let settings = Rc::new(settings);
    Node { kind, settings }
}

/// A type that the library takes for a recipe's `Wide` numbers.
pub(super) trait Number: Writable + 'static {
    type Wide: Copy + std::fmt::Display + 'static;

    fn narrowed(wide: Self::Wide) -> Option<Self>;
}

macro_rules! numbers {
    ($($type:ty: $wide:ty => $convert:expr;)*) => {$(
        impl Number for $type {
            type Wide = $wide;

            fn narrowed(wide: $wide) -> Option<Self> {
                $convert(wide)
            }
        }
    )*};
}

numbers! {
    bool: bool => Some;
    i32: i64 => |wide| i32::try_from(wide).ok();
    i64: i64 => Some;
    f32: f64 => |wide| Some(wide as f32);
    f64: f64 => Some;
}

pub(super) fn number<T: Number>(name: Name, value: impl OneOrMany<T::Wide>) -> Setting {
    let narrowed =
        |&wide| T::narrowed(wide).ok_or_else(|| refusal(format!("{name:?} cannot be {wide}")));
    plain(name, value.values().iter().map(narrowed).collect())
}

pub(super) fn choice<T: Writable + Copy + 'static>(
    name: Name,
    value: impl OneOrMany<T>,
) -> Setting {
    plain(name, Ok(value.values().to_vec()))
}

fn plain<T: Writable + 'static>(name: Name, given: Result<Vec<T>>) -> Setting {
    let write = move |draft: Draft| match given.as_deref() {
        Ok([]) => draft,
        Ok(values) => draft.set(name, values),
        Err(error) => draft.change(|_| Err(error.clone())),
    };
    Setting(name, Value::Plain(Box::new(write)))
}

pub(super) fn holds(name: Name, nodes: impl IntoIterator<Item = Node>) -> Setting {
    Setting(name, Value::Nodes(nodes.into_iter().collect()))
}

impl sealed::Element for Tensor {}

macro_rules! flows {
    ($($function:ident => $flow:ident),*) => {$(
        pub(super) fn $function(name: Name, tensors: impl OneOrMany<Tensor>) -> Setting {
            Setting(name, Value::Tensors(Flow::$flow, tensors.values().to_vec()))
        }
    )*};
}

flows!(reads => Reads, writes => Writes, may_write => MayWrite, updates => Updates);
