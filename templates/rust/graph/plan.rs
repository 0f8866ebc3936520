// Written out by cudnngen. Do not edit.

//! A compiled graph.

use std::cell::{OnceCell, RefCell};
use std::ffi::{c_int, c_void};
use std::fmt;

use super::backend::{self, Device, Stream, Target};
use super::descriptors::ExecutionPlan;
use super::memory::{Driver, Memory, Need};
use super::signature::Signature;
use super::tensor::{Tensor, ALIGNMENT};
use super::within;
use crate::values::Number;
use crate::{Handle, Result};

/// Each scratch tensor starts at a multiple of this, from the start of the workspace.
const SCRATCH_ALIGNMENT: usize = 256;

/// A compiled graph. It comes from [`Graph::build`](super::Graph::build), or from JSON.
pub struct Plan {
    compiled: ExecutionPlan,
    signature: Signature,
    /// For each input and output.
    needs: Vec<Need>,
    /// Where each scratch tensor starts in the workspace, and then the library's own part.
    offsets: Vec<usize>,
    workspace: Need,
    numbers: Vec<Scalar>,
    /// These two are in the order of the signature's tensors. A run refills the addresses.
    uids: Vec<i64>,
    addresses: RefCell<Vec<*mut c_void>>,
    /// Empty until the first run, for a plan that was made with no GPU.
    home: OnceCell<Home>,
}

/// A number that is passed by value, aligned as the library is told.
#[repr(align(16))]
struct Scalar(Number);

/// Where a plan runs.
struct Home {
    handle: Handle,
    driver: &'static Driver,
    device: c_int,
}

impl Home {
    fn new(handle: Handle) -> Result<Self> {
        let driver = Driver::get()?;
        let device = driver.current_device();
        Ok(Self {
            handle,
            driver,
            device,
        })
    }
}

/// The options of [`Plan::from_json_with`].
#[derive(Clone, Copy, Default)]
pub struct LoadOptions<'a> {
    /// The handle to run with. By default the plan makes one of its own.
    pub handle: Option<&'a Handle>,
    /// Loads the plan for this device, which need not be present.
    pub device: Option<&'a Device>,
}

impl Plan {
    pub(super) fn new(
        compiled: ExecutionPlan,
        signature: Signature,
        target: &Target,
    ) -> Result<Self> {
        let need = |tensor: &Tensor| Need {
            bytes: tensor.size_in_bytes(),
            alignment: tensor.alignment,
        };
        let mut offsets = vec![0];
        let mut end: usize = 0;
        for tensor in &signature.scratch {
            let rounded = tensor
                .size_in_bytes()
                .checked_next_multiple_of(SCRATCH_ALIGNMENT);
            end = end.saturating_add(rounded.unwrap_or(usize::MAX));
            offsets.push(end);
        }
        let own = usize::try_from(compiled.workspace_size()?).unwrap_or(usize::MAX);
        let numbers: Vec<_> = Result::from_iter(signature.values.iter().map(Tensor::number))?;
        let home = target.handle().map(Home::new).transpose()?;
        Ok(Self {
            needs: signature
                .inputs
                .iter()
                .chain(&signature.outputs)
                .map(need)
                .collect(),
            offsets,
            workspace: Need {
                bytes: end.saturating_add(own),
                alignment: ALIGNMENT,
            },
            numbers: numbers.into_iter().flatten().map(Scalar).collect(),
            uids: signature.tensors().map(Tensor::uid).collect(),
            addresses: RefCell::default(),
            home: home.map(OnceCell::from).unwrap_or_default(),
            compiled,
            signature,
        })
    }

    /// Loads what [`to_json`](Self::to_json) saved in any language, for the current GPU.
    ///
    /// Its tensors are new ones: see [`inputs`](Self::inputs) and [`outputs`](Self::outputs).
    pub fn from_json(text: &str) -> Result<Self> {
        Self::from_json_with(text, LoadOptions::default())
    }

    /// As [`from_json`](Self::from_json), with options.
    pub fn from_json_with(text: &str, options: LoadOptions) -> Result<Self> {
        within("from_json", || {
            let (signature, json) = Signature::taken_from(text)?;
            let target = Target::new(options.handle, options.device)?;
            Self::new(target.plan().json(&json).build()?, signature, &target)
        })
    }

    /// The compiled plan, with all that [`run`](Self::run) checks.
    pub fn to_json(&self) -> Result<String> {
        within("to_json", || {
            self.signature.added_to(&self.compiled.json()?)
        })
    }

