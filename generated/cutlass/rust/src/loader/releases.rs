// Written out by cudnngen. Do not edit.

//! What the loaded release lacks of the bindings.

use std::fmt;

use super::library::{Gap, Version, GAPS, MAJOR, PACKINGS, TITLE, VERSION_FUNCTION};
use super::system::Handle;

impl Version {
    /// Of several packings, the one that comes nearest to our major version counts.
    pub fn of(library: &Handle) -> Option<Self> {
        let number = library.call_for_size(VERSION_FUNCTION?)?;
        let ours = MAJOR.unwrap_or_default() as usize;
        let readings = PACKINGS.iter().map(|&(major, minor)| {
            let rest = number % major;
            Self(number / major, rest / minor, rest % minor)
        });
        readings.min_by_key(|it| it.0.abs_diff(ours))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// Each look-up gives the reason that something cannot be used.
pub struct Lacking(Vec<(&'static Gap, String)>);

impl Lacking {
    pub fn of(library: &Handle) -> Self {
        let Some(loaded) = GAPS.first().and_then(|_| Version::of(library)) else {
            return Self(Vec::new());
        };
        let ours = GAPS.iter().filter(|it| (it.1..it.2).contains(&loaded));
        Self(Vec::from_iter(ours.map(|gap| {
            let (name, needed) = (gap.0, gap.2);
            let reason = format!("{name} needs {TITLE} {needed}, but {loaded} is loaded");
            (gap, reason)
        })))
    }

    pub fn name(&self, name: &str) -> Option<&str> {
        self.reason(|gap| gap.0 == name)
    }

    pub fn value(&self, enum_name: &str, value: i128) -> Option<&str> {
        self.reason(|gap| gap.4 == value && gap.3 == enum_name)
    }

    fn reason(&self, is_it: impl Fn(&Gap) -> bool) -> Option<&str> {
        let (_, reason) = self.0.iter().find(|(gap, _)| is_it(gap))?;
        Some(reason)
    }
}
