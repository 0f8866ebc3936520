//! The checked crate on the real library, without a GPU. It takes the name of one check.
#![allow(deprecated)]

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use cudnn_checked::{sys::*, *};

const EVERYTHING: u32 = 0xf; // As a mask of severities.

fn tensor() -> Result<TensorDescriptor> {
    let mut made = TensorDescriptor::new()?;
    set_tensor_4d_descriptor(&mut made, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5)?;
    Ok(made)
}

fn set_rnn(
    rnn: &mut RnnDescriptor,
    dropout: Option<&DropoutDescriptor>,
    layers: i32,
) -> Result<()> {
    set_rnn_descriptor_v8(
        rnn,
        CUDNN_RNN_ALGO_STANDARD,
        CUDNN_LSTM,
        CUDNN_RNN_DOUBLE_BIAS,
        CUDNN_UNIDIRECTIONAL,
        CUDNN_LINEAR_INPUT,
        CUDNN_DATA_FLOAT,
        CUDNN_DATA_FLOAT,
        CUDNN_DEFAULT_MATH,
        8,
        16,
        16,
        layers,
        dropout,
        0,
    )
}

fn backend_tensor(id: i64, shape: [i64; 4]) -> Result<BackendDescriptor> {
    let mut made = BackendDescriptor::new(CUDNN_BACKEND_TENSOR_DESCRIPTOR)?;
    made.set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_DATA_HALF)?;
    made.set_i64(CUDNN_ATTR_TENSOR_DIMENSIONS, shape)?;
    made.set_i64(
        CUDNN_ATTR_TENSOR_STRIDES,
        Vec::from_iter((1..5).map(|at| shape[at..].iter().product())),
    )?;
    made.set_i64(CUDNN_ATTR_TENSOR_UNIQUE_ID, id)?;
    made.set_i64(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, &[16][..])?;
    made.set_bool(CUDNN_ATTR_TENSOR_IS_VIRTUAL, true)?;
    unsafe { made.finalize()? };
    Ok(made)
}

#[track_caller]
fn refused<T>(result: Result<T>, message: &str) {
    let error = result.err().expect("an error");
    assert_eq!(
        (error.kind(), error.status(), error.message()),
        (ErrorKind::Refused, None, message)
    );
}

/// Counts the calls of one function by the library's own log.
fn count_calls(function: &'static str) -> Result<Arc<AtomicUsize>> {
    let count = Arc::new(AtomicUsize::new(0));
    let counter = count.clone();
    set_callback(
        EVERYTHING,
        Some(Box::new(move |_, _, text| {
            counter.fetch_add(text.contains(&format!("{function}()")).into(), SeqCst);
        })),
    )?;
    Ok(count)
}

fn descriptors() -> Result<()> {
    assert_eq!(get_version()?, 91900);
    assert_eq!(get_property(MINOR_VERSION)?, 19);
    assert_eq!(
        get_error_string(CUDNN_STATUS_BAD_PARAM)?,
        "CUDNN_STATUS_BAD_PARAM"
    );
    let x = tensor()?;
    assert_eq!(get_tensor_size_in_bytes(&x)?, 480);
    let GetTensor4dDescriptorOutput { n, w, c_stride, .. } = get_tensor_4d_descriptor(&x)?;
    assert_eq!((n, w, c_stride), (2, 5, 20));
    let whole = get_tensor_nd_descriptor(&x)?;
    assert_eq!(
        (whole.dim_a, whole.stride_a),
        (vec![2, 3, 4, 5], vec![60, 20, 5, 1])
    );

    let (mut filter, mut conv) = (FilterDescriptor::new()?, ConvolutionDescriptor::new()?);
    set_filter_nd_descriptor(
        &mut filter,
        CUDNN_DATA_FLOAT,
        CUDNN_TENSOR_NCHW,
        &[8, 3, 3, 2],
    )?;
    set_convolution_nd_descriptor(
        &mut conv,
        &[1, 0],
        &[2, 1],
        &[1, 1],
        CUDNN_CONVOLUTION,
        CUDNN_DATA_FLOAT,
    )?;
    assert_eq!(
        get_convolution_nd_forward_output_dim(&conv, &x, &filter)?,
        [2, 8, 2, 4]
    );

    let (mut data, lengths) = (RnnDataDescriptor::new()?, Vec::from_iter((1..=50).rev()));
    for (kind, fill, stored) in [
        (CUDNN_DATA_DOUBLE, 0.1, 0.1),
        (CUDNN_DATA_FLOAT, 0.1, 0.1f32.into()),
        (CUDNN_DATA_HALF, 0.1, 0.0999755859375),
        (CUDNN_DATA_HALF, -2e-7, -3.0 / f64::from(1 << 24)),
        (CUDNN_DATA_HALF, 1e5, f64::INFINITY),
    ] {
        let layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED;
        set_rnn_data_descriptor(&mut data, kind, layout, 50, 7, &lengths, Some(fill))?;
        let found = get_rnn_data_descriptor(&data)?;
        assert_eq!(
            (&found.seq_length_array, found.padding_fill),
            (&lengths, stored)
        );
    }
    Ok(())
}

