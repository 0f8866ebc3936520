// Written out by cudnngen. Do not edit.

//! One call of a C function: the checks before it, and its status.

use std::ffi::CString;
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};

use sys::__cudnngen_loader as loader;

use crate::device::DeviceMemory;
use crate::library::{ErrorKind, Listed, Status, SUCCESS};
use crate::{callback, Error, Result};

/// A [`Call`] of the function with this C name, or the reason that it cannot be called.
macro_rules! begin {
    ($function:ident) => {{
        static FOUND: ::std::sync::atomic::AtomicBool = ::std::sync::atomic::AtomicBool::new(false);
        $crate::call::Call::begin(stringify!($function), &FOUND)
    }};
}

/// Holds the function's name for errors. In its methods, `name` is that of an argument.
#[derive(Clone, Copy)]
pub(crate) struct Call(&'static str);

impl Call {
    /// For checks that come before any call. Their caller gives the error a name.
    pub(crate) const NONE: Self = Self("");

    #[inline]
    pub(crate) fn begin(function: &'static str, found: &AtomicBool) -> Result<Self> {
        let call = Self(function);
        if callback::is_running() {
            return Err(call.refuse("the library cannot be called from its own callback"));
        }
        if !found.load(Ordering::Relaxed) {
            call.find()?;
            found.store(true, Ordering::Relaxed);
        }
        Ok(call)
    }

    /// Gives an error where the raw function would panic.
    #[cold]
    fn find(self) -> Result<()> {
        let message = match loader::prepare(self.0) {
            Err(error) => error.to_string(),
            Ok(()) if loader::is_available(self.0) => return Ok(()),
            Ok(()) => loader::lacking_name(self.0)
                .unwrap_or("the library that is loaded has no such function")
                .to_owned(),
        };
        Err(Error::new(ErrorKind::Unavailable, self.0, message))
    }

    /// Gives an error where the library would abort the process for want of another one.
    pub(crate) fn require(self, library: &str) -> Result<()> {
        let loaded = loader::require(library);
        loaded.map_err(|error| Error::new(ErrorKind::Unavailable, self.0, error.to_string()))
    }

    /// An old release answers a newer enumerator with a status that does not say why.
    pub(crate) fn require_value(self, enum_name: &str, value: impl Into<i128>) -> Result<()> {
        match loader::lacking_value(enum_name, value.into()) {
            None => Ok(()),
            Some(why) => Err(Error::new(ErrorKind::Unavailable, self.0, why.to_owned())),
        }
    }

    #[inline]
    pub(crate) fn check(self, status: Status) -> Result<()> {
        if status == SUCCESS {
            return Ok(());
        }
        Err(Error::from_status(self.0, status))
    }

    #[cold]
    pub(crate) fn refuse(self, reason: impl Display) -> Error {
        Error::new(ErrorKind::Refused, self.0, reason.to_string())
    }

    /// An enum can hold any integer, but the library is only defined for those that it lists.
    pub(crate) fn listed(self, name: &str, values: &[impl Listed]) -> Result<()> {
        match values.iter().find(|each| !each.is_listed()) {
            None => Ok(()),
            Some(value) => Err(self.refuse(format_args!("{name} cannot be {value:?}"))),
        }
    }

    /// In another mode, the library would take a host address for a device's, or the reverse.
    #[inline]
    pub(crate) fn mode<T: PartialEq + Debug>(self, name: &str, found: T, needed: T) -> Result<()> {
        if found == needed {
            return Ok(());
        }
        Err(self.refuse(format_args!(
            "{name} is in {found:?}, and this call needs {needed:?}"
        )))
    }

    /// Memory that knows its size is held against the size that the call will assume.
    #[inline]
    pub(crate) fn memory<Raw>(
        self,
        name: &str,
        memory: impl DeviceMemory<Raw>,
        used: impl FnOnce() -> Result<usize>,
    ) -> Result<Raw> {
        if let Some(bytes) = memory.size() {
            let used = used()?;
            if bytes < used {
                return Err(self.refuse(format_args!(
                    "{name} has {bytes} bytes, and the call uses {used}"
                )));
            }
        }
        Ok(memory.start())
    }

    pub(crate) fn found<T>(self, handle: Option<T>) -> Result<T> {
        handle.ok_or_else(|| self.refuse("the library found nothing"))
    }

    /// A C integer as a number of elements.
    pub(crate) fn size(
        self,
        name: &str,
        value: impl TryInto<usize> + Display + Copy,
    ) -> Result<usize> {
        let refuse = |_| self.refuse(format_args!("{name} cannot be {value}"));
        value.try_into().map_err(refuse)
    }

    /// A number of elements as a C integer.
    pub(crate) fn count<T: TryFrom<usize>>(
        self,
        name: &str,
        size: usize,
        allowed: RangeInclusive<usize>,
    ) -> Result<T> {
        let count = T::try_from(size).ok().filter(|_| allowed.contains(&size));
        count.ok_or_else(|| self.refuse(format_args!("{name} cannot be {size}")))
    }

    pub(crate) fn sum(
        self,
        name: &str,
        values: &[impl TryInto<usize> + Display + Copy],
    ) -> Result<usize> {
        let name = format!("an element of {name}");
        values.iter().try_fold(0, |sum: usize, &each| {
            Ok(sum.saturating_add(self.size(&name, each)?)) // No slice is as long as the limit.
        })
    }

    pub(crate) fn length<T>(self, name: &str, array: &[T], needed: usize) -> Result<()> {
        match array.len() {
            found if found == needed => Ok(()),
            found => Err(self.refuse(format_args!(
                "the length of {name} must be {needed}, not {found}"
            ))),
        }
    }

    pub(crate) fn string(self, name: &str, text: &str) -> Result<CString> {
        CString::new(text).map_err(|_| self.refuse(format_args!("{name} holds a NUL")))
    }
}
