// Written out by cudnngen. Do not edit.

//! With the `link` feature, the linker has chosen the library. It is still checked before a call.

#![allow(dead_code)] // Without `link`, or for a header without functions.

use std::sync::atomic::{AtomicBool, Ordering};

use super::search::main_file;
use super::system::Handle;

/// One C function, whose first call is prepared for as it is without `link`.
pub(crate) struct LinkedSymbol {
    name: &'static str,
    is_prepared: AtomicBool,
}

impl LinkedSymbol {
    pub(crate) const fn new(name: &'static str) -> Self {
        let is_prepared = AtomicBool::new(false);
        Self { name, is_prepared }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn before_call(&self) {
        if !self.is_prepared.load(Ordering::Acquire) {
            self.prepare();
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn prepare(&self) {
        let name = self.name;
        // A build may link other files than the main one. A search would then find a stranger.
        if cfg!(linked_statically) || Handle::in_process(&main_file()).is_some() {
            if let Err(error) = super::prepare(name) {
                panic!("cannot call {name}: {error}");
            }
            if let Some(why) = super::lacking_name(name) {
                panic!("cannot call {name}: {why}");
            }
        }
        self.is_prepared.store(true, Ordering::Release);
    }
}
