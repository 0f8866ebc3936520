//! What the examples leave out. It is built among them, and takes the name of one check.
#![allow(deprecated)]

use std::ptr::null_mut;

use cudart_checked::DeviceBuffer;
use cudnn_checked::{sys::*, *};
use cudnn_examples::reference::{compare, convolve, random};
use cudnn_examples::Result;

#[allow(dead_code)]
#[path = "untyped_graph.rs"]
mod untyped_graph;

const X: [i32; 4] = [2, 3, 5, 9];
const W: [i32; 4] = [4, 3, 3, 1];
const Y: [i32; 4] = [2, 4, 5, 9];

fn tensor(data_type: cudnnDataType_t, [n, c, h, w]: [i32; 4]) -> Result<TensorDescriptor> {
    let mut made = TensorDescriptor::new()?;
    set_tensor_4d_descriptor(&mut made, CUDNN_TENSOR_NHWC, data_type, n, c, h, w)?;
    Ok(made)
}

fn upload(data_type: cudnnDataType_t, values: &[f32]) -> Result<DeviceBuffer> {
    if data_type == CUDNN_DATA_FLOAT {
        return Ok(DeviceBuffer::from_slice(values)?);
    }
    Ok(DeviceBuffer::from_slice(&Vec::from_iter(values.iter().copied().map(f64::from)))?)
}

fn download(data_type: cudnnDataType_t, buffer: &DeviceBuffer) -> Result<Vec<f32>> {
    if data_type == CUDNN_DATA_FLOAT {
        return Ok(buffer.to_vec()?);
    }
    Ok(buffer.to_vec::<f64>()?.into_iter().map(|each| each as f32).collect())
}

/// A factor of the wrong width would be read as a very different number.
fn scales(handle: Handle) -> Result<()> {
    for kind in [CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE] {
        let (x_desc, y_desc) = (tensor(kind, X)?, tensor(kind, Y)?);
        let (mut w_desc, mut conv) = (FilterDescriptor::new()?, ConvolutionDescriptor::new()?);
        set_filter_nd_descriptor(&mut w_desc, kind, CUDNN_TENSOR_NHWC, &W)?;
        set_convolution_2d_descriptor(&mut conv, 1, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, kind)?;
        let best = find_convolution_forward_algorithm(&handle, &x_desc, &w_desc, &conv, &y_desc, 8)?[0];
        let [host_x, host_w, before] = [X, W, Y].map(random);
        let (x, w, y) = (upload(kind, &host_x)?, upload(kind, &host_w)?, upload(kind, &before)?);
        let space = DeviceBuffer::new(best.memory)?;
        unsafe {
            convolution_forward(
                &handle, 1.5, &x_desc, &x, &w_desc, &w, &conv, best.algo,
                &space, best.memory, -0.25, &y_desc, &y,
            )?;
        }
        let convolved = convolve(&host_x, X, &host_w, W);
        let expected = convolved.iter().zip(before).map(|(new, old)| 1.5 * new - 0.25 * old);
        compare("convolution", &download(kind, &y)?, &Vec::from_iter(expected))?;
    }
    Ok(())
}

fn batch_norm(handle: Handle) -> Result<()> {
    const EPSILON: f32 = 0.01;
    let (mode, x_desc) = (CUDNN_BATCHNORM_SPATIAL, tensor(CUDNN_DATA_FLOAT, X)?);
    let mut statistics = TensorDescriptor::new()?;
    derive_bn_tensor_descriptor(&mut statistics, &x_desc, mode)?;
    assert_eq!(get_tensor_nd_descriptor(&statistics)?.dim_a, [1, 3, 1, 1]);
    let (host_x, scale, bias) = (random(X), [0.5, -2.0, 3.0], [1.0, 0.25, -4.0]);
    let [x, on_scale, on_bias] = [&host_x[..], &scale, &bias].map(|it| DeviceBuffer::from_slice(it).unwrap());
    let (y, means, inverses) = (DeviceBuffer::new(4 * host_x.len())?, DeviceBuffer::new(12)?, DeviceBuffer::new(12)?);
    unsafe {
        batch_normalization_forward_training(
            &handle, mode, 1.0, 0.0, &x_desc, &x, &x_desc, &y, &statistics,
            &on_scale, &on_bias, 1.0, null_mut(), null_mut(), EPSILON.into(),
            &means, &inverses,
        )?;
    }
    let average = |c: usize, of: &dyn Fn(f32) -> f32| {
        host_x[c..].iter().step_by(3).map(|&each| of(each)).sum::<f32>() / 90.0
    };
    let mean = [0, 1, 2].map(|c| average(c, &|it| it));
    let inverse = [0, 1, 2].map(|c| (average(c, &|it| (it - mean[c]).powi(2)) + EPSILON).powf(-0.5));
    let channels = host_x.iter().zip((0..3).cycle());
    let expected = channels.map(|(x, c)| (x - mean[c]) * inverse[c] * scale[c] + bias[c]);
    compare("mean", &means.to_vec()?, &mean)?;
    compare("inverse deviation", &inverses.to_vec()?, &inverse)?;
    compare("batch norm", &y.to_vec()?, &Vec::from_iter(expected))
}

