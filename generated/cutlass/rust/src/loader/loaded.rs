// Written out by cudnngen. Do not edit.

//! A library that has passed every check, and what is opened for it later.

use std::env::consts::OS;
use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::files::{file_name, resolved};
use super::library::{Version, EARLY_SYMBOLS, NEEDS, NEEDS_VERSION, STEM};
use super::parts::Parts;
use super::releases::Lacking;
use super::system::Handle;
use super::LoadError;

pub struct Loaded {
    /// As it was opened, and with links resolved.
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub lacking: Lacking,
    main: Handle,
    tracer: Option<Handle>,
    _sublibraries: Vec<Handle>,
    late_parts: OnceLock<Vec<Handle>>,
    needed: Vec<(&'static str, OnceLock<Handle>)>,
}

impl Loaded {
    pub fn new(path: PathBuf, main: Handle, sublibraries: Vec<Handle>) -> Self {
        Self {
            // On Windows, resolving would add `\\?\`.
            real_path: match cfg!(windows) {
                true => path.clone(),
                false => resolved(&path),
            },
            path,
            lacking: Lacking::of(Version::of(&main)),
            main,
            tracer: Handle::in_process(&file_name(OS, &format!("{STEM}_trace"), None)),
            _sublibraries: sublibraries,
            late_parts: OnceLock::new(),
            needed: NEEDS.iter().map(|&stem| (stem, OnceLock::new())).collect(),
        }
    }

    /// `LD_PRELOAD` has no effect on a look-up by handle, so a tracer has to be asked.
    pub fn find(&self, symbol: &str) -> Option<*mut c_void> {
        let real = self.main.find(symbol)?;
        let traced = self.tracer.as_ref().and_then(|tracer| tracer.find(symbol));
        Some(traced.unwrap_or(real))
    }

    /// Opens the parts that a call of this symbol may load.
    pub fn prepare(&self, symbol: &str) -> Result<(), LoadError> {
        if self.late_parts.get().is_some() || EARLY_SYMBOLS.contains(&symbol) {
            return Ok(());
        }
        // Elsewhere the library has a path of its own to these, which are slow to open.
        if cfg!(windows) {
            for stem in NEEDS {
                let _ = self.require(stem); // Only some calls cannot do without it.
            }
        }
        let _ = self.late_parts.set(Parts(&self.path).open_late()?);
        Ok(())
    }

    pub fn require(&self, stem: &str) -> Result<(), LoadError> {
        let mut needed = self.needed.iter();
        if let Some((_, slot)) = needed.find(|(it, slot)| *it == stem && slot.get().is_none()) {
            if let Some(major) = self.major_of_needs() {
                let _ = slot.set(Parts(&self.path).open_needed(stem, major)?);
            }
        }
        Ok(())
    }

    fn major_of_needs(&self) -> Option<u32> {
        let (function, unit) = NEEDS_VERSION?;
        let number = self.main.call_for_size(function).filter(|&it| it != 0)?;
        u32::try_from(number / unit).ok()
    }
}
