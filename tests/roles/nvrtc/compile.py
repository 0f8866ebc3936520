from nvrtc_sys import checked as nvrtc

SOURCE = '#include "gain.h"\ntemplate <class T> __global__ void f(T *x) { *x *= GAIN; }'

with nvrtc.Program(SOURCE, "f.cu", ["#define GAIN FACTOR"], ["gain.h"]) as program:
    nvrtc.add_name_expression(program, "f<int>")
    nvrtc.compile_program(program, ["-arch=sm_90", "-DFACTOR=12345"])
    print(nvrtc.get_lowered_name(program, "f<int>"))
    print("12345" in nvrtc.get_ptx(program))
    print(nvrtc.get_cubin(program)[1:4].decode())
print(90 in nvrtc.get_supported_archs())

with nvrtc.Program(
    "__global__ void f() { absent; } // größe", "bad.cu", [], []
) as program:
    try:
        nvrtc.compile_program(program, [])
    except nvrtc.CompilationError:
        print('"absent" is undefined' in nvrtc.get_program_log(program))
