"""The tests that run only with `--slow`, to keep an ordinary run under 20 minutes.

Each repeats a long build that an ordinary run makes for cuDNN 9.19 or in another form.
"""

from fnmatch import fnmatchcase

# Globs over test ids. A `?` stands for a bracket.
SLOW = (
    "tests/java/*?8.9.7.29?",
    "tests/java/*?9.29.0.40?",
    "tests/rust/test_checked_cudnn.py::*?8.9.7.29?",
    "tests/rust/test_rust_cudnn.py::*?8.9.7.29?",
    "tests/verify/test_verify_headers.py::test_each_release?8.9.7.29?",
    "tests/core/test_install.py::test_the_main_job?git_url?",
    # Without a GPU, these only compile the GPU suites.
    "tests/gpu/test_gpu.py::test_suite?checked_*",
    "tests/gpu/test_gpu.py::test_suite?graph_*",
)


def is_slow(test_id):
    return any(fnmatchcase(test_id, glob) for glob in SLOW)
