//! Calls through the runtime's checked layer, which take turns with those of runtime.c.

use std::ffi::c_void;
use std::time::Instant;

use cudart_checked::{self as cudart, sys, DeviceBuffer, Event, Library, Result, Stream};

const CALLS: i32 = 100; // Too few to fill the driver's queue.
const ROUNDS: usize = 2001;

#[repr(C)]
#[derive(Clone, Copy)]
struct Objects(sys::cudaStream_t, sys::cudaEvent_t, sys::cudaKernel_t, *mut c_void);

/// The median time of a call from C, and the median of what Rust adds to it in the same round.
fn compare(name: &str, from_c: impl Fn() -> i32, call: impl Fn() -> Result<()>) -> Result<()> {
    let time = |in_rust: bool| -> Result<f64> {
        cudart::device_synchronize()?;
        let start = Instant::now();
        if in_rust {
            (0..CALLS).try_for_each(|_| call())?;
        } else {
            assert_eq!(from_c(), 0);
        }
        Ok(start.elapsed().as_nanos() as f64 / f64::from(CALLS))
    };
    let (mut in_c, mut added) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let mut times = [0.0; 2];
        for side in [round % 2, 1 - round % 2] {
            times[side] = time(side == 1)?;
        }
        in_c.push(times[0]);
        added.push(times[1] - times[0]);
    }
    let [base, more] = [in_c, added].map(|mut all| *all.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    println!("{name:14} C {base:7.1} ns  Rust {more:+6.1} ns  {:.3}x", 1.0 + more / base);
    Ok(())
}

fn main() -> Result<()> {
    let (stream, event, buffer) = (Stream::new()?, Event::new()?, DeviceBuffer::new(256)?);
    let library = unsafe { Library::new(include_bytes!("idle.ptx"))? };
    let kernel = cudart::library_get_kernel(&library, "idle")?;
    let objects = Objects(stream.as_raw(), event.as_raw(), kernel.as_raw(), buffer.address());
    let (on, one) = (Some(&stream), sys::dim3 { x: 1, y: 1, z: 1 });

    macro_rules! compare {
        ($name:ident($($argument:expr),*)) => {{
            extern "C" {
                fn $name(objects: Objects, count: i32) -> i32;
            }
            #[allow(unused_unsafe)]
            let call = || unsafe { cudart::$name($($argument),*) }.map(drop);
            compare(stringify!($name), || unsafe { $name(objects, CALLS) }, call)
        }};
    }
    compare!(get_device())?;
    compare!(stream_query(&stream))?;
    compare!(event_record(&event, on))?;
    compare!(memset_async(&buffer, 0, 256, on))?;
    compare!(launch_kernel(&kernel, one, one, &[&buffer, &1], 0, on))
}
