// Written out by cudnngen. Do not edit.

//! What a plan must be given, and how that is saved with it.
//!
//! A saved plan is the library's JSON object with one more key. Its value is a string of entries
//! with `;` between them: the format, then `role:uid:type:alignment:shape:strides[:value]`.

use std::str::FromStr;

use super::backend;
use super::refusal;
use super::tensor::{GraphId, Layout, Origin, Tensor};
use crate::Result;

const KEY: &str = "\"cudnngen\"";
const FORMAT: u32 = 1;

#[derive(Clone, Default)]
pub(super) struct Signature {
    pub(super) inputs: Vec<Tensor>,
    pub(super) outputs: Vec<Tensor>,
    pub(super) values: Vec<Tensor>,
    pub(super) scratch: Vec<Tensor>,
}

impl Signature {
    /// The library's JSON, with this as its first member.
    pub(super) fn added_to(&self, json: &str) -> Result<String> {
        let Some(members) = json.trim_start().strip_prefix('{') else {
            refuse!("the library's JSON is not an object");
        };
        let roles = [
            ("in", &self.inputs),
            ("out", &self.outputs),
            ("value", &self.values),
            ("scratch", &self.scratch),
        ];
        let mut entries = vec![FORMAT.to_string()];
        for (role, tensors) in roles {
            entries.extend(tensors.iter().map(|each| entry(role, each)));
        }
        Ok(format!("{{{KEY}:\"{}\",{members}", entries.join(";")))
    }

    /// The signature in a saved plan, and the JSON without it.
    pub(super) fn taken_from(text: &str) -> Result<(Self, String)> {
        let Some((entries, json)) = split(text.trim_start_matches('\u{feff}')) else {
            refuse!("this is not a plan that to_json saved: it has no {KEY}");
        };
        let damaged = |entry: &str| refusal(format!("this plan's {KEY} is damaged at {entry:?}"));
        let mut entries = entries.split(';');
        let format = entries.next().unwrap_or_default();
        if format.parse::<u32>().map_err(|_| damaged(format))? != FORMAT {
            refuse!("this plan has format {format}, and needs newer bindings");
        }
        let (mut signature, graph) = (Self::default(), GraphId::default());
        for entry in entries {
            signature.read(entry, graph).ok_or_else(|| damaged(entry))?;
        }
        if signature.outputs.is_empty() {
            refuse!("this plan is damaged: it has no outputs");
        }
        Ok((signature, json))
    }

    /// Inputs, outputs, values and scratch tensors, in that order.
    pub(super) fn tensors(&self) -> impl Iterator<Item = &Tensor> {
        self.inputs
            .iter()
            .chain(&self.outputs)
            .chain(&self.values)
            .chain(&self.scratch)
    }

    /// What messages call the tensor at this place among `tensors`.
    pub(super) fn name(&self, at: usize) -> String {
        match at.checked_sub(self.inputs.len()) {
            None => format!("input {at}"),
            Some(at) => format!("output {at}"),
        }
    }

    fn read(&mut self, entry: &str, graph: GraphId) -> Option<()> {
        let fields = Vec::from_iter(entry.split(':'));
        let [role, uid, dtype, alignment, shape, strides, ref value @ ..] = fields[..] else {
            return None;
        };
        let uid = uid
            .parse()
            .ok()
            .filter(|&uid| self.tensors().all(|it| it.uid != uid))?;
        let dtype = backend::data_type(dtype.parse().ok()?)?;
        let (tensors, origin) = match (role, value) {
            ("in", []) => (&mut self.inputs, Origin::Input),
            ("out", []) => (&mut self.outputs, Origin::Result(dtype)),
            ("value", [value]) => (&mut self.values, Origin::Value(value.parse().ok()?)),
            ("scratch", []) => (&mut self.scratch, Origin::Scratch),
            _ => return None,
        };
        let tensor = Tensor {
            graph,
            uid,
            origin,
            dtype,
            layout: Layout::new(&numbers(shape)?, Some(&numbers(strides)?)).ok()?,
            alignment: alignment.parse().ok()?,
        };
        tensors.push(tensor.checked().ok()?);
        Some(())
    }
}

fn entry(role: &str, tensor: &Tensor) -> String {
    let listed = |numbers: &[i64]| Vec::from_iter(numbers.iter().map(i64::to_string)).join(",");
    let (shape, strides) = (listed(tensor.shape()), listed(tensor.strides()));
    let (uid, dtype, alignment) = (tensor.uid, tensor.dtype.0, tensor.alignment);
    let value = match tensor.origin {
        Origin::Value(value) => format!(":{value:?}").to_lowercase(),
        _ => String::new(),
    };
    format!("{role}:{uid}:{dtype}:{alignment}:{shape}:{strides}{value}")
}

fn numbers(listed: &str) -> Option<Vec<i64>> {
    listed
        .split(',')
        .map(|each| i64::from_str(each).ok())
        .collect()
}

/// Our key's value, and the rest. A tool may have moved the key, or added white space.
fn split(text: &str) -> Option<(&str, String)> {
    let (before, after) = text.split_once(KEY)?;
    let value = after
        .trim_start()
        .strip_prefix(':')?
        .trim_start()
        .strip_prefix('"')?;
    let (entries, after) = value.split_once('"')?;
    let json = match after.trim_start().strip_prefix(',') {
        Some(after) => [before, after],
        None => [before.trim_end().trim_end_matches(','), after],
    };
    Some((entries, json.concat()))
}
