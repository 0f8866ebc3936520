//! The host time of `Plan::run`, beside the same calls from C. `rust_run.py` builds this.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::Instant;

use cudart_checked::{device_synchronize, DeviceBuffer};
use cudnn_checked::graph::{BuildOptions, Graph};
use cudnn_checked::{sys::CUDNN_DATA_HALF, Handle};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

const RUNS: usize = 100; // Too few to fill the driver's queue.
const ROUNDS: usize = 501;

type Address = *mut c_void;
type RunFromC =
    unsafe extern "C" fn(Address, Address, *const i64, *const Address, i64, Address, bool) -> i32;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (g, handle) = (Graph::new(), Handle::new()?);
    let x = g.strided_input(CUDNN_DATA_HALF, &[1, 32, 8, 8], &[2048, 1, 256, 32])?;
    let w = g.strided_input(CUDNN_DATA_HALF, &[32, 32, 1, 1], &[32, 1, 32, 32])?;
    let b = g.strided_input(CUDNN_DATA_HALF, &[1, 32, 1, 1], &[32, 1, 32, 32])?;
    let y = g.relu(g.add(g.convolution(x, w)?, b)?)?;
    let plan = g.build_with(&[y], BuildOptions { handle: Some(&handle), ..Default::default() })?;

    // Runs take turns between two sets of memory, so the addresses change each time.
    let tensors = [x, w, b, y];
    let buffers = [(); 2].map(|()| tensors.map(|each| DeviceBuffer::new(each.size_in_bytes()).unwrap()));
    let workspace = DeviceBuffer::new(plan.workspace_size())?;
    let memory =
        buffers.each_ref().map(|set| [0, 1, 2, 3].map(|at| (tensors[at], (&set[at]).into())));
    let room = (&workspace).into();
    let addresses = buffers.each_ref().map(|set| set.each_ref().map(DeviceBuffer::address));
    let uids = tensors.map(|each| each.uid());

    // The C library is linked to neither of these, so that it builds with no driver.
    let open = |file| unsafe { Library::open(Some(file), RTLD_NOW | RTLD_GLOBAL) };
    let _libraries = (open("libcuda.so.1")?, open("libcudnn.so.9")?);
    let library =
        unsafe { Library::new(std::env::current_exe()?.with_extension("so")) }?;
    let run_from_c = *unsafe { library.get::<RunFromC>(b"run") }?;
    let (raw_handle, raw_plan) =
        (handle.as_raw().cast(), plan.descriptor().as_untyped().as_raw().cast());
    let from_c = |set: usize, asks_driver| unsafe {
        let (uids, addresses) = (uids.as_ptr(), addresses[set].as_ptr());
        assert_eq!(
            run_from_c(raw_handle, raw_plan, uids, addresses, 4, workspace.address(), asks_driver),
            0
        );
    };
    let cases: [(&str, &dyn Fn(usize)); 3] = [
        ("C, cuDNN's calls", &|set| from_c(set, false)),
        ("C, and the driver's", &|set| from_c(set, true)),
        ("Rust", &|set| unsafe { plan.run(&memory[set], room, null_mut()) }.unwrap()),
    ];

    let mut times = [(); 3].map(|()| Vec::new());
    for _ in 0..ROUNDS {
        for ((_, case), times) in cases.iter().zip(&mut times) {
            device_synchronize()?;
            let start = Instant::now();
            (0..RUNS).for_each(|run| case(run % 2));
            times.push(start.elapsed());
        }
    }
    let medians =
        times.map(|mut each| each.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() / RUNS as f64);
    for ((name, _), median) in cases.iter().zip(medians) {
        println!("{name:20} {:6.2} µs  {:.3}x", median * 1e6, median / medians[0]);
    }
    Ok(())
}
