// Written out by cudnngen. Do not edit.

//! Closures that the library calls back.
//!
//! C only ever gets a static function, so nothing that it holds can dangle. That function takes
//! its own reference to the closure, which may be replaced while another thread runs it.

use std::cell::Cell;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::object::lock;

thread_local!(static RUNNING: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is in a callback, and so in the middle of a call of the library.
#[inline]
pub(crate) fn is_running() -> bool {
    RUNNING.get()
}

/// The closure that one setter has installed.
pub(crate) struct Slot<F: ?Sized> {
    closure: Mutex<Option<Arc<F>>>,
    setter: Mutex<()>,
}

impl<F: ?Sized> Slot<F> {
    pub(crate) const fn new() -> Self {
        Self {
            closure: Mutex::new(None),
            setter: Mutex::new(()),
        }
    }

    /// Goes before the setter's call, which may itself call back.
    pub(crate) fn install(&self, closure: Option<Box<F>>) -> Installing<'_, F> {
        Installing {
            _turn: lock(&self.setter),
            slot: self,
            is_some: closure.is_some(),
            displaced: mem::replace(&mut lock(&self.closure), closure.map(Arc::from)),
        }
    }

    /// A panic must not unwind into C. It ends here, once the panic hook has reported it.
    pub(crate) fn run(&self, invoke: impl FnOnce(&F)) {
        if RUNNING.replace(true) {
            return;
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let closure = lock(&self.closure).clone();
            closure.as_deref().map(invoke);
        }));
        if let Err(payload) = outcome {
            // Dropping the payload may panic too.
            mem::forget(panic::catch_unwind(AssertUnwindSafe(|| drop(payload))));
        }
        RUNNING.set(false);
    }
}

pub(crate) struct Installing<'a, F: ?Sized> {
    _turn: MutexGuard<'a, ()>, // First, so that it is released before a closure is dropped.
    slot: &'a Slot<F>,
    pub(crate) is_some: bool,
    displaced: Option<Arc<F>>,
}

impl<F: ?Sized> Installing<'_, F> {
    pub(crate) fn finish(mut self, succeeded: bool) {
        if !succeeded {
            mem::swap(&mut self.displaced, &mut lock(&self.slot.closure));
        }
    }
}
