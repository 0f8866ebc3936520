"""Tests that need a GPU, built on any machine into a bundle for a host that has one.

    python -m tests.gpu.bundle build/gpu [SUITE...]
    python3 build/gpu/run.py [--require-gpu] [SUITE...]

A suite is a folder here that holds:

- `build.py`, whose `build(folder)` compiles its programs into the suite's folder of the
  bundle. It may use `tests.support`. `JAVA = True` adds a Java runtime to the bundle;
  `SLOW = True` keeps the suite from being built where it cannot be run;
  `NEEDS` lists the modules without which the host skips it.
- `check_*.py`, `unittest` modules that run on the host. They may import `harness`,
  their suite's other modules, and the generated `cudnn_sys` and `driver_sys`.

`driver.h` declares the few functions of the CUDA driver that manage device memory, so
that the programs need no CUDA toolkit; `bundle.DRIVER` are the options that bind it.
"""
