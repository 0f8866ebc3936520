//! Uses Rust bindings as cudnngen.verify.driver_protocol describes.

use std::alloc::{alloc_zeroed, Layout};
use std::ffi::{c_char, c_void, CStr};
use std::mem::{align_of, size_of, MaybeUninit};
use sys::__cudnngen_loader as loader;

/// A type and a value, or an error.
pub type Answer = Result<(String, String), String>;

pub trait Shaped {
    fn shape() -> String;
}

macro_rules! shape {
    ($($format:tt)*) => {
        fn shape() -> String {
            format!($($format)*)
        }
    };
}

macro_rules! shaped {
    ($($type:ty => $shape:expr),*) => {
        $(impl Shaped for $type { shape!("{}", $shape); })*
    };
}

shaped!(() => "void", c_void => "void", bool => "bool", f32 => "f32", f64 => "f64");
shaped!(i8 => "i8", i16 => "i16", i32 => "i32", i64 => "i64");
shaped!(u8 => "u8", u16 => "u16", u32 => "u32", u64 => "u64");
shaped!(isize => format!("i{}", isize::BITS), usize => format!("u{}", usize::BITS));

impl<T: Shaped> Shaped for *const T {
    shape!("*const {}", T::shape());
}

impl<T: Shaped> Shaped for *mut T {
    shape!("*mut {}", T::shape());
}

impl<T: Shaped, const N: usize> Shaped for [T; N] {
    shape!("[{N}] {}", T::shape());
}

macro_rules! callbacks {
    ($($all:ident)*) => {
        impl<Output: Shaped, $($all: Shaped),*> Shaped
            for Option<unsafe extern "C" fn($($all),*) -> Output>
        {
            shape!("* {}", signature(Output::shape(), &[$($all::shape()),*]));
        }
        fewer!($($all)*);
    };
}

macro_rules! fewer {
    () => {};
    ($first:ident $($rest:ident)*) => { callbacks!($($rest)*); };
}

callbacks!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z A2 B2 C2 D2 E2 F2);

fn signature(result: String, parameters: &[String]) -> String {
    format!("fn{} {result} {}", parameters.len(), parameters.join(" "))
}

fn hex(bytes: &[u8]) -> String {
    let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("x{digits}")
}

pub struct Arguments<'a> {
    words: &'a [&'a str],
    shapes: Vec<String>,
}

impl Arguments<'_> {
    pub fn word(&self, index: usize) -> &str {
        self.words[index]
    }

    /// The next argument, as whatever type the bindings take. Extra bytes are dropped.
    pub unsafe fn take<T: Shaped>(&mut self) -> T {
        let word = self.word(3 + self.shapes.len());
        let digits = &word[1..word.find('@').unwrap_or(word.len())];
        let mut value = MaybeUninit::<T>::zeroed();
        for index in 0..size_of::<T>().min(digits.len() / 2) {
            let byte = u8::from_str_radix(&digits[2 * index..][..2], 16).unwrap();
            value.as_mut_ptr().cast::<u8>().add(index).write(byte);
        }
        self.shapes.push(T::shape());
        value.assume_init()
    }

    pub fn called(&self, result: Answer) -> Answer {
        result.map(|(shape, value)| (signature(shape, &self.shapes), value))
    }
}

pub unsafe fn plain<T: Shaped>(value: T) -> Answer {
    let bytes = std::slice::from_raw_parts(std::ptr::from_ref(&value).cast(), size_of::<T>());
    Ok((T::shape(), hex(bytes)))
}

pub trait Text: Shaped {
    fn start(self) -> *const c_char;
}

shaped!(&CStr => "?");

impl Text for &CStr {
    fn start(self) -> *const c_char {
        self.as_ptr()
    }
}

impl Text for *const c_char {
    fn start(self) -> *const c_char {
        self
    }
}

impl Text for *mut c_char {
    fn start(self) -> *const c_char {
        self
    }
}

pub unsafe fn text<T: Text>(value: T) -> Answer {
    Ok((T::shape(), hex(CStr::from_ptr(value.start()).to_bytes())))
}

pub fn type_of<T: Shaped>() -> Answer {
    Ok((T::shape(), String::new()))
}

pub fn layout<T>() -> Answer {
    Ok(("?".into(), format!("{} {}", size_of::<T>(), align_of::<T>())))
}

pub unsafe fn field<R, F: Shaped>(find: fn(*const R) -> *const F) -> Answer {
    let record = alloc_zeroed(Layout::new::<(R, u8)>()).cast::<R>();
    Ok((F::shape(), (find(record) as usize - record as usize).to_string()))
}

pub unsafe fn initial<T: Shaped>(value: T, strings: &[usize]) -> Answer {
    let start = std::ptr::from_ref(&value).cast::<u8>();
    let mut words = vec![hex(std::slice::from_raw_parts(start, size_of::<T>()))];
    for &offset in strings {
        let string = start.add(offset).cast::<*const c_char>().read_unaligned();
        words.push(hex(CStr::from_ptr(string).to_bytes()));
    }
    Ok((T::shape(), words.join(" ")))
}

pub unsafe fn variable<P: Shaped>(address: P, count: usize) -> Answer {
    let start: *const u8 = std::mem::transmute_copy(&address);
    Ok((P::shape(), hex(std::slice::from_raw_parts(start, count))))
}

pub fn load() -> Answer {
    loader::load().map_err(|error| error.to_string())?;
    let path = loader::library_path().ok_or("it has no path")?;
    Ok(("?".into(), path.display().to_string()))
}

pub fn exported(symbol: &str) -> Answer {
    Ok(("?".into(), u8::from(loader::is_available(symbol)).to_string()))
}

/// Each line starts with the number of the function that answers it.
pub fn serve(steps: &[unsafe fn(&mut Arguments) -> Answer]) {
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let words: Vec<_> = line.split('\t').collect();
        let mut arguments = Arguments { words: &words[1..], shapes: Vec::new() };
        match unsafe { steps[words[0].parse::<usize>().unwrap()](&mut arguments) } {
            Ok((shape, value)) => println!("=\t{shape}\t{value}"),
            Err(error) => println!("!\t{}", error.replace('\n', " ")),
        }
    }
}
