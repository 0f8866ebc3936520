import ctypes
import importlib.util
import sys


def bindings(name):
    return importlib.import_module(f"{name}_sys")


def load(name):
    try:
        bindings(name).load()
    except bindings(name).LibraryError as error:
        return f"refused: {error}"
    return "loaded"


def compile():
    nvrtc = bindings("nvrtc")
    program, source = nvrtc.nvrtcProgram(), b"__global__ void empty() {}"
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"empty.cu", 0, None, None)
    return int(nvrtc.nvrtcCompileProgram(program, 0, None))


def streams():
    """ctypes refuses an argument whose class is not the one that is declared."""
    stream = bindings("cuda").CUstream(0x10)
    takers = {
        "cudart": "cudaStreamQuery",
        "cuda": "cuStreamQuery",
        "cublas": "cublasSetStream",
        "nccl": "ncclAllReduce",
        "cudnn": "cudnnSetStream",
    }
    for name, function in takers.items():
        if name in ("cudart", "cudnn") or importlib.util.find_spec(f"{name}_sys"):
            _, types = bindings(name)._library.signatures[function]
            assert types[-1] is type(stream), name
    return "one type"


print(globals()[sys.argv[1]](*sys.argv[2:]))
