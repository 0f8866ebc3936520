// Written out by cudnngen. Do not edit.

//! What typed descriptors are made of: a draft that takes values, and the finished descriptor.

use std::rc::Rc;

use super::backend::{self, Descriptor, Kind};
use crate::attribute;
use crate::attributes::{self, Name};
use crate::Result;

/// What an attribute can be set to. Its type selects the tag.
pub trait Writable: Sized {
    /// # Safety
    ///
    /// The schema must give the attribute this type.
    unsafe fn write(draft: &mut Parts, name: Name, values: &[Self]) -> Result<()>;
}

/// What an attribute can be read as.
pub trait Readable: Sized {
    /// # Safety
    ///
    /// The schema must give the attribute this type, and let it be read.
    unsafe fn read(of: &Parts, name: Name) -> Result<Vec<Self>>;
}

/// A descriptor, and the ones that were set on it.
#[derive(Debug)]
pub struct Parts {
    pub(super) descriptor: Descriptor,
    pub(super) kind: Kind,
    /// None if the library filled the descriptor, so that only it knows.
    held: Option<Vec<(Name, Finished)>>,
    set: Vec<Name>,
}

/// A descriptor that is finalized, and so no longer changes.
pub(super) type Finished = Rc<Parts>;

/// A descriptor that is being set. It holds on to the first error.
pub(super) struct Draft(Result<Parts>);

impl Draft {
    pub(super) fn new(kind: Kind) -> Self {
        Self(Descriptor::new(kind).map(|descriptor| Parts::new(descriptor, kind, Some(Vec::new()))))
    }

    pub(super) fn change(self, change: impl FnOnce(&mut Parts) -> Result<()>) -> Self {
        Self(
            self.0
                .and_then(|mut parts| change(&mut parts).map(|()| parts)),
        )
    }

    /// Only code that is generated from the schema calls this, with the schema's types.
    pub(super) fn set<T: Writable>(self, name: Name, values: &[T]) -> Self {
        self.change(|parts| {
            parts.set.push(name);
            // SAFETY: as above.
            unsafe { T::write(parts, name, values) }
        })
    }

    /// Only code that has set each required attribute calls this.
    pub(super) fn finish(self) -> Result<Finished> {
        let mut parts = self.0?;
        if let Some(lack) = backend::lack(&parts) {
            return Err(attributes::setter()?.refuse(lack));
        }
        // SAFETY: as above, and each descriptor that it holds is finalized and of the right kind.
        unsafe { parts.descriptor.finalize() }?;
        Ok(Rc::new(parts))
    }
}

/// As with [`Draft::set`], only generated code reads attributes.
impl Parts {
    fn new(descriptor: Descriptor, kind: Kind, held: Option<Vec<(Name, Finished)>>) -> Self {
        let set = Vec::new();
        Self {
            descriptor,
            kind,
            held,
            set,
        }
    }

    pub(super) fn has(&self, name: Name) -> bool {
        self.set.contains(&name)
    }

    /// Whether the descriptor in one attribute was given another.
    pub(super) fn has_within(&self, outer: Name, name: Name) -> bool {
        self.held
            .iter()
            .flatten()
            .any(|(each, held)| *each == outer && held.has(name))
    }

    pub(super) fn all<T: Readable>(&self, name: Name) -> Result<Vec<T>> {
        // SAFETY: the type is the schema's.
        unsafe { T::read(self, name) }
    }

    pub(super) fn one<T: Readable>(&self, name: Name) -> Result<T> {
        attribute::only(name, self.all(name)?)
    }

    /// The descriptors that were set. The library may crash when asked for one that was not.
    pub(super) fn given<T: Typed>(&self, name: Name) -> Result<Vec<T>> {
        let Some(held) = &self.held else {
            return self.filled(name);
        };
        let found = held.iter().filter(|(each, _)| *each == name);
        Ok(found.map(|(_, each)| T::wrap(each.clone())).collect())
    }

    /// The descriptors that the library worked out.
    pub(super) fn filled<T: Typed>(&self, name: Name) -> Result<Vec<T>> {
        // SAFETY: the kind is the schema's.
        let found = unsafe { self.descriptor.get_descriptors(name, T::KIND, None) }?;
        let wrap = |descriptor| T::wrap(Rc::new(Self::new(descriptor, T::KIND, None)));
        Ok(found.into_iter().map(wrap).collect())
    }