fn errors() -> Result<()> {
    let (mut x, float) = (tensor()?, CUDNN_DATA_FLOAT);
    let error =
        set_tensor_4d_descriptor(&mut x, CUDNN_TENSOR_NCHW, float, 2, -3, 4, 5).unwrap_err();
    assert_eq!(
        (error.kind(), error.status()),
        (ErrorKind::BadParam, Some(CUDNN_STATUS_BAD_PARAM))
    );
    assert!(error.message().contains("<= 0"), "{error}");
    let start = "cudnnSetTensor4dDescriptor returned CUDNN_STATUS_BAD_PARAM: ";
    assert_eq!(error.to_string(), format!("{start}{}", error.message()));
    assert_eq!(get_last_error_string(100)?, "");
    let error = Handle::new().unwrap_err();
    assert_eq!(
        (error.kind(), error.function()),
        (ErrorKind::NotInitialized, "cudnnCreate")
    );

    refused(
        get_tensor_size_in_bytes(&x),
        "setting tensor_desc has failed: set it again first",
    );
    set_tensor_nd_descriptor(&mut x, float, &[2, 3, 4], &[12, 4, 1])?;
    let short = set_tensor_nd_descriptor(&mut x, float, &[2, 3, 4], &[4, 1]);
    refused(short, "the length of stride_a must be 3, not 2");
    refused(
        set_tensor_nd_descriptor(&mut x, float, &[], &[]),
        "the length of dim_a cannot be 0",
    );
    let long = set_tensor_nd_descriptor_ex(&mut x, CUDNN_TENSOR_NCHW_VECT_C, float, &[4; 300]);
    refused(long, "the length of dim_a cannot be 300");
    let unlisted = set_tensor_nd_descriptor(&mut x, cudnnDataType_t(-1), &[1], &[1]);
    refused(unlisted, "data_type cannot be cudnnDataType_t(-1)");
    assert_eq!(get_tensor_size_in_bytes(&x)?, 96);
    refused(
        get_last_error_string(usize::MAX),
        &format!("there is no memory for {} elements", usize::MAX),
    );
    Ok(())
}

fn attributes() -> Result<()> {
    let x = backend_tensor(1 << 40, [2, 3, 4, 5])?;
    assert_eq!(
        x.get::<cudnnDataType_t>(CUDNN_ATTR_TENSOR_DATA_TYPE)?,
        CUDNN_DATA_HALF
    );
    assert_eq!(x.get_i64_array(CUDNN_ATTR_TENSOR_STRIDES)?, [60, 20, 5, 1]);
    assert_eq!(x.get_i64(CUDNN_ATTR_TENSOR_UNIQUE_ID)?, 1 << 40);
    assert!(
        x.get_bool(CUDNN_ATTR_TENSOR_IS_VIRTUAL)? && !x.get_bool(CUDNN_ATTR_TENSOR_IS_BY_VALUE)?
    );
    refused(
        x.get_i64(CUDNN_ATTR_TENSOR_STRIDES),
        "CUDNN_ATTR_TENSOR_STRIDES has 4 values, not one",
    );
    assert_eq!(
        x.get_i32(CUDNN_ATTR_TENSOR_UNIQUE_ID).unwrap_err().kind(),
        ErrorKind::BadParam
    );

    let mut window = BackendDescriptor::new(CUDNN_BACKEND_RESAMPLE_DESCRIPTOR)?;
    let strides = [1, 3].map(|numerator| cudnnFraction_t {
        numerator,
        denominator: 2,
    });
    window.set_i64(CUDNN_ATTR_RESAMPLE_SPATIAL_DIMS, 2)?;
    window.set(CUDNN_ATTR_RESAMPLE_STRIDES, strides)?;
    assert_eq!(
        window
            .set_f64(CUDNN_ATTR_RESAMPLE_SPATIAL_DIMS, 2.0)
            .unwrap_err()
            .kind(),
        ErrorKind::BadParam
    );
    refused(
        window.set_string(CUDNN_ATTR_RESAMPLE_MODE, "a\0b"),
        "CUDNN_ATTR_RESAMPLE_MODE: value holds a NUL",
    );

    let mut pack = BackendDescriptor::new(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)?;
    let addresses = [0x1000 as *mut _, 0x2000 as *mut _];
    pack.set_i64(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, [1, 2])?;
    unsafe {
        pack.set_pointer(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, addresses)?;
        pack.finalize()?;
    }
    let error = pack
        .get_pointer_array(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotSupported);

    let mut conv = BackendDescriptor::new(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)?;
    conv.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_DATA_FLOAT)?;
    conv.set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_CROSS_CORRELATION)?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 2)?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, [0, 0])?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, [0, 0])?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, [1, 1])?;
    conv.set_i64(CUDNN_ATTR_CONVOLUTION_DILATIONS, [1, 1])?;
    let mut op = BackendDescriptor::new(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)?;
    let (filter, kind) = (
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
        CUDNN_BACKEND_TENSOR_DESCRIPTOR,
    );
    let destroyed = count_calls("cudnnBackendDestroyDescriptor")?;
    let found = unsafe {
        conv.finalize()?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, &conv)?;
        op.set_descriptor(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, &x)?;
        op.set_descriptor(filter, &backend_tensor(1, [7, 3, 4, 5])?)?;
        op.set_descriptor(
            CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y,
            &backend_tensor(2, [2, 7, 1, 1])?,
        )?;
        op.finalize()?;
        assert!(op.get_descriptors(filter, kind, Some(0))?.is_empty());
        op.get_descriptors(filter, kind, None)?
    };
    assert!(op.get_i64(filter).is_err() && op.get_handle(filter).is_err());
    drop((op, conv, x));
    // The operation has put the number of groups in front.
    assert_eq!(
        found[0].get_i64_array(CUDNN_ATTR_TENSOR_DIMENSIONS)?,
        [1, 7, 3, 4, 5]
    );
    assert_eq!(destroyed.load(SeqCst), 0);
    drop(found);
    assert_eq!(destroyed.load(SeqCst), 2 * 6); // Each call is logged again as it returns.
    Ok(())
}

