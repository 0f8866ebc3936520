//! Reports on the loader, taking its steps from the command line.

use cudnn_sys::*;

fn main() {
    for step in std::env::args().skip(1) {
        match step.split_once('=').unwrap_or((&step, "")) {
            ("load", _) => match load() {
                Ok(()) => println!("{}", library_path().unwrap().display()),
                Err(error) => println!("{error}"),
            },
            ("version", _) => println!("{}", unsafe { cudnnGetVersion() }),
            ("available", name) => println!("{}", is_available(name)),
            ("create", _) => {
                let call = || unsafe { cudnnCreate(&mut std::ptr::null_mut()) };
                println!("{:?}", std::panic::catch_unwind(call).ok());
            }
            ("library", path) => std::env::set_var("CUDNN_LIBRARY", path),
            _ => panic!("unknown step {step}"),
        }
    }
}
