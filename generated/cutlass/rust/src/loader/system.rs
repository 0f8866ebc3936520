// Written out by cudnngen. Do not edit.

//! The operating system's loader.

use std::error::Error;
use std::ffi::c_void;
use std::path::Path;

pub use os::file_holding;

/// An open library, closed when dropped.
pub struct Handle(os::Library);

impl Handle {
    /// A bare file name is left to the system's own search.
    pub fn open(path: &Path) -> Result<Self, String> {
        let opened = os::open(path).map(Self);
        opened.map_err(|error| error.source().unwrap_or(&error).to_string())
    }

    pub fn in_process(file: &str) -> Option<Self> {
        os::in_process(file).ok().map(Self)
    }

    pub fn find(&self, symbol: &str) -> Option<*mut c_void> {
        // SAFETY: any symbol can be read as an address.
        let address = *unsafe { self.0.get::<*mut c_void>(symbol.as_bytes()) }.ok()?;
        (!address.is_null()).then_some(address)
    }
}

#[cfg(unix)]
mod os {
    use std::env::consts::OS;
    use std::ffi::{c_char, c_int, c_void, CStr, OsStr};
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};
    use std::ptr::null;

    pub use libloading::os::unix::Library;
    use libloading::os::unix::{RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};

    extern "C" {
        /// `Dl_info` is four pointers, of which the first is the file's name.
        fn dladdr(address: *const c_void, info: *mut [*const c_char; 4]) -> c_int;
    }

    /// Binds at once: a symbol that is found missing later ends the process.
    pub fn open(path: &Path) -> Result<Library, libloading::Error> {
        // SAFETY: this runs the library's initializers, as linking it would.
        unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }
    }

    pub fn in_process(file: &str) -> Result<Library, libloading::Error> {
        let no_load = match OS {
            "macos" => 0x10,
            "freebsd" => 0x2000,
            _ => 0x4,
        };
        // SAFETY: `RTLD_NOLOAD` loads nothing.
        unsafe { Library::open(Some(file), RTLD_LAZY | no_load) }
    }

    pub fn file_holding(address: *mut c_void) -> Option<PathBuf> {
        let mut info = [null(); 4];
        // SAFETY: `info` has room for the answer, whose name is a C string.
        let name = unsafe {
            let known = dladdr(address, &mut info) != 0 && !info[0].is_null();
            known.then(|| CStr::from_ptr(info[0]))?
        };
        Some(OsStr::from_bytes(name.to_bytes()).into())
    }
}

#[cfg(windows)]
mod os {
    use std::ffi::{c_void, OsString};
    use std::os::windows::ffi::OsStringExt;
    use std::path::{Path, PathBuf};

    pub use libloading::os::windows::Library;
    use libloading::os::windows::LOAD_WITH_ALTERED_SEARCH_PATH;

    const FROM_ADDRESS: u32 = 0x4;
    const UNCHANGED_REFCOUNT: u32 = 0x2;
    const LONGEST_PATH: u32 = 32_768;

    #[link(name = "kernel32")]
    extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut isize) -> i32;
        fn GetModuleFileNameW(module: isize, name: *mut u16, size: u32) -> u32;
    }

    pub fn open(path: &Path) -> Result<Library, libloading::Error> {
        // With this flag, the library's own dependencies are found beside it.
        let flags = match path.is_absolute() {
            true => LOAD_WITH_ALTERED_SEARCH_PATH,
            false => 0,
        };
        // SAFETY: this runs the library's initializers, as linking it would.
        unsafe { Library::load_with_flags(path, flags) }
    }

    pub fn in_process(file: &str) -> Result<Library, libloading::Error> {
        Library::open_already_loaded(file)
    }

    pub fn file_holding(address: *mut c_void) -> Option<PathBuf> {
        let mut module = 0;
        let mut name = vec![0; LONGEST_PATH as usize];
        // SAFETY: `module` and `name` have room for the answers.
        let length = unsafe {
            let found = GetModuleHandleExW(FROM_ADDRESS | UNCHANGED_REFCOUNT, address, &mut module);
            (found != 0).then(|| GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH))?
        };
        (length > 0).then(|| OsString::from_wide(&name[..length as usize]).into())
    }
}
