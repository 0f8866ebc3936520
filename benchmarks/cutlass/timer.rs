//! As timer.cu, through the Rust bindings.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::time::Instant;
use std::{env, fs, io};

use cutlass_sys::*;

const SIZE: i32 = 4096;
const BYTES: usize = 2 * (SIZE * SIZE) as usize;

unsafe fn check(status: cutlass_Status) {
    if status != cutlass_Status_kSuccess {
        panic!("{:?}", CStr::from_ptr(cutlass_last_error()));
    }
}

fn main() -> io::Result<()> {
    let files: Vec<_> = env::args_os().collect();
    let mut host = fs::read(&files[1])?;
    let (mut a, alpha, beta) = (null_mut(), 1.0_f32, 0.0_f32);
    let (m, n, k) = (SIZE, SIZE, SIZE);
    let configuration = cutlass_library_GemmConfiguration {
        problem_size: cutlass_gemm_GemmCoord { m, n, k },
        lda: k.into(),
        ldb: n.into(),
        ldd: n.into(),
        ..Default::default()
    };
    unsafe {
        check(cutlass_device_allocate(&mut a, 3 * BYTES));
        check(cutlass_device_copy(a, host.as_ptr().cast(), 2 * BYTES));
        let operands = cutlass_library_GemmArguments {
            A: a,
            B: a.wrapping_byte_add(BYTES),
            D: a.wrapping_byte_add(2 * BYTES),
            alpha: (&alpha as *const f32).cast(),
            beta: (&beta as *const f32).cast(),
            ..Default::default()
        };
        let run =
            || cutlass_gemm_f16_sm90_run(&configuration, &operands, null_mut(), 0, null_mut());
        for line in io::stdin().lines() {
            let (count, start) = (line?.parse().expect("a count"), Instant::now());
            (0..count).for_each(|_: u32| check(run()));
            check(cutlass_stream_synchronize(null_mut()));
            println!("{}", start.elapsed().as_secs_f64());
        }
        check(cutlass_device_copy(
            host.as_mut_ptr().cast(),
            operands.D,
            BYTES,
        ));
    }
    fs::write(&files[2], &host[..BYTES])
}