    /// The inputs that the outputs depend on, in the order in which they were made.
    pub fn inputs(&self) -> &[Tensor] {
        &self.signature.inputs
    }

    /// The tensors that `build` was given, in that order.
    pub fn outputs(&self) -> &[Tensor] {
        &self.signature.outputs
    }

    /// The bytes of scratch memory that a run needs.
    pub fn workspace_size(&self) -> usize {
        self.workspace.bytes
    }

    /// The library's own plan.
    pub fn descriptor(&self) -> &ExecutionPlan {
        &self.compiled
    }

    /// Queues the work on a stream, with memory for each input and output.
    ///
    /// A missing tensor is refused, as is memory that is too small, misaligned, or not on the
    /// plan's GPU. A null stream is CUDA's default one. The plan's handle is left with the stream.
    ///
    /// # Safety
    ///
    /// - Each [`Memory`] must be as large as it says, and hold its tensor's type and strides.
    /// - It must stay allocated until the work has finished, and nothing may race with it. An output
    ///   or the workspace must not overlap other memory.
    /// - Any index or length stored in a tensor must agree with the shapes.
    /// - The stream must be valid, for as long as the handle has it.
    /// - A loaded plan holds code for the GPU, so its JSON must be what `to_json` gave.
    pub unsafe fn run(
        &self,
        arrays: &[(Tensor, Memory)],
        workspace: Memory,
        stream: Stream,
    ) -> Result<()> {
        within("run", || {
            let addresses = &mut *self.addresses.borrow_mut();
            self.gather(arrays, workspace, addresses)?;
            let home = self.home()?;
            self.check_places(home, addresses, workspace)?;

            let numbers = self
                .numbers
                .iter()
                .map(|it| std::ptr::from_ref(&it.0).cast_mut().cast());
            addresses.extend(numbers);
            addresses.extend(
                self.offsets
                    .iter()
                    .map(|&it| workspace.address.wrapping_byte_add(it)),
            );
            let own = addresses
                .pop()
                .expect("the last offset is that of the library's part");
            // SAFETY: each tensor has memory that passed the checks, and the caller promises the rest.
            unsafe {
                backend::execute(
                    &home.handle,
                    &self.compiled,
                    &self.uids,
                    addresses,
                    own,
                    stream,
                )
            }
        })
    }

    /// The addresses of the inputs and outputs, after the checks that need no GPU.
    fn gather(
        &self,
        arrays: &[(Tensor, Memory)],
        workspace: Memory,
        addresses: &mut Vec<*mut c_void>,
    ) -> Result<()> {
        addresses.clear();
        addresses.resize(self.needs.len(), std::ptr::null_mut());
        for (tensor, memory) in arrays {
            let mut own = self.inputs().iter().chain(self.outputs());
            let Some(at) = own.position(|each| each.is(tensor)) else {
                refuse!("{tensor:?} is not an input or output of this plan");
            };
            if let Some(fault) = memory.fault(self.needs[at]) {
                refuse!("{} {fault}", self.signature.name(at));
            }
            if !std::mem::replace(&mut addresses[at], memory.address).is_null() {
                refuse!("{} is given twice", self.signature.name(at));
            }
        }
        if let Some(at) = addresses.iter().position(|each| each.is_null()) {
            refuse!("{} is missing", self.signature.name(at));
        }
        if self.workspace.bytes > 0 {
            if let Some(fault) = workspace.fault(self.workspace) {
                refuse!("the workspace {fault}");
            }
        }
        Ok(())
    }

    fn check_places(
        &self,
        home: &Home,
        addresses: &[*mut c_void],
        workspace: Memory,
    ) -> Result<()> {
        let (driver, device) = (home.driver, home.device);
        match driver.current_device() {
            current if current == device => {}
            current => refuse!("device {current} is current, and the plan is on device {device}"),
        }
        for (at, &address) in addresses.iter().enumerate() {
            if let Some(fault) = driver.fault(address, device) {
                refuse!("{} {fault}", self.signature.name(at));
            }
        }
        if self.workspace.bytes > 0 {
            if let Some(fault) = driver.fault(workspace.address, device) {
                refuse!("the workspace {fault}");
            }
        }
        Ok(())
    }

    fn home(&self) -> Result<&Home> {
        if let Some(home) = self.home.get() {
            return Ok(home);
        }
        let home = Home::new(Handle::new()?)?;
        Ok(self.home.get_or_init(|| home))
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("inputs", &self.inputs())
            .field("outputs", &self.outputs())
            .field("workspace_size", &self.workspace_size())
            .finish()
    }
}
