"""A profile's `shim` table, for a C++ library. See docs/cutlass.md."""

from collections.abc import Mapping

from cudnngen.schema import Schema, Texts


class ShimSection(Schema, frozen=True):
    version_header: str | None = None
    default_kernels: str | None = None  # The kernels file to use without --kernels.
    cuda_wheels: Texts = Texts()  # Requirements that provide CUDA's headers.
    headers: Texts = Texts()  # Included for every kernels file.
    gemm_headers: Mapping[str, Texts] = {}  # By family of GEMM.
