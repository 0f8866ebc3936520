"""A CUTLASS functor on the host, then a functor and a GEMM on the GPU.

pip install generated/cutlass/python && python examples/cutlass/gemm.py
"""

import ctypes
import sys

import cutlass_sys as cutlass

M, N, K = 48, 32, 16


def check(status: cutlass.cutlass_Status) -> None:
    if status != cutlass.cutlass_Status_kSuccess:
        sys.exit(f"error: {(cutlass.cutlass_last_error() or b'').decode()}")


def floats(count: int, period: int) -> "ctypes.Array[ctypes.c_float]":
    return (ctypes.c_float * count)(*(index % period for index in range(count)))


def upload(values: "ctypes.Array[ctypes.c_float]") -> int | None:
    memory = ctypes.c_void_p()
    check(cutlass.cutlass_device_allocate(memory, ctypes.sizeof(values)))
    check(cutlass.cutlass_device_copy(memory, values, ctypes.sizeof(values)))
    return memory.value


def show(label: str, values: "ctypes.Array[ctypes.c_float]") -> None:
    print(
        f"{label}:",
        *(round(each) for each in values[:6]),
        "... sum",
        round(sum(values)),
    )


def main() -> None:
    a, b, result = floats(M * K, 7), floats(K * N, 5), floats(M * N, 1)
    squares = floats(M * K, 1)
    check(cutlass.cutlass_multiplies_f32_host(a, a, squares, len(a)))
    show("A * A, element by element", squares)

    on_gpu = [upload(each) for each in (a, b, result)]
    alpha, beta = ctypes.c_float(1), ctypes.c_float(0)
    configuration = cutlass.cutlass_library_GemmConfiguration(
        problem_size=cutlass.cutlass_gemm_GemmCoord(m=M, n=N, k=K), lda=K, ldb=N, ldd=N
    )
    arguments = cutlass.cutlass_library_GemmArguments(
        A=on_gpu[0],
        B=on_gpu[1],
        D=on_gpu[2],
        alpha=ctypes.addressof(alpha),
        beta=ctypes.addressof(beta),
    )
    # This GEMM needs no workspace; cutlass_gemm_f32_workspace_size says which do.
    check(cutlass.cutlass_gemm_f32_run(configuration, arguments, None, 0, None))
    check(cutlass.cutlass_negate_f32_device(on_gpu[2], on_gpu[2], M * N, None))
    check(cutlass.cutlass_device_copy(result, on_gpu[2], ctypes.sizeof(result)))
    show("-(A B)", result)
    for memory in on_gpu:
        check(cutlass.cutlass_device_free(memory))


if __name__ == "__main__":
    main()