fn lifetimes() -> Result<()> {
    let destroyed = count_calls("cudnnDestroyDropoutDescriptor")?;
    let (mut rnn, first) = (RnnDescriptor::new()?, DropoutDescriptor::new()?);
    let raw = first.as_raw();
    set_rnn(&mut rnn, Some(&first), 2)?;
    drop(first);
    let lent = get_rnn_descriptor_v8(&rnn)?.dropout_desc.unwrap();
    assert_eq!((lent.as_raw(), destroyed.load(SeqCst)), (raw, 0));
    drop(lent);
    // After a failure, it may point to either.
    set_rnn(&mut rnn, Some(&DropoutDescriptor::new()?), -1).unwrap_err();
    assert_eq!(destroyed.load(SeqCst), 0);
    set_rnn(&mut rnn, Some(&DropoutDescriptor::new()?), 2)?;
    assert_eq!(destroyed.load(SeqCst), 2);
    drop(rnn);
    assert_eq!(destroyed.load(SeqCst), 3);

    let destroyed = count_calls("cudnnDestroyTensorDescriptor")?;
    let raw = tensor()?.into_raw();
    assert_eq!(
        get_tensor_size_in_bytes(&unsafe { TensorDescriptor::borrow_raw(raw) })?,
        480
    );
    assert_eq!(destroyed.load(SeqCst), 0);
    drop(unsafe { TensorDescriptor::from_raw(raw) });
    assert_eq!(destroyed.load(SeqCst), 1);
    Ok(())
}

fn callbacks() -> Result<()> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    set_callback(
        EVERYTHING,
        Some(Box::new(move |severity, about, text| {
            let inner = TensorDescriptor::new().unwrap_err().kind();
            log.lock().unwrap().push((
                severity,
                about.unwrap().cudnn_version,
                inner,
                text.to_owned(),
            ));
        })),
    )?;
    tensor()?;
    set_callback(0, None)?;
    let seen = Arc::into_inner(seen)
        .expect("the closure is dropped")
        .into_inner()
        .unwrap();
    let (severity, version, inner, text) =
        seen.iter().find(|it| it.3.contains("SetTensor4d")).unwrap();
    assert_eq!(
        (*severity, *version, *inner),
        (CUDNN_SEV_INFO, 91900, ErrorKind::Refused)
    );
    let mut arguments = text.lines().skip(1); // The first line only names the function.
    assert!(arguments.any(|it| it.contains("CUDNN_DATA_FLOAT")));

    set_callback(
        EVERYTHING,
        Some(Box::new(|_, _, _| panic!("in a callback"))),
    )?;
    assert_eq!(get_tensor_size_in_bytes(&tensor()?)?, 480);

    thread::scope(|scope| {
        count_calls("").unwrap();
        scope.spawn(|| (0..300).for_each(|_| drop(tensor().unwrap())));
        (0..300).for_each(|_| drop(count_calls("cudnnCreateTensorDescriptor").unwrap()));
    });
    Ok(())
}

fn memory() -> Result<()> {
    let resident = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status
            .lines()
            .find(|line| line.starts_with("VmRSS"))
            .unwrap();
        line.split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<i64>()
            .unwrap()
    };
    let leaks = std::env::args().len() > 2;
    let cycle = |_| {
        let (mut rnn, x) = (RnnDescriptor::new()?, tensor()?);
        set_rnn(&mut rnn, Some(&DropoutDescriptor::new()?), 2)?;
        BackendDescriptor::new(CUDNN_BACKEND_TENSOR_DESCRIPTOR)?;
        if leaks {
            let _ = x.into_raw();
        }
        Ok(())
    };
    (0..1000).try_for_each(cycle)?;
    let before = resident();
    (0..100_000).try_for_each(cycle)?;
    println!("{}", resident() - before);
    Ok(())
}

fn main() -> Result<()> {
    match std::env::args().nth(1).unwrap().as_str() {
        "descriptors" => descriptors(),
        "errors" => errors(),
        "attributes" => attributes(),
        "lifetimes" => lifetimes(),
        "callbacks" => callbacks(),
        "memory" => memory(),
        other => panic!("no check {other}"),
    }
}
