#![forbid(unsafe_code)]

use nvrtc_checked::*;

const SOURCE: &str = "#include \"gain.h\"\ntemplate <class T> __global__ void f(T *x) { *x *= GAIN; }";

fn main() -> Result<()> {
    let program = Program::new(SOURCE, "f.cu", &["#define GAIN FACTOR"], &["gain.h"])?;
    add_name_expression(&program, "f<int>")?;
    compile_program(&program, &["-arch=sm_90", "-DFACTOR=12345"])?;
    println!("{}", get_lowered_name(&program, "f<int>")?);
    println!("{}", get_ptx(&program)?.contains("12345"));
    println!("{}", String::from_utf8_lossy(&get_cubin(&program)?[1..4]));
    println!("{}", get_supported_archs()?.contains(&90));

    let program = Program::new("__global__ void f() { absent; } // größe", "bad.cu", &[], &[])?;
    let error = compile_program(&program, &[]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Compilation);
    println!("{}", get_program_log(&program)?.contains("\"absent\" is undefined"));
    Ok(())
}
