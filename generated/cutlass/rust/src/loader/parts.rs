// Written out by cudnngen. Do not edit.

//! The other files of one copy of the library, and the libraries that it needs. The library opens
//! these by bare name, which finds one that is already open.

use std::env::consts::OS;
use std::path::{Path, PathBuf};

use super::files::{file_name, own_file, resolved, version_in_name};
use super::library::{COMPANIONS, LATE_PARTS, NEEDS_FOLDERS, SUBLIBRARIES};
use super::system::Handle;
use super::{places, LoadError};

/// The copy whose main file is at this path.
#[derive(Clone, Copy)]
pub struct Parts<'a>(pub &'a Path);

impl Parts<'_> {
    /// Links come first: an environment made of links has its neighbours there.
    fn homes(self) -> [PathBuf; 2] {
        [self.0.to_owned(), resolved(self.0)].map(|file| file.with_file_name(""))
    }

    fn beside(self, stem: &str) -> Option<PathBuf> {
        let files = self.homes().map(|home| home.join(own_file(OS, stem)));
        files.into_iter().find(|file| file.is_file())
    }

    /// All of them or none, since the rest would come from another copy.
    pub fn sublibraries_beside(self) -> Result<Vec<PathBuf>, LoadError> {
        let found = Vec::from_iter(SUBLIBRARIES.iter().filter_map(|stem| self.beside(stem)));
        match SUBLIBRARIES.iter().find(|stem| self.beside(stem).is_none()) {
            Some(stem) if !found.is_empty() => {
                Err(self.missing(own_file(OS, stem), "it is not in that folder".into()))
            }
            _ => Ok(found),
        }
    }

    pub fn refuse_mix(self) -> Result<(), LoadError> {
        let other = SUBLIBRARIES.iter().chain(LATE_PARTS).find_map(|stem| {
            let own = self.beside(stem)?;
            let loaded = Handle::in_process(&own_file(OS, stem))?.path()?;
            (resolved(&loaded) != resolved(&own)).then_some(loaded)
        });
        let path = self.0.to_owned();
        other.map_or(Ok(()), |other| Err(LoadError::Mixed { path, other }))
    }

    pub fn open(self, parts: impl IntoIterator<Item = PathBuf>) -> Result<Vec<Handle>, LoadError> {
        let open = |part: PathBuf| {
            let file = part.file_name().unwrap_or_default().to_string_lossy();
            Handle::open(&part).map_err(|reason| self.missing(file.into(), reason))
        };
        parts.into_iter().map(open).collect()
    }

    /// Of any version. The library says so itself if it misses one.
    pub fn open_companions(self) -> Vec<Handle> {
        let mut opened = Vec::new();
        for stem in COMPANIONS {
            for file in self.homes().iter().flat_map(|home| places::entries(home)) {
                if version_in_name(OS, stem, &file).is_some_and(|it| !it.is_empty()) {
                    opened.extend(Handle::open(&file));
                }
            }
        }
        opened
    }

    pub fn open_late(self) -> Result<Vec<Handle>, LoadError> {
        self.refuse_mix()?;
        self.open(LATE_PARTS.iter().filter_map(|stem| self.beside(stem)))
    }

    pub fn open_needed(self, stem: &str, major: u32) -> Result<Handle, LoadError> {
        let name = file_name(OS, stem, Some(&major.to_string()));
        if let Some(handle) = Handle::in_process(&name) {
            return Ok(handle);
        }
        let near = self.homes().into_iter().flat_map(|home| {
            NEEDS_FOLDERS.iter().map(move |folder| {
                let mut path = home.clone();
                path.extend(folder.replace("{major}", &major.to_string()).split('/'));
                path
            })
        });
        let usual = [places::before_system, places::after_system].into_iter();
        let usual = usual.flat_map(|list| list()).flat_map(places::with_inner);
        let files = |folder: PathBuf| files_in(&folder, stem, major);
        let candidates = near.flat_map(files).chain([PathBuf::from(&name)]);
        let mut first_reason = None;
        for file in candidates.chain(usual.flat_map(files)) {
            match Handle::open(&file) {
                Ok(handle) => return Ok(handle),
                Err(reason) => first_reason = first_reason.or(Some(reason)),
            }
        }
        Err(self.missing(name, first_reason.unwrap_or_default()))
    }

    fn missing(self, file: String, reason: String) -> LoadError {
        let path = self.0.to_owned();
        LoadError::MissingSublibrary { path, file, reason }
    }
}

/// A DLL's name may run the minor version on, as `nvrtc64_130_0.dll` does.
fn files_in(folder: &Path, stem: &str, major: u32) -> Vec<PathBuf> {
    let mut files = places::entries(folder);
    files.retain(|file| match version_in_name(OS, stem, file).as_deref() {
        Some(&[first, ..]) => first == major || cfg!(windows) && first / 10 == major,
        _ => false,
    });
    files
}
