// Written out by cudnngen. Do not edit.

//! What the loaded release lacks of the bindings.

use std::fmt;
use std::path::Path;

use super::library::{Gap, Version, GAPS, MAJOR, OLDEST, SERVES_OLDER, TITLE};
use super::LoadError;

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// Refuses a release that the bindings do not serve.
pub fn check(reported: Option<Version>, path: &Path) -> Result<(), LoadError> {
    match reported {
        Some(found) if !SERVES_OLDER && found.0 != MAJOR.unwrap_or_default() as usize => {
            Err(wrong_version(path, found.to_string()))
        }
        Some(found) if found < OLDEST => Err(LoadError::TooOld {
            path: path.to_owned(),
            found: found.to_string(),
        }),
        _ => Ok(()),
    }
}

pub fn wrong_version(path: &Path, found: String) -> LoadError {
    let path = path.to_owned();
    LoadError::WrongVersion { path, found }
}

/// Each look-up gives the reason that something cannot be used.
pub struct Lacking(Vec<(&'static Gap, String)>);

impl Lacking {
    pub fn of(reported: Option<Version>) -> Self {
        let Some(loaded) = reported else {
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
