//! The helpers that the scenarios call. The scenarios go in the marked place.
#![allow(unused_mut, unused_unsafe)]

use std::ffi::{c_int, c_void};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::mem::drop as close;
use std::sync::{Arc, Mutex, Weak};

use toy_checked::{sys::*, *};

static WATCHED: Mutex<Vec<Weak<&str>>> = Mutex::new(Vec::new());

fn attempt(step: impl FnOnce() -> Result<()>) {
    if let Err(error) = step() {
        let kind = match error.kind() {
            ErrorKind::Other => "failed".to_owned(),
            ErrorKind::Other_ => "other".to_owned(),
            kind => format!("{kind:?}").to_lowercase(),
        };
        println!("! {kind}: {error}");
    }
}

fn scenario(title: &str, steps: impl FnOnce() -> Result<()>) {
    println!("{title}");
    WATCHED.lock().unwrap().clear();
    attempt(steps);
    restart().unwrap();
}

fn show(value: &impl Debug) {
    println!("{}", format!("{value:?}").trim_matches('"'));
}

fn watch(name: &'static str) -> Arc<&'static str> {
    let name = Arc::new(name);
    WATCHED.lock().unwrap().push(Arc::downgrade(&name));
    name
}

fn held(name: &str) -> bool {
    let watched = WATCHED.lock().unwrap();
    watched.iter().filter_map(Weak::upgrade).any(|it| *it == name)
}

fn listener(name: &'static str) -> Option<Box<dyn Fn(c_int) + Send + Sync>> {
    let name = watch(name);
    Some(Box::new(move |event| println!("{name} heard {event}")))
}

use listener as bell;

fn reporter(name: &'static str) -> Option<Box<dyn Fn(Option<&toy_span>, &str) + Send + Sync>> {
    let name = watch(name);
    Some(Box::new(move |span, lines| {
        println!("{name} heard {} {}", span.unwrap().high, lines.replace('\n', "|"))
    }))
}

fn address(start: usize) -> *mut c_void {
    start as _
}

struct Block(*mut [u8]);

impl AsRef<*mut [u8]> for Block {
    fn as_ref(&self) -> &*mut [u8] {
        &self.0
    }
}

fn memory(_name: &str, start: usize, size: usize) -> &'static Block {
    Box::leak(Box::new(Block(std::ptr::slice_from_raw_parts_mut(start as _, size))))
}

fn floats_at(start: usize) -> *mut f32 {
    start as _
}

fn ints_at(start: usize) -> *mut i32 {
    start as _
}

fn ints<const N: usize>(values: [i32; N]) -> &'static [i32] {
    values.to_vec().leak()
}

fn contents(buffer: &DeviceBuffer) -> Vec<i32> {
    buffer.to_vec().unwrap()
}

fn data(text: &str) -> &[u8] {
    text.as_bytes()
}

fn numbers(bytes: Vec<u8>) -> Vec<u8> {
    bytes
}

fn int16(value: i16) -> i16 {
    value
}

fn float64(value: f64) -> f64 {
    value
}

fn queue(start: usize) -> queue_t {
    start as _
}

fn address_of<T>(pointer: *mut T) -> usize {
    pointer as _
}

fn span(low: c_int, high: c_int) -> toy_span {
    toy_span { low, high }
}

fn some<T>(value: Option<T>) -> T {
    value.unwrap()
}

fn length<T>(values: &[T]) -> usize {
    values.len()
}

fn pass_lists_of_nodes() {
    let (mut tree, leaf) = (Node::new(TOY_TREE).unwrap(), Node::new(TOY_LEAF).unwrap());
    unsafe {
        tree.set_descriptors(TOY_KEY_CHILDREN, &[&leaf]).unwrap();
        tree.set_descriptors(TOY_KEY_CHILDREN, [&leaf]).unwrap();
        tree.set_descriptors(TOY_KEY_CHILDREN, &vec![&leaf]).unwrap();
        tree.set_descriptors(TOY_KEY_CHILDREN, &vec![leaf]).unwrap();
    }
    hush(true).unwrap();
}

/// The session moves to another thread, while a node here goes on using it.
fn take_turns() -> c_int {
    hush(true).unwrap();
    let (session, mut node) = (Session::new().unwrap(), Node::new(TOY_LEAF).unwrap());
    node.set_session(TOY_KEY_SESSION, &session).unwrap();
    let other = std::thread::spawn(move || (0..198).try_for_each(|_| read_turn(&session).map(drop)));
    (0..100).try_for_each(|_| node.get_session(TOY_KEY_SESSION).map(drop)).unwrap();
    other.join().unwrap().unwrap();
    let kept = node.get_session(TOY_KEY_SESSION).unwrap();
    drop(node);
    read_turn(&kept).unwrap()
}

/// A constant of its own hides that of `Neither`, but only where its bound holds.
struct Traits<T>(PhantomData<T>);

trait Neither {
    const SEND: &'static str = "";
    const SYNC: &'static str = "";
}

impl<T> Neither for Traits<T> {}

impl<T: Send> Traits<T> {
    const SEND: &'static str = " Send";
}

impl<T: Sync> Traits<T> {
    const SYNC: &'static str = " Sync";
}

fn thread_traits() -> String {
    macro_rules! of {
        ($handle:ty) => {
            [Traits::<$handle>::SEND, Traits::<$handle>::SYNC].concat()
        };
    }
    format!("grid:{}, session:{}, node:{}", of!(Grid), of!(Session), of!(Node))
}

fn round_floats() -> Result<()> {
    for value in std::env::args().skip(1) {
        for kind in [TOY_HALF, TOY_BRAIN] {
            put_fill(kind, value.parse().unwrap())?;
            println!("{}", read_bits()?);
        }
    }
    Ok(())
}

fn main() {
    if std::env::args().len() > 1 {
        return round_floats().unwrap();
    }
    // SCENARIOS
}
