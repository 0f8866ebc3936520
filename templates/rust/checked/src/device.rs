// Written out by cudnngen. Do not edit.

//! Device memory and the arguments of kernels, on their way to C.

use std::ffi::c_void;
use std::{mem, ptr, slice};

use crate::library::ROOM;

/// Device memory for a parameter of the C type `Raw`.
///
/// A bare address is trusted. A reference to an owned buffer, such as the CUDA runtime's
/// `DeviceBuffer`, is refused if the call would use more than it has. A type of your own is such
/// a buffer if it implements `AsRef<*mut [u8]>`.
pub trait DeviceMemory<Raw> {
    /// Its address.
    fn start(&self) -> Raw;

    /// Its number of bytes, if that is known.
    fn size(&self) -> Option<usize> {
        None
    }
}

impl<T> DeviceMemory<*const T> for *mut T {
    fn start(&self) -> *const T {
        *self
    }
}

macro_rules! addresses {
    ($($(<$element:ident>)? for $raw:ty),*) => {$(
        impl$(<$element>)? DeviceMemory<$raw> for $raw {
            #[inline]
            fn start(&self) -> $raw {
                *self
            }
        }

        impl<B: AsRef<*mut [u8]>, $($element)?> DeviceMemory<$raw> for &B {
            fn start(&self) -> $raw {
                (**self).as_ref().cast::<u8>() as _
            }

            fn size(&self) -> Option<usize> {
                Some(length(*(**self).as_ref()))
            }
        }
    )*};
}

addresses!(<T> for *const T, <T> for *mut T, for u64, for usize);

/// The size of memory that cannot be dereferenced. A buffer that is null is empty.
#[inline]
pub(crate) fn length(memory: *mut [u8]) -> usize {
    ptr::NonNull::new(memory).map_or(0, |it| it.len())
}

/// The bytes from the first element of a matrix to the end of its last.
#[inline]
pub(crate) fn span(
    rows: impl TryInto<i64>,
    columns: impl TryInto<i64>,
    stride: impl TryInto<i64>,
    is_transposed: bool,
    bits: usize,
) -> usize {
    fn wide(number: impl TryInto<i64>) -> i128 {
        number.try_into().unwrap_or(i64::MAX).into()
    }
    let (mut rows, mut columns) = (wide(rows), wide(columns));
    if is_transposed {
        mem::swap(&mut rows, &mut columns);
    }
    if rows <= 0 || columns <= 0 {
        return 0;
    }
    let elements = ((columns - 1) * wide(stride).abs() + rows).unsigned_abs();
    let bytes = elements.saturating_mul(bits as u128).div_ceil(8);
    bytes.try_into().unwrap_or(usize::MAX)
}

/// A type that can be copied to and from the device as it is.
///
/// # Safety
///
/// It must have no padding, and any bytes must be a value of it.
pub unsafe trait Plain: Copy {}

// SAFETY: an array has nothing but its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// One value that a kernel takes: a number, an array that stands for a struct, or an address.
///
/// A reference to an owned buffer, as in `&&buffer`, stands for its address. So does `&buffer`,
/// for a buffer of this crate.
pub trait KernelArgument {
    /// Adds the bytes that the kernel receives.
    fn write_to(&self, bytes: &mut Vec<u8>);
}

fn bytes_of<T: Plain>(value: &T) -> &[u8] {
    // SAFETY: all the bytes of a plain value are initialized.
    unsafe { slice::from_raw_parts(ptr::from_ref(value).cast(), mem::size_of::<T>()) }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        // SAFETY: any bytes are a number.
        unsafe impl Plain for $number {}

        impl KernelArgument for $number {
            fn write_to(&self, bytes: &mut Vec<u8>) {
                bytes.extend(bytes_of(self));
            }
        }
    )*};
}

numbers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize f32 f64);

impl<T: Plain, const N: usize> KernelArgument for [T; N] {
    fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend(bytes_of(self));
    }
}

impl KernelArgument for bool {
    fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }
}

impl<T> KernelArgument for *const T {
    fn write_to(&self, bytes: &mut Vec<u8>) {
        (*self as usize).write_to(bytes);
    }
}

impl<T> KernelArgument for *mut T {
    fn write_to(&self, bytes: &mut Vec<u8>) {
        self.cast_const().write_to(bytes);
    }
}

impl<B: AsRef<*mut [u8]>> KernelArgument for &B {
    fn write_to(&self, bytes: &mut Vec<u8>) {
        (**self).as_ref().cast::<u8>().write_to(bytes);
    }
}

/// The address of each of a kernel's arguments, and the copies that they point to.
pub(crate) struct Arguments(Vec<*mut c_void>, Vec<u64>);

impl Arguments {
    pub(crate) fn new(arguments: &[&dyn KernelArgument]) -> Self {
        let mut bytes = Vec::with_capacity(8 * arguments.len());
        let mut offsets = Vec::with_capacity(arguments.len());
        for each in arguments {
            offsets.push(bytes.len());
            each.write_to(&mut bytes);
            bytes.resize(bytes.len().next_multiple_of(8), 0);
        }
        let mut values = crate::values::aligned(&bytes);
        let start = values.as_mut_ptr();
        let addresses = offsets.iter().map(|&it| start.wrapping_byte_add(it).cast());
        Self(addresses.chain([ptr::null_mut(); ROOM]).collect(), values)
    }

    pub(crate) fn as_mut_ptr(&mut self) -> *mut *mut c_void {
        self.0.as_mut_ptr()
    }
}
