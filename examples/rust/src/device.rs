//! Device memory straight from the CUDA driver. A crate such as cudarc would do as well.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::OnceLock;

use cudnn_checked::graph::Memory;
use libloading::Library;

use crate::Result;

static DRIVER: OnceLock<Library> = OnceLock::new();

/// Calls a function of the driver, whose parameters must have the types of these arguments.
macro_rules! driver {
    ($name:ident($($value:expr => $type:ty),*)) => {{
        let driver = DRIVER.get().ok_or("call use_first_gpu first")?;
        let name = stringify!($name);
        let function = driver.get::<unsafe extern "C" fn($($type),*) -> i32>(name.as_bytes())?;
        match function($($value),*) {
            0 => {}
            status => return Err(format!("{name} returned {status}").into()),
        }
    }};
}

pub fn use_first_gpu() -> Result<()> {
    let file = if cfg!(windows) {
        "nvcuda.dll"
    } else {
        "libcuda.so.1"
    };
    let mut context = null_mut();
    unsafe {
        let library = Library::new(file).map_err(|error| format!("no CUDA driver: {error}"))?;
        DRIVER.get_or_init(|| library);
        driver!(cuInit(0 => u32));
        driver!(cuDevicePrimaryCtxRetain(&mut context => *mut *mut c_void, 0 => i32));
        driver!(cuCtxSetCurrent(context => *mut c_void));
    }
    Ok(())
}

pub struct Buffer {
    address: *mut c_void,
    bytes: usize,
}

impl Buffer {
    pub fn new(bytes: usize) -> Result<Self> {
        let mut address = null_mut();
        unsafe { driver!(cuMemAlloc_v2(&mut address => *mut *mut c_void, bytes.max(1) => usize)) };
        Ok(Self { address, bytes })
    }

    pub fn upload<T: Copy>(values: &[T]) -> Result<Self> {
        let buffer = Self::new(size_of_val(values))?;
        let (to, from, bytes) = (buffer.address, values.as_ptr(), buffer.bytes);
        unsafe { driver!(cuMemcpyHtoD_v2(to => *mut c_void, from => *const T, bytes => usize)) };
        Ok(buffer)
    }

    /// A bfloat16 is the upper half of a float.
    pub fn upload_bfloat16(values: &[f32]) -> Result<Self> {
        let halves = values.iter().map(|each| (each.to_bits() >> 16) as u16);
        Self::upload(&Vec::from_iter(halves))
    }

    pub fn download_bfloat16(&self) -> Result<Vec<f32>> {
        let pairs = self.download()?.into_iter().map(f32::to_bits);
        let halves = pairs.flat_map(|pair| [pair << 16, pair & 0xffff_0000]);
        Ok(halves.map(f32::from_bits).collect())
    }

    /// Waits for the work on the default stream.
    pub fn download(&self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.bytes / size_of::<f32>()];
        let (to, from, bytes) = (values.as_mut_ptr(), self.address, size_of_val(&values[..]));
        unsafe { driver!(cuMemcpyDtoH_v2(to => *mut f32, from => *mut c_void, bytes => usize)) };
        Ok(values)
    }

    pub fn address(&self) -> *mut c_void {
        self.address
    }

    pub fn memory(&self) -> Memory {
        Memory::new(self.address, self.bytes)
    }

    fn free(&mut self) -> Result<()> {
        unsafe {
            driver!(cuCtxSynchronize());
            driver!(cuMemFree_v2(self.address => *mut c_void));
        }
        Ok(())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let _ = self.free();
    }
}
