//! What needs a library of our own: a context without a GPU, and behaviour that cuDNN hides.
#![forbid(unsafe_code)]

use toy_checked::{sys::*, *};

fn bits(kind: toyData_t, value: f64) -> Result<u32> {
    set_fill(kind, value)?;
    get_bits()
}

fn behaviour() -> Result<()> {
    // The handle moves to another thread, while a node here goes on using it.
    let (handle, mut node) = (Handle::new()?, Node::new()?);
    node.set_handle(TOY_ATTR_HANDLE, &handle)?;
    let other = std::thread::spawn(move || (0..200).try_for_each(|_| get_turn(&handle).map(drop)));
    (0..100).try_for_each(|_| node.get_handle(TOY_ATTR_HANDLE).map(drop))?;
    other.join().unwrap()?;
    let kept = node.get_handle(TOY_ATTR_HANDLE)?;
    assert_eq!(node.get_bool_array(TOY_ATTR_WIDE)?, [true; 100_000]);
    assert_eq!(
        node.get_handle(TOY_ATTR_SELF).unwrap_err().kind(),
        ErrorKind::Refused
    );
    drop(node);
    assert_eq!(get_turn(&kept)?, 405);

    let (mut crate_, mut lid) = (Box_::new()?, Lid::new()?);
    set_box_lid(&mut crate_, &lid)?;
    assert_eq!(
        set_lid_size(&mut lid, 0).unwrap_err().message(),
        "self_ is in use by another object"
    );
    drop(crate_);
    let kinds = [0, 1, 2, 3].map(|status| set_lid_size(&mut lid, status).err().map(|it| it.kind()));
    assert_eq!(
        kinds,
        [
            None,
            Some(ErrorKind::Busy),
            Some(ErrorKind::Other_),
            Some(ErrorKind::Other)
        ]
    );

    assert_eq!(get_match(10, "abc")?, GetMatchOutput { r#in: 13, sys: 0 });
    assert_eq!(get_missing().unwrap_err().kind(), ErrorKind::Unavailable);
    assert_eq!(bits(TOY_DATA_BYTE, -128.0)?, 0x80);
    for (kind, value) in [
        (TOY_DATA_BYTE, 128.0),
        (TOY_DATA_BYTE, 0.5),
        (TOY_DATA_ODD, 0.0),
    ] {
        assert_eq!(bits(kind, value).unwrap_err().kind(), ErrorKind::Refused);
    }
    Ok(())
}

/// With arguments, prints the bits of each as a half and as a bfloat16.
fn main() -> Result<()> {
    let values = Vec::from_iter(std::env::args().skip(1).map(|it| it.parse().unwrap()));
    for &value in &values {
        println!(
            "{} {}",
            bits(TOY_DATA_HALF, value)?,
            bits(TOY_DATA_BRAIN, value)?
        );
    }
    if values.is_empty() {
        behaviour()
    } else {
        Ok(())
    }
}
