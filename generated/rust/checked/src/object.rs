// Written out by cudnngen. Do not edit.

//! Handles that know their owner, and what the library holds on to through them.

use std::any::TypeId;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::call::Call;
use crate::library::{Status, SUCCESS};
use crate::{callback, Result};

/// The three rules for threads. Each has the `Send` and `Sync` that it allows.
pub(crate) trait Threads {
    const TAKES_TURNS: bool = false;
}

pub(crate) struct Shared;
pub(crate) struct Exclusive(PhantomData<Cell<()>>);
pub(crate) struct Confined(PhantomData<*const ()>);

impl Threads for Shared {}
impl Threads for Confined {}
impl Threads for Exclusive {
    const TAKES_TURNS: bool = true;
}

/// A public type of handle.
pub(crate) trait Kind: 'static {
    type Threads: Threads;
}

/// A counted reference to a C object, which the last one destroys.
#[derive(Clone)]
pub(crate) struct Object(Arc<Inner>);

struct Inner {
    raw: *mut c_void,
    kind: TypeId,
    half_set: AtomicBool,
    state: Mutex<State>,
}

// SAFETY: the pointer is only an address here. The public types say which threads may use it.
unsafe impl Send for Inner {}
// SAFETY: likewise.
unsafe impl Sync for Inner {}

type Closure = Arc<dyn Send + Sync>;

#[derive(Default)]
struct State {
    destroy: Option<unsafe fn(*mut c_void)>,
    /// What the C object points to, each under the name that it was given by.
    kept: Vec<(&'static str, Object)>,
    /// The closures that the C object calls back, by the address of their slot.
    closures: BTreeMap<usize, Closure>,
    /// A lock for each exclusive object that this one is, or keeps at any depth. An exclusive
    /// handle can move to another thread while a keeper stays behind and goes on using it.
    turns: Vec<Arc<Mutex<()>>>,
}

impl Object {
    pub(crate) fn new<K: Kind>(raw: *mut c_void, destroy: Option<unsafe fn(*mut c_void)>) -> Self {
        let turns = Vec::from_iter(K::Threads::TAKES_TURNS.then(Arc::default));
        let state = Mutex::new(State {
            destroy,
            turns,
            ..State::default()
        });
        let half_set = AtomicBool::new(false);
        Self(Arc::new(Inner {
            raw,
            kind: TypeId::of::<K>(),
            half_set,
            state,
        }))
    }

    #[inline]
    pub(crate) fn raw(&self) -> *mut c_void {
        self.0.raw
    }

    /// Nothing will destroy the C object, so what it points to must stay for good.
    pub(crate) fn disown(&self) {
        lock(&self.0.state).disown();
    }

    /// `&mut` to one reference is not enough to change an object that has others.
    pub(crate) fn unshared(&mut self, call: Call, name: &str) -> Result<()> {
        match Arc::get_mut(&mut self.0) {
            Some(_) => Ok(()),
            None => Err(call.refuse(format_args!("{name} is in use by another object"))),
        }
    }

    /// A setter that fails may have stored some of the values that it refused.
    #[inline]
    pub(crate) fn note_setting(&self, status: Status) {
        self.0.half_set.store(status != SUCCESS, Ordering::Relaxed);
    }

    #[inline]
    pub(crate) fn intact(&self, call: Call, name: &str) -> Result<()> {
        if self.0.half_set.load(Ordering::Relaxed) {
            return Err(call.refuse(format_args!(
                "setting {name} has failed: set it again first"
            )));
        }
        Ok(())
    }

    /// Keeps objects alive for as long as this one is, beside those that the slot holds.
    pub(crate) fn keep<'a>(&self, slot: &'static str, others: impl IntoIterator<Item = &'a Self>) {
        for other in others {
            let turns = lock(&other.0.state).turns.clone();
            let mut state = lock(&self.0.state);
            let is_same = |(name, each): &(_, Self)| *name == slot && each.raw() == other.raw();
            if !state.kept.iter().any(is_same) {
                state.kept.push((slot, other.clone()));
            }
            state.turns.extend(turns);
            put_in_order(&mut state.turns);
        }
    }

    /// Lets go of all that a slot holds, except this object if there is one.
    pub(crate) fn release_others<'a>(&self, slot: &str, last: impl IntoIterator<Item = &'a Self>) {
        let last = last.into_iter().next().map(Self::raw);
        let mut state = lock(&self.0.state);
        let kept = mem::take(&mut state.kept).into_iter();
        let released: Vec<_>;
        (released, state.kept) =
            kept.partition(|(name, each)| *name == slot && Some(each.raw()) != last);
        drop(state);
        drop(released);
    }

    /// Gives back the closure that this one displaces.
    pub(crate) fn keep_closure(&self, slot: usize, closure: Closure) -> Option<Closure> {
        lock(&self.0.state).closures.insert(slot, closure)
    }

    /// The object of this kind and address among those that this keeps, at any depth.
    pub(crate) fn find<K: Kind>(&self, raw: *mut c_void) -> Option<Object> {
        let mut reached = vec![self.clone()];
        let mut next = 0;
        while let Some(object) = reached.get(next).cloned() {
            if object.raw() == raw && object.0.kind == TypeId::of::<K>() {
                return Some(object);
            }
            for (_, each) in &lock(&object.0.state).kept {
                if !reached.iter().any(|seen| Arc::ptr_eq(&seen.0, &each.0)) {
                    reached.push(each.clone());
                }
            }
            next += 1;
        }
        None
    }

    /// A handle that a getter returned: one that this keeps, or else a part of this.
    pub(crate) fn lend<K: Kind>(&self, raw: *mut c_void) -> Option<Object> {
        if raw.is_null() {
            return None;
        }
        self.find::<K>(raw).or_else(|| {
            let view = Object::new::<K>(raw, None);
            view.keep("source", [self]);
            Some(view)
        })
    }
}