    pub(super) unsafe fn hold(&mut self, name: Name, values: Vec<Finished>) -> Result<()> {
        refuse_clashes(&values)?;
        // SAFETY: they are finalized, and the caller promises their kind.
        unsafe {
            self.descriptor
                .set_descriptors(name, values.iter().map(|it| &it.descriptor))
        }?;
        if let Some(held) = &mut self.held {
            held.retain(|(each, _)| *each != name);
            held.extend(values.into_iter().map(|each| (name, each)));
        }
        Ok(())
    }
}

fn refuse_clashes(descriptors: &[Finished]) -> Result<()> {
    let has = |kind| descriptors.iter().any(|each| each.kind == kind);
    for &(first, second, message) in backend::CLASHES {
        if has(first) && has(second) {
            return Err(backend::unsupported(message.into()));
        }
    }
    Ok(())
}

/// One of the types in `descriptors`.
pub(super) trait Typed {
    const KIND: Kind;

    fn wrap(finished: Finished) -> Self;
}

/// Lets descriptors of several kinds stand in one list.
pub trait Held {
    #[doc(hidden)]
    fn finished(&self) -> Finished;
}

impl Held for Finished {
    fn finished(&self) -> Finished {
        self.clone()
    }
}

impl<T: Held + ?Sized> Writable for &T {
    unsafe fn write(draft: &mut Parts, name: Name, values: &[Self]) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { draft.hold(name, values.iter().map(|each| each.finished()).collect()) }
    }
}

/// The library crashes on some values: an enum's that it does not list, or an index too large.
pub(super) fn refuse_value<T: std::fmt::Debug>(name: Name, value: Option<&T>) -> Result<()> {
    match value {
        None => Ok(()),
        Some(value) => {
            Err(attributes::setter()?.refuse(format_args!("{name:?} cannot be {value:?}")))
        }
    }
}

/// Numbers, addresses, structs and enums. Some have a test that each value must pass.
macro_rules! plain {
    ($($type:ty = $tag:path $(, if $allows:expr)?;)*) => {$(
        impl Writable for $type {
            unsafe fn write(draft: &mut Parts, name: Name, values: &[Self]) -> Result<()> {
                $(refuse_value(name, values.iter().find(|&&it| !$allows(name, it)))?;)?
                // SAFETY: only a run follows an address, and that is unsafe.
                unsafe { $crate::attribute::write(&draft.descriptor.0, name, $tag, values) }
            }
        }

        impl Readable for $type {
            unsafe fn read(of: &Parts, name: Name) -> Result<Vec<Self>> {
                // SAFETY: the attribute has this type, so the library writes values of it.
                unsafe { $crate::attribute::read(&of.descriptor.0, name, $tag) }
            }
        }
    )*};
}

/// Defines the type of one kind of descriptor, and its builder if it can be made.
macro_rules! descriptor {
    ($(#[$attribute:meta])* pub struct $name:ident = $kind:path $(, built by $builder:ident)?;) => {
        $(#[$attribute])*
        #[derive(Clone)]
        pub struct $name(Finished);

        impl $name {
            /// The same descriptor, for the functions and attributes that have no types.
            pub fn as_untyped(&self) -> &Descriptor {
                &self.0.descriptor
            }
        }

        impl Typed for $name {
            const KIND: Kind = $kind;

            fn wrap(finished: Finished) -> Self {
                Self(finished)
            }
        }

        impl Held for $name {
            fn finished(&self) -> Finished {
                self.0.clone()
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.as_untyped().as_raw()).finish()
            }
        }

        $(
            #[doc = concat!("Sets the optional attributes of a [`", stringify!($name), "`].")]
            #[must_use]
            pub struct $builder(Draft);

            impl $builder {
                /// Sets attributes that have no method here.
                ///
                /// # Safety
                ///
                /// The descriptor must not be replaced, and must stay fit to be finalized.
                pub unsafe fn untyped(self, set: impl FnOnce(&mut Descriptor) -> Result<()>) -> Self {
                    Self(self.0.change(|parts| set(&mut parts.descriptor)))
                }

                /// Finalizes the descriptor. If a value was refused, this gives that error.
                pub fn build(self) -> Result<$name> {
                    self.0.finish().map($name)
                }
            }
        )?
    };
}
