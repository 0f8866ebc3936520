// Written out by cudnngen. Do not edit.

//! From nodes to the library's descriptors.

use std::collections::{BTreeMap, BTreeSet};

use super::backend;
use super::builder::Graph;
use super::node::{Flow, Node, Setting, Value};
use super::signature::Signature;
use super::tensor::{Origin, Tensor};
use super::values::{Draft, Finished};
use crate::Result;

/// The operations that some outputs need, and what a run of them must be given.
pub(super) struct Lowered {
    pub(super) operations: Vec<Finished>,
    pub(super) signature: Signature,
}

pub(super) fn lower(graph: &Graph, outputs: &[Tensor]) -> Result<Lowered> {
    check_outputs(outputs)?;
    let (nodes, narrowed) = (graph.nodes.borrow(), graph.narrowed.borrow());
    let mut needed = BTreeSet::from_iter(outputs.iter().map(Tensor::uid));
    let kept = prune(&nodes, &graph.ties.borrow(), &mut needed);
    if !is_connected(&kept) {
        // The library may crash, or fuse parts whose shapes have nothing in common.
        let why = "unrelated outputs need a plan each";
        return Err(backend::unsupported(why.to_owned()));
    }
    let used = Vec::from_iter(kept.iter().flat_map(|each| each.tensors()));
    let signature = signature(&graph.inputs.borrow(), outputs, &used);
    let mut lowering = Lowering {
        outputs,
        needed: &needed,
        narrowed: &narrowed,
        made: Vec::new(),
    };
    let operations = Result::from_iter(kept.iter().map(|each| lowering.node(each)))?;
    Ok(Lowered {
        operations,
        signature,
    })
}

fn check_outputs(outputs: &[Tensor]) -> Result<()> {
    if outputs.is_empty() {
        refuse!("a plan needs at least one output");
    }
    for (at, output) in outputs.iter().enumerate() {
        match output.origin {
            Origin::Input => refuse!("output {at} is an input, and not the result of an operation"),
            Origin::Value(_) => refuse!("output {at} is a constant, which has no memory"),
            Origin::Result(_) | Origin::Scratch => {}
        }
        if outputs[..at].iter().any(|each| each.uid == output.uid) {
            refuse!("output {at} is given twice");
        }
    }
    Ok(())
}

/// The nodes that lead to the needed tensors. What they read becomes needed too.
pub(super) fn prune<'a>(
    nodes: &'a [Node],
    ties: &[(i64, i64)],
    needed: &mut BTreeSet<i64>,
) -> Vec<&'a Node> {
    let mut kept = Vec::new();
    for node in nodes.iter().rev() {
        for (tensor, other) in ties.iter().rev() {
            if needed.contains(tensor) {
                needed.insert(*other);
            }
        }
        let tensors = node.tensors();
        if tensors
            .iter()
            .any(|(flow, it)| *flow != Flow::Reads && needed.contains(&it.uid))
        {
            let read = tensors
                .iter()
                .filter(|(flow, _)| matches!(flow, Flow::Reads | Flow::Updates));
            needed.extend(read.map(|(_, tensor)| tensor.uid));
            kept.push(node);
        }
    }
    kept.reverse();
    kept
}

/// Whether shared tensors lead from each node to all the others.
fn is_connected(nodes: &[&Node]) -> bool {
    let mut parts: Vec<BTreeSet<i64>> = Vec::new();
    for node in nodes {
        let mut own = BTreeSet::from_iter(node.tensors().iter().map(|(_, it)| it.uid));
        let (apart, joined): (Vec<_>, _) = parts.into_iter().partition(|it| it.is_disjoint(&own));
        own.extend(joined.into_iter().flatten());
        parts = apart;
        parts.push(own);
    }
    parts.len() <= 1
}

fn signature(inputs: &[Tensor], outputs: &[Tensor], used: &[(Flow, Tensor)]) -> Signature {
    let used = BTreeMap::from_iter(used.iter().map(|&(_, each)| (each.uid, each)));
    let mut signature = Signature::default();
    signature
        .inputs
        .extend(inputs.iter().filter(|each| used.contains_key(&each.uid)));
    signature.outputs.extend(outputs);
    for tensor in used.into_values() {
        match tensor.origin {
            Origin::Value(_) => signature.values.push(tensor),
            Origin::Scratch if outputs.iter().all(|each| each.uid != tensor.uid) => {
                signature.scratch.push(tensor);
            }
            Origin::Input | Origin::Result(_) | Origin::Scratch => {}
        }
    }
    signature
}

struct Lowering<'a> {
    outputs: &'a [Tensor],
    needed: &'a BTreeSet<i64>,
    narrowed: &'a BTreeSet<i64>,
    made: Vec<(Tensor, Finished)>,
}

impl Lowering<'_> {
    fn node(&mut self, node: &Node) -> Result<Finished> {
        let mut draft = Draft::new(node.kind);
        for Setting(name, value) in node.settings.iter() {
            let held: Vec<_> = match value {
                Value::Plain(write) => {
                    draft = write(draft);
                    continue;
                }
                Value::Nodes(nodes) => Result::from_iter(nodes.iter().map(|it| self.node(it)))?,
                Value::Tensors(Flow::MayWrite, tensors) if !self.wants(tensors) => continue,
                Value::Tensors(_, tensors) => {
                    Result::from_iter(tensors.iter().map(|&it| self.tensor(it)))?
                }
            };
            if !held.is_empty() {
                draft = draft.set(*name, &Vec::from_iter(&held));
            }
        }
        draft.finish()
    }

    fn wants(&self, tensors: &[Tensor]) -> bool {
        let mut uids = tensors.iter().map(Tensor::uid);
        uids.any(|uid| self.needed.contains(&uid) || self.narrowed.contains(&uid))
    }

    fn tensor(&mut self, tensor: Tensor) -> Result<Finished> {
        let is_same = |it: &Tensor| it.uid == tensor.uid && it.layout == tensor.layout;
        if let Some((_, made)) = self.made.iter().find(|(each, _)| is_same(each)) {
            return Ok(made.clone());
        }
        let is_output = self.outputs.iter().any(|each| each.uid == tensor.uid);
        let virtual_type = match tensor.origin {
            Origin::Result(_) if is_output => None,
            Origin::Result(_) if self.narrowed.contains(&tensor.uid) => Some(tensor.dtype),
            Origin::Result(virtual_type) => Some(virtual_type),
            Origin::Input | Origin::Value(_) | Origin::Scratch => None,
        };
        let made = backend::tensor(&tensor, virtual_type)?;
        self.made.push((tensor, made.clone()));
        Ok(made)
    }
}
