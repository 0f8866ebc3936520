// Written out by cudnngen. Do not edit.

//! Device memory and the arguments of kernels, on their way to C.

use std::ffi::c_void;
use std::mem::{self, MaybeUninit};
use std::{ptr, slice};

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
    /// The bytes that the kernel receives. They are its own, or those that it puts in `spare`.
    fn received<'a>(&'a self, spare: &'a mut usize) -> &'a [u8];
}

#[inline]
fn bytes_of<T: Plain>(value: &T) -> &[u8] {
    // SAFETY: all the bytes of a plain value are initialized.
    unsafe { slice::from_raw_parts(ptr::from_ref(value).cast(), mem::size_of::<T>()) }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        // SAFETY: any bytes are a number.
        unsafe impl Plain for $number {}

        impl KernelArgument for $number {
            #[inline]
            fn received<'a>(&'a self, _: &'a mut usize) -> &'a [u8] {
                bytes_of(self)
            }
        }
    )*};
}

numbers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize f32 f64);

impl<T: Plain, const N: usize> KernelArgument for [T; N] {
    #[inline]
    fn received<'a>(&'a self, _: &'a mut usize) -> &'a [u8] {
        bytes_of(self)
    }
}

impl KernelArgument for bool {
    #[inline]
    fn received<'a>(&'a self, _: &'a mut usize) -> &'a [u8] {
        bytes_of(if *self { &1_u8 } else { &0 })
    }
}

#[inline]
pub(crate) fn address_in<T>(spare: &mut usize, address: *const T) -> &[u8] {
    *spare = address as usize;
    bytes_of(spare)
}

impl<T> KernelArgument for *const T {
    fn received<'a>(&'a self, spare: &'a mut usize) -> &'a [u8] {
        address_in(spare, *self)
    }
}

impl<T> KernelArgument for *mut T {
    fn received<'a>(&'a self, spare: &'a mut usize) -> &'a [u8] {
        address_in(spare, *self)
    }
}

impl<B: AsRef<*mut [u8]>> KernelArgument for &B {
    fn received<'a>(&'a self, spare: &'a mut usize) -> &'a [u8] {
        address_in(spare, (**self).as_ref().cast::<u8>())
    }
}

/// A kernel's arguments, with room for their addresses. Only a long list needs the heap.
pub(crate) struct Arguments<'a> {
    given: &'a [&'a dyn KernelArgument],
    stack: [MaybeUninit<usize>; 64],
    heap: Vec<MaybeUninit<usize>>,
}

impl<'a> Arguments<'a> {
    #[inline]
    pub(crate) fn new(given: &'a [&'a dyn KernelArgument]) -> Self {
        let (stack, heap) = ([MaybeUninit::uninit(); 64], Vec::new());
        Self { given, stack, heap }
    }

    /// The address of each argument, and then some nulls. They hold until this is moved.
    #[inline]
    pub(crate) fn as_mut_ptr(&mut self) -> *mut *mut c_void {
        let needed = 2 * self.given.len() + ROOM;
        let room = self.stack.get_mut(..needed).unwrap_or_else(|| {
            self.heap.resize(needed, MaybeUninit::uninit());
            &mut self.heap
        });
        let (spares, addresses) = room.split_at_mut(self.given.len());
        addresses[self.given.len()..].fill(MaybeUninit::new(0));
        for ((each, spare), address) in self.given.iter().zip(spares).zip(&mut *addresses) {
            address.write(each.received(spare.write(0)).as_ptr() as usize);
        }
        addresses.as_mut_ptr().cast()
    }
}
