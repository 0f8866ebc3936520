// Written out by cudnngen. Do not edit.

//! The macros that the generated modules are written with.
//!
//! A header may declare any name, and macro hygiene does not protect items. So these macros use
//! absolute paths, and give their parameters names that C reserves.

#![allow(unused_macros)]

/// Defines a function that calls a C symbol: the one of its own name, or the one after `=`.
///
/// It has Rust's ABI, so that a panic can unwind. Its type is the same with and without `link`.
macro_rules! bind {
    (
        $(#[$attribute:meta])*
        pub unsafe fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $result:ty)?
            $(= $symbol:literal)?;
    ) => {
        $(#[$attribute])*
        #[inline]
        #[track_caller]
        pub unsafe fn $name($($parameter: $type),*) $(-> $result)? {
            let __function = c_function!(symbol!($name $($symbol)?), ($($type),*) $(-> $result)?);
            unsafe { __function($($parameter),*) }
        }
    };
}

macro_rules! symbol {
    ($name:ident) => {
        stringify!($name)
    };
    ($name:ident $symbol:literal) => {
        $symbol
    };
}

#[cfg(not(feature = "link"))]
macro_rules! c_function {
    ($symbol:expr, ($($type:ty),*) $(-> $result:ty)?) => {{
        static SYMBOL: $crate::__cudnngen_loader::Symbol =
            $crate::__cudnngen_loader::Symbol::new($symbol);
        // SAFETY: the address is not null, and the header gives the symbol this signature.
        unsafe {
            ::core::mem::transmute::<*mut ::core::ffi::c_void, unsafe extern "C" fn($($type),*) $(-> $result)?>(
                SYMBOL.address(),
            )
        }
    }};
}

#[cfg(feature = "link")]
macro_rules! c_function {
    ($symbol:expr, ($($type:ty),*) $(-> $result:ty)?) => {{
        #[allow(clashing_extern_declarations)] // A header may give one symbol two names.
        extern "C" {
            #[link_name = $symbol]
            fn linked($(_: $type),*) $(-> $result)?;
        }
        static SYMBOL: $crate::__cudnngen_loader::LinkedSymbol =
            $crate::__cudnngen_loader::LinkedSymbol::new($symbol);
        SYMBOL.before_call();
        linked
    }};
}

/// Gives an enum its enumerators, and a `Debug` that prints the first name of a value.
macro_rules! enumerators {
    (impl $enum:ident { $($(#[$attribute:meta])* $name:ident = $value:expr,)* }) => {
        impl $enum {
            $($(#[$attribute])* pub const $name: Self = Self($value);)*
        }

        impl ::core::fmt::Debug for $enum {
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                // By value, since a feature may hide the constant.
                $(if *self == Self($value) { return __formatter.pad(c_name!($name)); })*
                __formatter.debug_tuple(c_name!($enum)).field(&self.0).finish()
            }
        }
    };
}

macro_rules! zeroed_by_default {
    ($record:ident) => {
        impl ::core::default::Default for $record {
            fn default() -> Self {
                // SAFETY: all zeros is a value of every C type, since enums are open.
                unsafe { ::core::mem::zeroed() }
            }
        }
    };
}

/// Which field of a union is live is unknown, so none can be printed.
macro_rules! debug_without_fields {
    ($union:ident) => {
        impl ::core::fmt::Debug for $union {
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __formatter
                    .debug_struct(c_name!($union))
                    .finish_non_exhaustive()
            }
        }
    };
}

macro_rules! c_name {
    ($name:ident) => {
        stringify!($name).trim_start_matches("r#")
    };
}
