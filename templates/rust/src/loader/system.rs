// Written out by cudnngen. Do not edit.

//! The operating system's loader.

use std::error::Error;
use std::ffi::c_void;
use std::mem;
use std::path::{Path, PathBuf};

/// An open library, closed when dropped, and the system's handle for it.
pub struct Handle(os::Library, usize);

impl Handle {
    fn new(library: os::Library) -> Self {
        let raw = library.into_raw();
        // SAFETY: the handle came from `into_raw`.
        Self(unsafe { os::Library::from_raw(raw) }, raw as usize)
    }

    /// A bare file name is left to the system's own search.
    pub fn open(path: &Path) -> Result<Self, String> {
        let opened = os::open(path).map(Self::new);
        opened.map_err(|error| error.source().unwrap_or(&error).to_string())
    }

    pub fn in_process(file: &str) -> Option<Self> {
        os::in_process(file).ok().map(Self::new)
    }

    pub fn find(&self, symbol: &str) -> Option<*mut c_void> {
        // SAFETY: any symbol can be read as an address.
        let address = *unsafe { self.0.get::<*mut c_void>(symbol.as_bytes()) }.ok()?;
        (!address.is_null()).then_some(address)
    }

    /// The result of a `size_t f(void)`.
    pub fn call_for_size(&self, function: &str) -> Option<usize> {
        let address = self.find(function)?;
        // SAFETY: the profile says that the function has this type.
        Some(unsafe { mem::transmute::<*mut c_void, extern "C" fn() -> usize>(address)() })
    }

    /// The file that the library was opened from.
    pub fn path(&self) -> Option<PathBuf> {
        os::path_of(self)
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

    use super::Handle;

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

    #[cfg(not(target_os = "macos"))]
    pub fn path_of(handle: &Handle) -> Option<PathBuf> {
        const RTLD_DI_LINKMAP: c_int = 2;
        extern "C" {
            fn dlinfo(handle: *mut c_void, request: c_int, info: *mut c_void) -> c_int;
        }
        // A `struct link_map` starts with an address and then the file's name.
        let mut map: *const [*const c_char; 2] = null();
        let answer = std::ptr::addr_of_mut!(map).cast();
        // SAFETY: the handle is open, and the answer is a pointer to its `link_map`.
        let name = unsafe {
            let known = dlinfo(handle.1 as *mut c_void, RTLD_DI_LINKMAP, answer) == 0;
            known.then(|| CStr::from_ptr((*map)[1]))?
        };
        Some(OsStr::from_bytes(name.to_bytes()).into())
    }

    /// Only the file of an address can be asked for, so a sub-library may have no answer.
    #[cfg(target_os = "macos")]
    pub fn path_of(handle: &Handle) -> Option<PathBuf> {
        extern "C" {
            /// `Dl_info` is four pointers, of which the first is the file's name.
            fn dladdr(address: *const c_void, info: *mut [*const c_char; 4]) -> c_int;
        }
        let mut functions = super::super::library::FUNCTIONS.iter();
        let address = functions.find_map(|(_, symbol)| handle.find(symbol))?;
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
    use std::ffi::OsString;
    use std::os::windows::ffi::OsStringExt;
    use std::path::{Path, PathBuf};

    pub use libloading::os::windows::Library;
    use libloading::os::windows::LOAD_WITH_ALTERED_SEARCH_PATH;

    use super::Handle;

    const LONGEST_PATH: u32 = 32_768;

    #[link(name = "kernel32")]
    extern "system" {
        fn GetModuleFileNameW(module: usize, name: *mut u16, size: u32) -> u32;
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

    pub fn path_of(handle: &Handle) -> Option<PathBuf> {
        let mut name = vec![0; LONGEST_PATH as usize];
        // SAFETY: the handle is open, and `name` has room for the answer.
        let length = unsafe { GetModuleFileNameW(handle.1, name.as_mut_ptr(), LONGEST_PATH) };
        (length > 0).then(|| OsString::from_wide(&name[..length as usize]).into())
    }
}
