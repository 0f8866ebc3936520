// Written out by cudnngen. Do not edit.

//! Finds and loads the shared library.
//!
//! For bindings named `foo`, the first of these wins: a copy that is already in the process, the
//! file or folder in `FOO_LIBRARY`, one of NVIDIA's wheels, conda, the system.

#[cfg(linked_statically)]
mod archive;
mod error;
mod files;
mod library;
mod linked;
mod loaded;
mod parts;
mod places;
mod releases;
mod search;
mod system;
mod uses;
mod version;

use std::ffi::c_void;
use std::path::Path;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use error::LoadError;
#[allow(unused_imports)] // Without `link`, or for a header without functions.
pub(crate) use linked::LinkedSymbol;
use loaded::Loaded;
use releases::Lacking;
/// For code beside the bindings that must open another library, such as CUDA's driver.
pub use system::Handle as SystemLibrary;

/// Loads the library, unless that is done already.
///
/// The first call to a function does the same, but can only panic if it fails.
///
/// # Errors
///
/// If the library is not found, has another major version than the bindings, lacks a
/// sub-library, or would be mixed with another copy. The next call searches again.
pub fn load() -> Result<(), LoadError> {
    lacking().map(|_| ())
}

/// Whether the function or enumerator with this C name can be used. Loads the library if need be.
///
/// An older release of the library may lack some that the bindings have. A name that the bindings
/// lack is never available.
pub fn is_available(name: &str) -> bool {
    let functions = || library::FUNCTIONS.iter();
    let function = functions().find(|it| it.0 == name);
    let is_there = match function.or_else(|| functions().find(|it| it.1 == name)) {
        Some(_) if cfg!(linked_statically) => true,
        Some((_, symbol)) => loaded().is_ok_and(|it| it.find(symbol).is_some()),
        None => library::ENUMERATORS.contains(&name),
    };
    is_there && lacking().is_ok_and(|it| it.name(name).is_none())
}

/// For the checked crate: which release a function needs, if the loaded one will not do.
#[doc(hidden)]
pub fn lacking_name(name: &str) -> Option<&'static str> {
    lacking().ok()?.name(name)
}

/// For the checked crate: likewise for a value of an enum.
#[doc(hidden)]
pub fn lacking_value(enum_name: &str, value: i128) -> Option<&'static str> {
    lacking().ok()?.value(enum_name, value)
}

/// The file that calls go to, if there is one. Loads the library if need be.
pub fn library_path() -> Option<&'static Path> {
    if cfg!(linked_statically) {
        return None;
    }
    loaded().ok().map(|it| it.real_path.as_path())
}

/// For the checked crate: loads what a call of the function with this C name may need.
#[doc(hidden)]
pub fn prepare(function: &str) -> Result<(), LoadError> {
    if cfg!(linked_statically) {
        return load();
    }
    let known = library::FUNCTIONS.iter().find(|it| it.0 == function);
    loaded()?.prepare(known.map_or(function, |&(_, symbol)| symbol))
}

/// For the checked crate: loads a library that this one would abort without.
#[doc(hidden)]
pub fn require(stem: &str) -> Result<(), LoadError> {
    if cfg!(linked_statically) {
        return Ok(());
    }
    loaded()?.require(stem)
}

fn lacking() -> Result<&'static Lacking, LoadError> {
    #[cfg(linked_statically)]
    return archive::lacking();
    #[cfg(not(linked_statically))]
    loaded().map(|it| &it.lacking)
}

fn loaded() -> Result<&'static Loaded, LoadError> {
    static LOADED: OnceLock<Loaded> = OnceLock::new();
    static SEARCHING: Mutex<()> = Mutex::new(());

    if let Some(loaded) = LOADED.get() {
        return Ok(loaded);
    }
    let _turn = SEARCHING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(loaded) = LOADED.get() {
        return Ok(loaded);
    }
    uses::load();
    let found = search::search()?;
    Ok(LOADED.get_or_init(|| found))
}

/// The address of one C function, looked up on first use.
#[cfg_attr(feature = "link", allow(dead_code))]
pub(crate) struct Symbol {
    name: &'static str,
    address: AtomicPtr<c_void>,
}

#[allow(dead_code)] // With `link`, or for a header without functions.
impl Symbol {
    pub(crate) const fn new(name: &'static str) -> Self {
        let address = AtomicPtr::new(ptr::null_mut());
        Self { name, address }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn address(&self) -> *mut c_void {
        let address = self.address.load(Ordering::Acquire);
        if address.is_null() {
            return self.resolve();
        }
        address
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn resolve(&self) -> *mut c_void {
        let loaded = match loaded().and_then(|it| it.prepare(self.name).map(|()| it)) {
            Ok(loaded) => loaded,
            Err(error) => panic!("cannot call {}: {error}", self.name),
        };
        let path = loaded.path.display();
        if let Some(why) = loaded.lacking.name(self.name) {
            let name = self.name;
            panic!("cannot call {name}: {path} has no such function: {why}");
        }
        let Some(address) = loaded.find(self.name) else {
            panic!("cannot call {}: {path} has no such function", self.name);
        };
        self.address.store(address, Ordering::Release);
        address
    }
}
