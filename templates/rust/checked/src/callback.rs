// Written out by cudnngen. Do not edit.

//! Closures that the library calls back.
//!
//! C only ever gets a static function and a token, so nothing that it holds can dangle. That
//! function takes its own reference to the closure, which may be replaced while it runs.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use crate::call::Call;
use crate::object::{lock, Object};
use crate::Result;

thread_local!(static RUNNING: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is in a callback, and so in the middle of a call of the library.
#[inline]
pub(crate) fn is_running() -> bool {
    RUNNING.get()
}

/// User data that tells one call's closures from all others. It is never null.
pub(crate) fn new_token() -> *mut c_void {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed) as *mut c_void
}

/// The closures that are installed through one parameter.
pub(crate) struct Slot<F: ?Sized> {
    per_object: bool,
    /// The newest last. Each closure belongs to its object, or else to `unowned`.
    live: Mutex<Vec<Entry<F>>>,
    /// Locked for a whole call, so that the library sees the calls in the order that we do.
    unowned: Mutex<Option<Arc<F>>>,
}

struct Entry<F: ?Sized> {
    token: usize,
    owner: Option<usize>,
    closure: Weak<F>,
}

impl<F: ?Sized + Send + Sync + 'static> Slot<F> {
    pub(crate) const fn global() -> Self {
        Self::new(false)
    }

    pub(crate) const fn per_object() -> Self {
        Self::new(true)
    }

    const fn new(per_object: bool) -> Self {
        Self {
            per_object,
            live: Mutex::new(Vec::new()),
            unowned: Mutex::new(None),
        }
    }

    /// Goes before the C call, which may itself call back.
    pub(crate) fn register(
        &'static self,
        call: Call,
        name: &str,
        closure: Option<Box<F>>,
        token: *mut c_void,
        owner: Option<&Object>,
    ) -> Result<Registration<F>> {
        let registration = Registration {
            unowned: lock(&self.unowned),
            slot: self,
            closure: closure.map(Arc::from),
        };
        if let Some(closure) = &registration.closure {
            let (token, owner) = (token as usize, owner.map(|it| it.raw() as usize));
            let mut live = lock(&self.live);
            live.retain(|each| each.closure.strong_count() > 0);
            let is_taken = live.iter().any(|it| owner.is_none() || it.owner != owner);
            if self.per_object && token == 0 && is_taken {
                return Err(call.refuse(format_args!(
                    "{name} has no user data, so it serves one object at a time"
                )));
            }
            let closure = Arc::downgrade(closure);
            live.push(Entry {
                token,
                owner,
                closure,
            });
        }
        Ok(registration)
    }

    /// A panic must not unwind into C. It ends here, once the panic hook has reported it.
    pub(crate) fn run(&self, token: usize, invoke: impl FnOnce(&F)) {
        if RUNNING.replace(true) {
            return;
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            self.find(token).as_deref().map(invoke);
        }));
        if let Err(payload) = outcome {
            // Dropping the payload may panic too.
            mem::forget(panic::catch_unwind(AssertUnwindSafe(|| drop(payload))));
        }
        RUNNING.set(false);
    }

    fn find(&self, token: usize) -> Option<Arc<F>> {
        let live = lock(&self.live);
        let mut meant = live.iter().rev().filter(|each| each.token == token);
        meant.find_map(|each| each.closure.upgrade())
    }
}

/// A closure in a slot, which leaves it again when this is dropped unless it was kept.
pub(crate) struct Registration<F: ?Sized + 'static> {
    // First, so that it is unlocked before a closure is dropped.
    unowned: MutexGuard<'static, Option<Arc<F>>>,
    slot: &'static Slot<F>,
    closure: Option<Arc<F>>,
}

impl<F: ?Sized + Send + Sync> Registration<F> {
    pub(crate) fn is_some(&self) -> bool {
        self.closure.is_some()
    }

    /// Takes the place of the owner's last closure.
    pub(crate) fn keep(mut self, owner: Option<&Object>) {
        let Some(owner) = owner else {
            return mem::swap(&mut self.closure, &mut self.unowned);
        };
        let slot = self.slot as *const Slot<F> as usize;
        let displaced = owner.keep_closure(slot, Arc::new(self.closure.take()));
        drop(self);
        drop(displaced);
    }
}
