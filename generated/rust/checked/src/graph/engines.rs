// Written out by cudnngen. Do not edit.

//! The search for an engine that can run a graph.

use std::time::Duration;

use super::backend::{self, Device, Target};
use super::descriptors::{EngineConfig, OperationGraph};
use super::lowering::Lowered;
use super::plan::Plan;
use super::refusal;
use crate::{library, Error, Handle, Result};

/// How many plans autotuning compares.
const CONTENDERS: usize = 16;

/// Runs a plan on your memory, and tells how long the GPU took. An error rules the plan out.
pub type Timer<'a> = dyn Fn(&Plan) -> Result<Duration, Box<dyn std::error::Error>> + 'a;

/// The options of [`Graph::build_with`](super::Graph::build_with).
#[derive(Clone, Copy, Default)]
pub struct BuildOptions<'a> {
    /// The handle to build and run with. By default the plan makes one of its own.
    pub handle: Option<&'a Handle>,
    /// Builds for this device, which need not be present.
    pub device: Option<&'a Device>,
    /// Takes the fastest of the first 16 engines that work, as this measures them.
    pub autotune: Option<&'a Timer<'a>>,
    /// Passes over engines that need more bytes of workspace.
    pub max_workspace: Option<usize>,
    /// Passes over engines whose results may differ from run to run.
    pub deterministic: bool,
}

pub(super) fn choose(lowered: &Lowered, options: BuildOptions) -> Result<Plan> {
    if options.autotune.is_some() && options.device.is_some() {
        refuse!("autotuning runs on the current GPU, so it cannot take a described device");
    }
    let target = Target::new(options.handle, options.device)?;
    let graph = target.operation_graph(&lowered.operations)?;
    let (mut reasons, mut timed) = (Reasons::default(), Vec::new());
    'search: for mode in backend::HEURISTICS {
        for config in reasons
            .note(suggestions(&graph, mode, &target))
            .unwrap_or_default()
        {
            let Some(plan) = reasons.note(attempt(&config, lowered, &target, options)) else {
                continue;
            };
            let Some(timer) = options.autotune else {
                return Ok(plan);
            };
            let time = timer(&plan).map_err(|error| refusal(format!("timing failed: {error}")));
            timed.extend(reasons.note(time).map(|time| (time, plan)));
            if timed.len() == CONTENDERS {
                break 'search;
            }
        }
    }
    let fastest = timed.into_iter().min_by_key(|(time, _)| *time);
    fastest.map(|(_, plan)| plan).ok_or_else(|| reasons.error())
}

fn suggestions(
    graph: &OperationGraph,
    mode: backend::HeuristicsMode,
    target: &Target,
) -> Result<Vec<EngineConfig>> {
    library::last_error(); // Reading it clears what an earlier call left.
    match target.heuristics(graph, mode)?.results()? {
        configs if configs.is_empty() => Err(refusal(library::last_error().trim().to_owned())),
        configs => Ok(configs),
    }
}

fn attempt(
    config: &EngineConfig,
    lowered: &Lowered,
    target: &Target,
    options: BuildOptions,
) -> Result<Plan> {
    if options.deterministic && !backend::is_deterministic(config)? {
        refuse!("an engine is not deterministic");
    }
    let compiled = target.plan().engine_config(config).build()?;
    let plan = Plan::new(compiled, lowered.signature.clone(), target)?;
    match (plan.workspace_size(), options.max_workspace) {
        (size, Some(limit)) if size > limit => {
            refuse!("an engine needs {size} bytes of workspace, and the limit is {limit}")
        }
        _ => Ok(plan),
    }
}

/// Why engines were passed over, each reason once.
#[derive(Default)]
struct Reasons(Vec<String>);

impl Reasons {
    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let note = |error: Error| {
            let reason = match (error.message(), error.status()) {
                ("", Some(status)) => format!("{status:?}"),
                (message, _) => message.to_owned(),
            };
            if !reason.is_empty() && !self.0.contains(&reason) {
                self.0.push(reason);
            }
        };
        outcome.map_err(note).ok()
    }

    fn error(&self) -> Error {
        let why = match self.0.is_empty() {
            true => "no reason is given".to_owned(),
            false => self.0.join("; "),
        };
        backend::unsupported(format!("no engine runs this graph: {why}"))
    }
}
