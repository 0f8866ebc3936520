// Written out by cudnngen. Do not edit.

//! Attributes that C passes as a `void *`, with a tag for their type and a count.
//!
//! The library does not always check the tag. So each buffer has room for its count of the widest
//! type, and a wrong tag can give a wrong value but never an overrun.

use std::ffi::c_void;
use std::{mem, ptr, slice};

use crate::attributes::{self as library, Name, Tag, WIDEST};
use crate::call::Call;
use crate::object::Object;
use crate::{values, Result};

/// An enum or a struct that selects an attribute's tag by its own type.
pub trait Tagged: sealed::Tagged {}

impl<T: sealed::Tagged> Tagged for T {}

pub(crate) mod sealed {
    pub trait Element: Copy {}

    /// Any bytes are a value of such a type.
    pub trait Tagged: Element {
        const TAG: super::Tag;
    }
}

/// The value of an attribute: one `T`, or an array, a slice or a `Vec` of them.
pub trait OneOrMany<T> {
    /// The values. Their number is the count that the library gets.
    fn values(&self) -> &[T];
}

impl<T: sealed::Element> OneOrMany<T> for T {
    fn values(&self) -> &[T] {
        slice::from_ref(self)
    }
}

macro_rules! many {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<T: sealed::Element, $($generics)*> OneOrMany<T> for $type {
            fn values(&self) -> &[T] {
                &self[..]
            }
        }
    )*};
}

many!([const N: usize] [T; N], [const N: usize] &[T; N], [] &[T], [] Vec<T>, [] &Vec<T>);

struct Buffer(Vec<u128>);

impl Buffer {
    /// Room for `count` values of any type, which starts with `values` and is otherwise zero.
    fn new<T: Copy>(call: Call, count: usize, values: &[T]) -> Result<Self> {
        assert!(values.len() <= count && mem::size_of::<T>() <= WIDEST);
        let words = count.saturating_mul(WIDEST.div_ceil(mem::size_of::<u128>()));
        // SAFETY: zeros are a `u128`.
        let mut buffer = Self(unsafe { values::room(call, words) }?);
        // SAFETY: the buffer is new, and long enough by the assertion.
        unsafe {
            let bytes = mem::size_of_val(values);
            ptr::copy_nonoverlapping(values.as_ptr().cast::<u8>(), buffer.start().cast(), bytes);
        }
        Ok(buffer)
    }

    fn start(&mut self) -> *mut c_void {
        self.0.as_mut_ptr().cast()
    }
}

/// # Safety
///
/// Any handles and addresses among the values must be ones that the attribute can take.
pub(crate) unsafe fn write<T: Copy>(on: &Object, name: Name, tag: Tag, values: &[T]) -> Result<()> {
    let call = library::setter()?;
    let mut buffer = Buffer::new(call, values.len(), values)?;
    // SAFETY: the buffer has room for the count.
    unsafe { library::set(call, on, name, tag, values.len(), buffer.start()) }
}

/// # Safety
///
/// As for [`write`].
pub(crate) unsafe fn write_objects(
    on: &Object,
    name: Name,
    tag: Tag,
    objects: &[&Object],
) -> Result<()> {
    // Setting an attribute again may add to it, so nothing is let go.
    on.keep("attribute", objects.iter().copied());
    let handles = Vec::from_iter(objects.iter().map(|each| each.raw()));
    // SAFETY: as the caller promises.
    unsafe { write(on, name, tag, &handles) }
}

/// How many values there are, at most.
pub(crate) fn count(of: &Object, name: Name, tag: Tag) -> Result<usize> {
    let call = library::getter()?;
    // SAFETY: with no capacity, nothing is written.
    let asked = unsafe { library::get(call, of, name, tag, 0, ptr::null_mut()) };
    // Some attributes of one value refuse the question. A real error comes again with the read.
    Ok(match asked.unwrap_or(1) {
        0 => library::room_if_uncounted(name),
        count => count,
    })
}

/// # Safety
///
/// Any bytes must be a value of `T`. An attribute that holds descriptors cannot be read so.
pub(crate) unsafe fn read<T: Copy>(of: &Object, name: Name, tag: Tag) -> Result<Vec<T>> {
    // SAFETY: as the caller promises.
    unsafe { fill(of, name, tag, count(of, name, tag)?, &[]) }
}

/// Reads at most `capacity` values, into a buffer that starts with `given`.
///
/// # Safety
///
/// Any bytes must be a value of `T`, and `given` must be what the attribute expects there.
pub(crate) unsafe fn fill<T: Copy>(
    of: &Object,
    name: Name,
    tag: Tag,
    capacity: usize,
    given: &[T],
) -> Result<Vec<T>> {
    if capacity == 0 {
        return Ok(Vec::new());
    }
    let call = library::getter()?;
    let mut buffer = Buffer::new(call, capacity, given)?;
    // SAFETY: the buffer has room for the capacity.
    let count = unsafe { library::get(call, of, name, tag, capacity, buffer.start()) }?;
    let start = buffer.start().cast::<T>();
    // SAFETY: likewise, and all of it is initialised.
    Ok(Vec::from_iter(
        (0..count.min(capacity)).map(|at| unsafe { start.add(at).read_unaligned() }),
    ))
}

pub(crate) fn only<T>(name: Name, mut values: Vec<T>) -> Result<T> {
    match values.len() {
        1 => Ok(values.remove(0)),
        count => {
            Err(library::getter()?.refuse(format_args!("{name:?} has {count} values, not one")))
        }
    }
}
