"""The checked layer of the Rust target: a second crate, in the folder `checked`."""
