"""The tests that run only with `--slow`, to keep an ordinary run under 20 minutes.

Most repeat a long build that an ordinary run makes for cuDNN 9.19, or in another form.
"""

from fnmatch import fnmatchcase

# Globs over test ids. A `?` stands for a bracket.
SLOW = (
    "tests/java/*?8.9.7.29?",
    "tests/java/*?9.29.0.40?",
    "tests/rust/test_*_cudnn.py::*?8.9.7.29?",
    "tests/rust/test_*_cudnn.py::*?9.29.0.40?",
    "tests/graph/test_java_graphs.py::test_it_compiles_without_a_warning?8.9.7.29?",
    "tests/rust/test_rust_graph.py::test_careless_arguments_crash_nothing?9.29*",
    "tests/availability/test_one_binding.py::*?rust_probe*",
    "tests/availability/test_one_binding.py::*?java_probe*",
    "tests/availability/test_one_binding.py::*9.1.0.70?",
    "tests/availability/test_features.py::test_docs_rs_*",
    "tests/availability/test_features.py::test_no_feature_*",
    "tests/loading/test_other_libraries.py::test_asked_*?java-here*",
    "tests/released/test_released_names.py::test_java?cudnn-[89].[92]*",
    "tests/released/test_released_names.py::test_rust?cudnn-[89].[92]*",
    "tests/verify/test_verify_headers.py::test_each_release?8.9.7.29?",
    "tests/verify/test_verify_headers.py::test_each_release?9.29.0.40?",
    "tests/verify/test_verify_faults.py::test_java",
    "tests/members/test_verify_members.py::test_a_misread_header_is_caught?java?",
    "tests/java/test_java_limits.py::test_a_header_at_the_limits_builds",
    "tests/corpus/*?lz4-java?",
    "tests/properties/test_invented_headers.py::test_java",
    "tests/cutlass/test_cutlass_builds.py::test_nvcc_builds_the_chosen_kernels",
    "tests/cutlass/test_cutlass_builds.py::test_maven",
    "tests/cutlass/test_cutlass_builds.py::test_cargo?linked?",
    "tests/cutlass/test_cutlass_kernels.py::test_a_snapshot_with_kernels_*",
    "tests/publishing/test_published_packages.py::test_the_pom_and_the_jars",
    "tests/core/test_install.py::test_the_main_job?git_url?",
    "tests/trace/test_lookups.py::test_on_aarch64",
    "tests/diff/test_scan_oracle.py::*?[2-9]?",
    "tests/roles/test_every_role_builds.py::test_rust?all?",
    "tests/roles/test_every_role_builds.py::test_java",
    "tests/roles/test_every_role_builds.py::test_python_types",
    # Without a GPU, these only compile the GPU suites.
    "tests/gpu/test_gpu.py::test_suite*",
)


def is_slow(test_id):
    return any(fnmatchcase(test_id, glob) for glob in SLOW)
