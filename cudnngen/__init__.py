"""Exact Rust, Java and Python bindings from cuDNN and CUTLASS headers."""
