// Written out by cudnngen. Do not edit.

//! Arrays, strings and untyped numbers, on their way to and from C.

use std::alloc::{self, Layout};
use std::ffi::{c_char, c_void, CStr, CString};
use std::ptr;

use crate::call::Call;
use crate::library::ROOM;
use crate::Result;

/// Zeroed room for at least `capacity` elements. A huge capacity is an error, not an abort.
///
/// # Safety
///
/// All zeros must be a value of `T`, as it is of every C type.
pub(crate) unsafe fn room<T: Copy>(call: Call, capacity: usize) -> Result<Vec<T>> {
    let length = capacity.saturating_add(1).max(ROOM);
    let refuse = || call.refuse(format_args!("there is no memory for {capacity} elements"));
    let layout = Layout::array::<T>(length).ok().filter(|it| it.size() > 0);
    // SAFETY: the layout is not empty.
    let start = unsafe { alloc::alloc_zeroed(layout.ok_or_else(refuse)?) };
    if start.is_null() {
        return Err(refuse());
    }
    // SAFETY: the global allocator gave this, for `length` elements that are all valid.
    Ok(unsafe { Vec::from_raw_parts(start.cast(), length, length) })
}

/// The part of an array that the library has filled.
pub(crate) fn filled<T>(
    mut array: Vec<T>,
    capacity: usize,
    returned: impl TryInto<usize>,
) -> Vec<T> {
    array.truncate(returned.try_into().unwrap_or(0).min(capacity));
    array.shrink_to_fit();
    array
}

/// A copy with zeros after it, should the library read past a short array before refusing it.
pub(crate) fn padded<T: Copy + Default>(array: &[T]) -> Vec<T> {
    let mut copy = Vec::with_capacity(array.len() + ROOM);
    copy.extend_from_slice(array);
    copy.resize(array.len() + ROOM, T::default());
    copy
}

/// As [`padded`], for handles.
pub(crate) fn handles<T>(raw: impl Iterator<Item = *mut T>) -> Vec<*mut T> {
    Vec::from_iter(raw.chain([ptr::null_mut(); ROOM]))
}

/// A copy that is aligned for any number, with a NUL after it.
pub(crate) fn aligned(data: &[u8]) -> Vec<u64> {
    let mut words = vec![0; data.len() / 8 + 1];
    // SAFETY: the words are new, and have more bytes than the data.
    unsafe { ptr::copy_nonoverlapping(data.as_ptr(), words.as_mut_ptr().cast(), data.len()) };
    words
}

/// A struct that the library only reads.
#[inline]
pub(crate) fn record<T>(record: Option<&T>) -> *mut T {
    record.map_or(ptr::null(), ptr::from_ref).cast_mut()
}

/// An array of C strings, and the strings that it points to.
pub(crate) struct Strings(Vec<*const c_char>, Vec<CString>);

impl Strings {
    pub(crate) fn new(call: Call, name: &str, texts: &[&str]) -> Result<Self> {
        let name = format!("an element of {name}");
        let strings = Result::<Vec<_>>::from_iter(texts.iter().map(|it| call.string(&name, it)))?;
        let starts = strings.iter().map(|it| it.as_ptr());
        Ok(Self(starts.chain([ptr::null(); ROOM]).collect(), strings))
    }

    pub(crate) fn as_mut_ptr(&mut self) -> *mut *const c_char {
        self.0.as_mut_ptr()
    }
}

/// What a buffer holds before its first NUL.
pub(crate) fn text(buffer: &[c_char]) -> String {
    let bytes = buffer.iter().map(|each| each.to_ne_bytes()[0]);
    String::from_utf8_lossy(&Vec::from_iter(bytes.take_while(|&each| each != 0))).into_owned()
}

/// # Safety
///
/// `start` must be null or a C string.
pub(crate) unsafe fn text_at(start: *const c_char) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(start) }
        .to_string_lossy()
        .into_owned()
}

