// Written out by cudnngen. Do not edit.

//! Device memory that belongs to someone else, and what the CUDA driver says of it.

use std::ffi::{c_int, c_uint, c_void};
use std::path::Path;
use std::sync::OnceLock;
use std::{mem, ptr};

use sys::__cudnngen_loader::SystemLibrary;

use crate::{Error, ErrorKind, Result};

/// An address on the GPU, and the number of bytes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub(super) address: *mut c_void,
    size: usize,
}

/// From an owned buffer, such as the CUDA runtime's `DeviceBuffer`.
impl<B: AsRef<*mut [u8]>> From<&B> for Memory {
    fn from(buffer: &B) -> Self {
        let whole = *buffer.as_ref();
        Self::new(whole.cast(), crate::device::length(whole))
    }
}

impl Memory {
    /// No memory. It serves as the workspace of a plan that needs none.
    pub const EMPTY: Self = Self::new(ptr::null_mut(), 0);

    /// `size` is in bytes.
    pub const fn new(address: *mut c_void, size: usize) -> Self {
        Self { address, size }
    }

    /// Why a plan cannot use it, if so. The words follow the memory's name.
    #[inline]
    pub(super) fn fault(self, need: Need) -> Option<String> {
        let (Self { address, size }, Need { bytes, alignment }) = (self, need);
        if address.is_null() {
            return Some("is null".to_owned());
        }
        if size < bytes {
            return Some(format!("has {size} bytes, and the plan needs {bytes}"));
        }
        if address as usize & (alignment - 1) != 0 {
            return Some(format!(
                "is at {address:p}, which is not a multiple of {alignment}"
            ));
        }
        None
    }
}

/// What a plan asks of one piece of memory. The alignment is a power of two.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub(super) bytes: usize,
    pub(super) alignment: usize,
}

type GetDevice = unsafe extern "system" fn(*mut c_int) -> c_int;
type GetAttributes = unsafe extern "system" fn(c_uint, *const c_int, *mut *mut c_int, u64) -> c_int;

pub(super) struct Driver {
    get_device: GetDevice,
    get_attributes: GetAttributes,
    _library: SystemLibrary,
}

impl Driver {
    pub(super) fn get() -> Result<&'static Self> {
        static DRIVER: OnceLock<Result<Driver, String>> = OnceLock::new();
        DRIVER.get_or_init(Self::open).as_ref().map_err(|why| {
            Error::new(
                ErrorKind::Unavailable,
                "",
                format!("there is no CUDA driver: {why}"),
            )
        })
    }

    fn open() -> Result<Self, String> {
        let file = if cfg!(windows) {
            "nvcuda.dll"
        } else {
            "libcuda.so.1"
        };
        let library = SystemLibrary::open(Path::new(file))?;
        let find = |name| {
            library
                .find(name)
                .ok_or_else(|| format!("{file} lacks {name}"))
        };
        let (device, attributes) = (find("cuCtxGetDevice")?, find("cuPointerGetAttributes")?);
        // SAFETY: these are the signatures of the two functions, and the library stays open.
        unsafe {
            Ok(Self {
                get_device: mem::transmute::<*mut c_void, GetDevice>(device),
                get_attributes: mem::transmute::<*mut c_void, GetAttributes>(attributes),
                _library: library,
            })
        }
    }

    /// A thread that has no context yet gets device 0 from CUDA's runtime.
    #[inline]
    pub(super) fn current_device(&self) -> c_int {
        let mut device = 0;
        // SAFETY: it writes one `int`, or nothing.
        unsafe { (self.get_device)(&mut device) };
        device
    }

    /// Why a plan on this device cannot reach an address, if so.
    #[inline]
    pub(super) fn fault(&self, address: *mut c_void, device: c_int) -> Option<String> {
        const MEMORY_TYPE: c_int = 2;
        const IS_MANAGED: c_int = 8;
        const DEVICE_ORDINAL: c_int = 9;
        const DEVICE_MEMORY: c_int = 2;

        let questions = [MEMORY_TYPE, IS_MANAGED, DEVICE_ORDINAL];
        let mut answers: [c_int; 3] = [0; 3];
        let mut slots = answers.each_mut().map(ptr::from_mut);
        // SAFETY: no answer is wider than its slot. For an unknown address, they stay zero.
        unsafe { (self.get_attributes)(3, questions.as_ptr(), slots.as_mut_ptr(), address as u64) };
        match answers {
            [DEVICE_MEMORY, 0, found] if found == device => None,
            [DEVICE_MEMORY, 0, found] => Some(format!(
                "is on device {found}, and the plan on device {device}"
            )),
            [_, 0, _] => Some("is not in a GPU's memory".to_owned()),
            _ => None, // Every device can reach managed memory.
        }
    }
}
