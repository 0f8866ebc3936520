// Written out by cudnngen. Do not edit.

//! Without the `link` feature there is nothing to find at build time.

#[cfg(feature = "link")]
#[path = "src/loader"]
mod loader {
    mod files;
    #[allow(dead_code)] // Part of it is for run time alone.
    mod library;
    pub mod link;
    #[allow(dead_code)]
    mod places;
}

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rustc-check-cfg=cfg(linked_statically)");
    #[cfg(feature = "link")]
    if let Err(message) = loader::link::link() {
        eprintln!("error: {message}");
        std::process::exit(1);
    }
}