fn threads(mut handle: Handle) -> Result<()> {
    let (plan, raw) = (untyped_graph::plan(&handle)?, handle.as_raw());
    let json = || plan.get_string(CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION);
    let before = json()?;
    let other = std::thread::spawn(move || {
        for _ in 0..1000 {
            unsafe { set_stream(&mut handle, null_mut()) }.unwrap();
        }
    });
    assert_eq!(json()?, before);
    other.join().unwrap();
    // The other thread has dropped the handle, which the plan keeps.
    let kept = plan.get_handle(CUDNN_ATTR_EXECUTION_PLAN_HANDLE)?;
    assert_eq!(kept.as_raw(), raw);
    drop(plan);
    assert!(get_stream(&kept)?.is_null());
    untyped_graph::plan(&kept)?;
    println!("done");
    Ok(())
}

fn getters(handle: Handle) -> Result<()> {
    let mut parts = vec![untyped_graph::plan(&handle)?];
    for (name, kind) in [
        (CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR),
        (CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR),
    ] {
        let found = unsafe { parts[parts.len() - 1].get_descriptors(name, kind, Some(1))? };
        assert_eq!(found.len(), 1);
        parts.extend(found);
    }
    for part in &parts {
        for name in (0..3000).map(cudnnBackendAttributeName_t) {
            let _ = (part.get_i64_array(name), part.get_bool_array(name), part.get_string(name));
            let _ = (part.get_pointer_array(name), part.get_handle(name));
            let _ = part.get_array::<cudnnFraction_t>(name);
        }
    }
    assert!(parts[0].get_i64(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE)? >= 0);
    println!("done");
    Ok(())
}

/// cuDNN counts no knob choices, but returns them when it is given room.
fn knobs(handle: Handle) -> Result<()> {
    let (name, kind) = (CUDNN_ATTR_ENGINECFG_KNOB_CHOICES, CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR);
    let held = CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG;
    let plan = untyped_graph::plan(&handle)?;
    let config = unsafe { plan.get_descriptors(held, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, Some(1))? }.remove(0);
    let room = std::result::Result::<Vec<_>, _>::from_iter((0..200).map(|_| BackendDescriptor::new(kind)))?;
    let (mut slots, mut count) = (Vec::from_iter(room.iter().map(BackendDescriptor::as_raw)), 0);
    let tag = CUDNN_TYPE_BACKEND_DESCRIPTOR;
    let status = unsafe {
        cudnnBackendGetAttribute(config.as_raw(), name, tag, 200, &mut count, slots.as_mut_ptr().cast())
    };
    assert_eq!(status, CUDNN_STATUS_SUCCESS);
    let values = |choices: &[BackendDescriptor]| {
        Vec::from_iter(choices.iter().map(|it| it.get_i64(CUDNN_ATTR_KNOB_CHOICE_KNOB_VALUE).unwrap()))
    };
    let found = unsafe { config.get_descriptors(name, kind, None)? };
    assert_eq!(values(&found), values(&room[..count as usize]));

    let mut again = BackendDescriptor::new(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)?;
    again.set_handle(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, &handle)?;
    unsafe {
        again.set_descriptors(held, &[&config])?;
        again.finalize()?;
    }
    println!("{count} choices");
    Ok(())
}

fn main() -> Result<()> {
    let check = match std::env::args().nth(1).as_deref() {
        Some("scales") => scales,
        Some("batch_norm") => batch_norm,
        Some("threads") => threads,
        Some("getters") => getters,
        Some("knobs") => knobs,
        _ => return Err("no such check".into()),
    };
    check(Handle::new()?)
}
