// Written out by cudnngen. Do not edit.

//! Builds the C++ shim. `shim/build.py` does the work, and lists the variables that steer it.

use std::env;
use std::path::PathBuf;
use std::process::{exit, Command, Stdio};

#[allow(dead_code)] // Part of it is for run time alone.
#[path = "src/loader/library.rs"]
mod library;

const VARIABLES: &[&str] = &[
    "CUTLASS_NVCC",
    "CUTLASS_NVCC_ARCHS",
    "CUTLASS_KERNELS",
    "CUTLASS_PATH",
    "CUDA_HOME",
    "CUDA_PATH",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "CXX",
    "PYTHON",
    "DOCS_RS",
];

fn main() {
    println!("cargo:rustc-check-cfg=cfg(linked_statically)");
    println!("cargo:rerun-if-changed=shim");
    for name in VARIABLES {
        println!("cargo:rerun-if-env-changed={name}");
    }
    if env::var_os("DOCS_RS").is_some() {
        return;
    }
    if let Err(message) = build() {
        eprintln!("error: {message}");
        exit(1);
    }
}

fn build() -> Result<(), String> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let statically = cfg!(feature = "link");
    let suffix = if statically { "a" } else { "so" };
    let file = out.join(format!("lib{}.{suffix}", library::STEM));
    let python = env::var("PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let output = Command::new(&python)
        .args(["-B", "shim/build.py"])
        .args([&file, &out.join("work")])
        .stderr(Stdio::piped())
        .output()
        .map_err(|error| format!("the build needs Python 3, and {python} failed: {error}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(format!("the shim did not build:\n{log}"));
    }
    for warning in log.lines().filter_map(|it| it.strip_prefix("warning: ")) {
        println!("cargo:warning={warning}");
    }
    if !statically {
        println!("cargo:rustc-env=CUDNNGEN_BUILT_FILE={}", file.display());
        return Ok(());
    }
    println!("cargo:rustc-cfg=linked_statically");
    println!("cargo:rustc-link-search=native={}", out.display());
    println!("cargo:rustc-link-lib=static={}", library::STEM);
    for flag in String::from_utf8_lossy(&output.stdout).lines() {
        match flag.split_at(2) {
            ("-L", folder) => println!("cargo:rustc-link-search=native={folder}"),
            (_, name) => println!("cargo:rustc-link-lib={name}"),
        }
    }
    Ok(())
}
