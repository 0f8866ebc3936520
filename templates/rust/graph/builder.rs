// Written out by cudnngen. Do not edit.

//! A graph while it is put together.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::backend::{self, DataType, Kind};
use super::engines::{self, BuildOptions};
use super::lowering;
use super::node::Node;
use super::plan::Plan;
use super::tensor::{GraphId, Layout, Origin, Tensor, ALIGNMENT};
use super::within;
use crate::Result;

/// Operations on tensors, from which [`build`](Self::build) makes a [`Plan`].
///
/// Each operation works out the shapes of its results, and refuses shapes that cannot fit.
#[derive(Default)]
pub struct Graph {
    id: GraphId,
    last_uid: Cell<i64>,
    pub(super) inputs: RefCell<Vec<Tensor>>,
    pub(super) nodes: RefCell<Vec<Node>>,
    pub(super) narrowed: RefCell<BTreeSet<i64>>,
    pub(super) ties: RefCell<Vec<(i64, i64)>>,
}

/// The options of [`Graph::input_with`].
#[derive(Clone, Copy, Debug)]
pub struct InputOptions<'a> {
    /// In elements. Without them the tensor is packed, and its last axis is the fastest.
    pub strides: Option<&'a [i64]>,
    /// What its address will be a multiple of. Many engines need the default, which is 16.
    pub alignment: usize,
}

impl Default for InputOptions<'_> {
    fn default() -> Self {
        Self {
            strides: None,
            alignment: ALIGNMENT,
        }
    }
}

impl Graph {
    /// An empty graph. The library is not loaded until it is needed.
    pub fn new() -> Self {
        Self::default()
    }

    /// A packed tensor that each run is given. Its last axis is the fastest.
    pub fn input(&self, dtype: DataType, shape: &[i64]) -> Result<Tensor> {
        self.input_with(dtype, shape, InputOptions::default())
    }

    /// As [`input`](Self::input), with these strides, in elements.
    pub fn strided_input(&self, dtype: DataType, shape: &[i64], strides: &[i64]) -> Result<Tensor> {
        let options = InputOptions {
            strides: Some(strides),
            ..InputOptions::default()
        };
        self.input_with(dtype, shape, options)
    }

    /// As [`input`](Self::input), with options.
    pub fn input_with(
        &self,
        dtype: DataType,
        shape: &[i64],
        options: InputOptions,
    ) -> Result<Tensor> {
        within("input", || {
            let layout = Layout::new(shape, options.strides)?;
            let tensor = self.tensor(Origin::Input, dtype, layout, options.alignment)?;
            self.inputs.borrow_mut().push(tensor);
            Ok(tensor)
        })
    }

    /// A plan that computes these tensors on the current GPU, with the first engine that works.
    ///
    /// What they do not need is left out. If no engine works, the error has the library's reasons.
    pub fn build(&self, outputs: &[Tensor]) -> Result<Plan> {
        self.build_with(outputs, BuildOptions::default())
    }

    /// As [`build`](Self::build), with options.
    pub fn build_with(&self, outputs: &[Tensor], options: BuildOptions) -> Result<Plan> {
        within("build", || {
            if let Some(at) = outputs.iter().position(|each| each.graph != self.id) {
                refuse!("output {at} belongs to another graph");
            }
            engines::choose(&lowering::lower(self, outputs)?, options)
        })
    }

    /// The body of a public method, which gets these tensors.
    pub(super) fn operation<T>(
        &self,
        method: &'static str,
        given: &[(&str, &[Tensor])],
        body: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        within(method, || {
            for (name, tensors) in given {
                if tensors.iter().any(|each| each.graph != self.id) {
                    refuse!("{name} belongs to another graph");
                }
            }
            body()
        })
    }

    fn tensor(
        &self,
        origin: Origin,
        dtype: DataType,
        layout: Layout,
        alignment: usize,
    ) -> Result<Tensor> {
        let tensor = Tensor {
            graph: self.id,
            uid: self.last_uid.get() + 1,
            origin,
            dtype,
            layout,
            alignment,
        };
        tensor.checked().inspect(|it| self.last_uid.set(it.uid))
    }
}

/// What recipes are made of.
impl Graph {
    pub(super) fn result(
        &self,
        shape: &[i64],
        strides: &[i64],
        dtype: DataType,
        virtual_type: Option<DataType>,
    ) -> Result<Tensor> {
        let origin = Origin::Result(virtual_type.unwrap_or(dtype));
        self.tensor(origin, dtype, Layout::new(shape, Some(strides))?, ALIGNMENT)
    }

    /// A result that is never virtual: in the workspace, unless it is an output.
    pub(super) fn scratch(
        &self,
        shape: &[i64],
        strides: &[i64],
        dtype: DataType,
    ) -> Result<Tensor> {
        self.tensor(
            Origin::Scratch,
            dtype,
            Layout::new(shape, Some(strides))?,
            ALIGNMENT,
        )
    }

    /// Whenever the tensor is computed, so is the other one.
    pub(super) fn tie(&self, tensor: Tensor, other: Tensor) {
        self.ties.borrow_mut().push((tensor.uid, other.uid));
    }

    /// The tensor keeps its own type even while it has no memory.
    pub(super) fn narrow(&self, tensor: Tensor) {
        self.narrowed.borrow_mut().insert(tensor.uid);
    }

    /// The same memory, described otherwise.
    pub(super) fn view(&self, tensor: Tensor, shape: &[i64], strides: &[i64]) -> Result<Tensor> {
        let layout = Layout::new(shape, Some(strides))?;
        Ok(Tensor { layout, ..tensor })
    }

    pub(super) fn scalar(&self, value: f64, rank: i64, dtype: DataType) -> Result<Tensor> {
        let layout = Layout::new(&vec![1; rank as usize], None)?;
        self.tensor(Origin::Value(value), dtype, layout, ALIGNMENT)
    }

    pub(super) fn emit(&self, node: Node) {
        self.nodes.borrow_mut().push(node);
    }

    /// Whether an operation of this kind is among those that compute the tensor.
    pub(super) fn comes_from(&self, tensor: Tensor, kind: Kind) -> bool {
        let nodes = self.nodes.borrow();
        let sources = lowering::prune(&nodes, &[], &mut BTreeSet::from([tensor.uid]));
        sources.iter().any(|node| node.kind == kind)
    }

    pub(super) fn loaded_version(&self) -> Result<i64> {
        backend::loaded_version()
    }
}
