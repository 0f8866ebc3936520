"""Tests that need a GPU, built on any machine into a bundle for a host that has one.

    python -m tests.gpu.bundle build/gpu [SUITE...]
    python3 build/gpu/run.py [--require-gpu] [SUITE...]

A suite is a folder here that holds:

- `build.py`, whose `build(folder)` compiles its programs into the suite's folder of the
  bundle. It may use `tests.support`. `JAVA = True` adds a Java runtime to the bundle;
  `SLOW = True` keeps the suite from being built where it cannot be run;
  `NEEDS` lists the modules without which the host skips it.
- `check_*.py`, `unittest` modules that run on the host. They may import `harness`,
  their suite's other modules, and the generated `cudnn_sys` and `cuda_sys`.

Rust and Java programs get the bindings of `examples/cudnngen.toml`; see `programs.py`.
"""