impl State {
    fn disown(&mut self) {
        self.destroy = None;
        if !self.kept.is_empty() {
            mem::forget(self.kept.clone());
        }
        mem::forget(self.closures.clone());
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        if callback::is_running() {
            state.disown(); // The library cannot be called from there.
        }
        if let Some(destroy) = state.destroy {
            let _held = Vec::from_iter(state.turns.iter().map(|each| lock(each)));
            // SAFETY: this owns the object, and nothing points to it any more.
            unsafe { destroy(self.raw) };
        }
    }
}

/// Makes a call while no other thread uses the exclusive objects that it may reach.
pub(crate) fn in_turn<'a, T>(
    objects: impl IntoIterator<Item = &'a Object>,
    call: impl FnOnce() -> T,
) -> T {
    let mut turns = Vec::new();
    for object in objects {
        turns.extend_from_slice(&lock(&object.0.state).turns);
    }
    put_in_order(&mut turns);
    let _held = Vec::from_iter(turns.iter().map(|each| lock(each)));
    call()
}

/// Locks that are always taken in one order cannot deadlock.
fn put_in_order(turns: &mut Vec<Arc<Mutex<()>>>) {
    turns.sort_by_key(Arc::as_ptr);
    turns.dedup_by(|a, b| Arc::ptr_eq(a, b));
}

/// No state here is ever left half changed, so poison means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Defines the public type of one kind of handle.
macro_rules! handle {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident($raw:ty): $threads:ident $(, dropped by |$it:ident| $destroy:expr)?;
    ) => {
        $(#[$attribute])*
        pub struct $name(
            pub(crate) $crate::object::Object,
            ::std::marker::PhantomData<$crate::object::$threads>,
        );

        impl $name {
            /// Takes over a handle of the raw crate, and will destroy it.
            ///
            /// # Safety
            ///
            /// The handle must be valid, and nothing else may use or destroy it. What it already
            /// points to must outlive it, and keep to the same rules for threads.
            pub unsafe fn from_raw(raw: $raw) -> Self {
                unsafe fn destroy(_raw: *mut ::std::ffi::c_void) {
                    $(
                        let $it: $raw = _raw.cast();
                        // SAFETY: this is the handle below. Nothing can be done about a failure.
                        #[allow(clippy::let_unit_value)]
                        let _ = unsafe { $destroy };
                    )?
                }
                Self::wrap($crate::object::Object::new::<Self>(raw as _, Some(destroy)))
            }

            /// Wraps a handle that belongs to someone else, and will not destroy it.
            ///
            /// # Safety
            ///
            /// The handle must stay valid for as long as the result, or any object that it is set
            /// on, exists. Its other users must keep to this type's rules for threads.
            pub unsafe fn borrow_raw(raw: $raw) -> Self {
                Self::wrap($crate::object::Object::new::<Self>(raw as _, None))
            }

            /// The handle for the raw crate, valid for as long as this exists.
            #[inline]
            pub fn as_raw(&self) -> $raw {
                self.0.raw().cast()
            }

            /// Leaves it to the caller to destroy the handle. What it keeps alive is leaked.
            #[must_use]
            pub fn into_raw(self) -> $raw {
                self.0.disown();
                self.as_raw()
            }

            /// # Safety
            ///
            /// As for `from_raw`, unless the handle is null.
            pub(crate) unsafe fn created(call: $crate::call::Call, raw: $raw) -> $crate::Result<Self> {
                if raw.is_null() {
                    return Err(call.refuse("the library created nothing"));
                }
                // SAFETY: as the caller promises.
                Ok(unsafe { Self::from_raw(raw) })
            }

            pub(crate) fn lent_by(owner: &$crate::object::Object, raw: $raw) -> Option<Self> {
                owner.lend::<Self>(raw as _).map(Self::wrap)
            }

            pub(crate) fn kept_by(owner: &$crate::object::Object, raw: $raw) -> Option<Self> {
                owner.find::<Self>(raw as _).map(Self::wrap)
            }

            fn wrap(object: $crate::object::Object) -> Self {
                Self(object, ::std::marker::PhantomData)
            }
        }

        impl AsRef<Self> for $name {
            fn as_ref(&self) -> &Self {
                self
            }
        }

        impl $crate::object::Kind for $name {
            type Threads = $crate::object::$threads;
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.as_raw()).finish()
            }
        }
    };
}
