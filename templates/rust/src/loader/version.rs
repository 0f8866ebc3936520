// Written out by cudnngen. Do not edit.

//! Asks the library which release it is.

use std::ffi::{c_int, c_void};
use std::mem::transmute;

use super::library::{Version, VersionCall, MAJOR, PACKINGS, VERSION_CALL, VERSION_FUNCTION};
use super::system::Handle;

type Address = *mut c_void;
type Returned = extern "C" fn() -> usize;
type Packed = extern "C" fn(&mut c_int) -> c_int;
type Numbers = extern "C" fn(&mut c_int, &mut c_int) -> c_int;
type Properties = extern "C" fn(c_int, &mut c_int) -> c_int;

impl Version {
    pub fn of(library: &Handle) -> Option<Self> {
        // SAFETY: it is the version function.
        unsafe { Self::reported_by(library.find(VERSION_FUNCTION?)?) }
    }

    /// # Safety
    ///
    /// The function must have the type that `VERSION_CALL` names.
    pub unsafe fn reported_by(function: Address) -> Option<Self> {
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        let status = match VERSION_CALL {
            VersionCall::Returned => {
                return Self::unpacked(unsafe { transmute::<Address, Returned>(function) }());
            }
            VersionCall::Packed => {
                let (ask, mut number) = (unsafe { transmute::<Address, Packed>(function) }, 0);
                return Self::unpacked((ask(&mut number) == 0).then_some(number as usize)?);
            }
            VersionCall::Numbers => {
                let ask = unsafe { transmute::<Address, Numbers>(function) };
                ask(&mut major, &mut minor)
            }
            VersionCall::Properties => {
                let ask = unsafe { transmute::<Address, Properties>(function) };
                ask(0, &mut major) | ask(1, &mut minor) | ask(2, &mut patch)
            }
        };
        (status == 0).then_some(Self(major as usize, minor as usize, patch as usize))
    }

    /// Of several packings, the one that comes nearest to our major version counts.
    fn unpacked(number: usize) -> Option<Self> {
        let ours = MAJOR.unwrap_or_default() as usize;
        let readings = PACKINGS.iter().map(|&(major, minor)| {
            let rest = number % major;
            Self(number / major, rest / minor, rest % minor)
        });
        readings.min_by_key(|it| it.0.abs_diff(ours))
    }
}