/// # Safety
///
/// `start` must be null, or the first of several C strings in a row, of which the last is empty.
pub(crate) unsafe fn lines_at(mut start: *const c_char) -> String {
    let mut lines = Vec::new();
    // SAFETY: as the caller promises, another string follows each that is not empty.
    unsafe {
        while !start.is_null() && *start != 0 {
            let line = CStr::from_ptr(start);
            lines.push(line.to_string_lossy());
            start = start.add(line.to_bytes_with_nul().len());
        }
    }
    lines.join("\n")
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Encoding {
    F16,
    Bf16,
    F32,
    F64,
    I8,
    U8,
    I32,
    U32,
    I64,
}

/// One number of any type. Zeros follow it, which a complex type reads as its imaginary part.
#[derive(Default)]
#[repr(C, align(16))]
pub(crate) struct Number([u8; 8], [u8; 8]);

impl Number {
    pub(crate) fn scale(value: f64, is_double: bool) -> Self {
        match is_double {
            true => Self::of(&value.to_ne_bytes()),
            false => Self::of(&(value as f32).to_ne_bytes()),
        }
    }

    fn encoding(call: Call, name: &str, found: Option<Encoding>) -> Result<Encoding> {
        found.ok_or_else(|| call.refuse(format_args!("{name} has no form in this data type")))
    }

    /// Rounds to the nearest floating-point value. An integer must fit as it is.
    pub(crate) fn encode(call: Call, name: &str, value: f64, to: Option<Encoding>) -> Result<Self> {
        let encoding = Self::encoding(call, name, to)?;
        let number = match encoding {
            Encoding::F16 => return Ok(Self::of(&narrow(value, 10).to_ne_bytes())),
            Encoding::Bf16 => return Ok(Self::of(&narrow(value, 7).to_ne_bytes())),
            Encoding::F32 => return Ok(Self::scale(value, false)),
            Encoding::F64 => return Ok(Self::scale(value, true)),
            Encoding::I8 => Self::of(&(value as i8).to_ne_bytes()),
            Encoding::U8 => Self::of(&[value as u8]),
            Encoding::I32 => Self::of(&(value as i32).to_ne_bytes()),
            Encoding::U32 => Self::of(&(value as u32).to_ne_bytes()),
            Encoding::I64 => Self::of(&(value as i64).to_ne_bytes()),
        };
        if number.decode(encoding) == value && value < i64::MAX as f64 {
            return Ok(number);
        }
        Err(call.refuse(format_args!("{name} cannot be {value} in this data type")))
    }

    pub(crate) fn encode_optional(
        call: Call,
        name: &str,
        value: Option<f64>,
        to: Option<Encoding>,
    ) -> Result<Option<Self>> {
        let encoded = value.map(|value| Self::encode(call, name, value, to));
        encoded.transpose()
    }

    fn decode(&self, encoding: Encoding) -> f64 {
        let [a, b, c, d, ..] = self.0;
        match encoding {
            Encoding::F16 => widen(u16::from_ne_bytes([a, b]), 10),
            Encoding::Bf16 => widen(u16::from_ne_bytes([a, b]), 7),
            Encoding::F32 => f32::from_ne_bytes([a, b, c, d]).into(),
            Encoding::F64 => f64::from_ne_bytes(self.0),
            Encoding::I8 => (a as i8).into(),
            Encoding::U8 => a.into(),
            Encoding::I32 => i32::from_ne_bytes([a, b, c, d]).into(),
            Encoding::U32 => u32::from_ne_bytes([a, b, c, d]).into(),
            Encoding::I64 => i64::from_ne_bytes(self.0) as f64,
        }
    }

    pub(crate) fn pointer(&mut self) -> *mut c_void {
        ptr::from_mut(self).cast()
    }

    pub(crate) fn pointer_or_null(number: &mut Option<Self>) -> *mut c_void {
        number.as_mut().map_or(ptr::null_mut(), Self::pointer)
    }

    fn of(bytes: &[u8]) -> Self {
        let mut number = Self::default();
        number.0[..bytes.len()].copy_from_slice(bytes);
        number
    }
}

/// Room for a number that the library writes.
pub(crate) struct Element(Number, Encoding);

impl Element {
    pub(crate) fn new(call: Call, name: &str, encoding: Option<Encoding>) -> Result<Self> {
        Number::encoding(call, name, encoding).map(|known| Self(Number::default(), known))
    }

    pub(crate) fn pointer(&mut self) -> *mut c_void {
        self.0.pointer()
    }

    pub(crate) fn value(&self) -> f64 {
        self.0.decode(self.1)
    }
}

/// The bits of infinity and the least normal exponent, of a 16-bit float with this much fraction.
fn format(fraction: u16) -> (u16, i32) {
    (0x7fff >> fraction << fraction, 2 - (1 << (14 - fraction)))
}

fn narrow(value: f64, fraction: u16) -> u16 {
    let (infinity, least) = format(fraction);
    if value.is_nan() {
        return 0x7fff;
    }
    let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(least, 2 - least);
    // The implicit bit, and any that rounding adds, carry into the exponent's field.
    let steps = (value.abs() * power_of_two(i32::from(fraction) - exponent)).round_ties_even();
    let bits = f64::from((exponent - least) << fraction) + steps;
    bits.min(infinity.into()) as u16 | u16::from(value.is_sign_negative()) << 15
}

fn widen(bits: u16, fraction: u16) -> f64 {
    let (infinity, least) = format(fraction);
    let size = match bits & 0x7fff {
        size if size > infinity => f64::NAN,
        size if size == infinity => f64::INFINITY,
        size => {
            let binade = (size >> fraction).saturating_sub(1);
            let step = power_of_two(least + i32::from(binade) - i32::from(fraction));
            f64::from(size - (binade << fraction)) * step
        }
    };
    size.copysign((bits as i16).into())
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
