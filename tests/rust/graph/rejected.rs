//! Each line that ends with the code of an error must give that error, and no other line any.

use cudnn_checked::graph::{descriptors::*, Graph, Memory, Plan};
use cudnn_checked::{sys::*, Result};

fn types(x: &Tensor, matmul: &Matmul, pointwise: &Pointwise, g: &Graph) -> Result<()> {
    OperationMatmul::new(x, x, x, matmul)?;
    OperationMatmul::new(x, x, x, pointwise)?; // E0308
    OperationMatmul::new(x, x, matmul)?; // E0061
    Matmul::new(CUDNN_POINTWISE_ADD)?; // E0308
    Matmul::builder(CUDNN_DATA_FLOAT).padding_value(true); // E0277
    OperationGraph::new(&[matmul])?; // E0277
    KnobInfo::builder(); // E0599
    g.add(g.input(CUDNN_DATA_HALF, &[1])?, "1")?; // E0277
    Ok(())
}

fn run(plan: &Plan) -> Result<()> {
    plan.run(&[], Memory::EMPTY, std::ptr::null_mut()) // E0133
}

fn main() {}
