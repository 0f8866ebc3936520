// Written out by cudnngen. Do not edit.

//! Tries each place in turn, and checks what it finds before any function is called.

use std::env::{self, consts::OS};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use super::files::{file_name, file_version, files_in, other_version, own_file, resolved};
use super::library::{Version, MAJOR, PREFIX, STEM, SUBLIBRARIES};
use super::loaded::Loaded;
use super::parts::Parts;
use super::places::{self, absolute};
use super::releases::{self, wrong_version};
use super::system::Handle;
use super::LoadError;

/// The system's loader cannot list its files, so versions up to this one are tried.
const LAST_GUESS: u32 = 99;

pub fn main_file() -> String {
    option_env!("CUDNNGEN_LINKED_FILE").map_or_else(|| own_file(OS, STEM), str::to_owned)
}

pub fn search() -> Result<Loaded, LoadError> {
    let mut search = Search {
        file: main_file(),
        searched: Vec::new(),
        refusal: None,
    };
    match search.everywhere() {
        Break(outcome) => outcome,
        Continue(()) => Err(search.refusal.unwrap_or(LoadError::NotFound {
            file: search.file,
            searched: search.searched,
        })),
    }
}

/// One step of the search. `Break` ends the search with its result.
type Step = ControlFlow<Result<Loaded, LoadError>>;

struct Search {
    file: String,
    searched: Vec<String>,
    /// Why the first file that was found would not do.
    refusal: Option<LoadError>,
}

impl Search {
    fn everywhere(&mut self) -> Step {
        self.searched.push("the process".to_owned());
        for name in self.names() {
            if let Some(handle) = Handle::in_process(&name) {
                self.opened_by_name(handle, &name)?;
            }
        }
        if cfg!(feature = "link") && self.refusal.is_some() {
            return Continue(()); // Calls would go to the refused copy, whatever else is found.
        }
        let variable = format!("{PREFIX}_LIBRARY");
        if let Some(chosen) = places::variable(&variable) {
            self.searched
                .push(format!("{variable}={}", chosen.display()));
            if chosen.is_file() {
                return self.settle(admit(absolute(&chosen), None));
            }
            return self.folders(places::at_or_under(&chosen));
        }
        // A C++ shim is built with the crate, and is shipped beside the program.
        if let Some(built) = option_env!("CUDNNGEN_BUILT_FILE") {
            let files = [Ok(PathBuf::from(built)), env::current_exe()];
            let folders = files.iter().flatten().filter_map(|it| it.parent());
            self.folders(folders.map(Path::to_owned).collect())?;
        }
        self.folders(places::before_system())?;
        self.system()?;
        self.folders(places::after_system())?;
        self.refusal = self.refusal.take().or_else(other_version_on_system);
        Continue(())
    }

    /// What to ask the system's loader for.
    fn names(&self) -> Vec<String> {
        let mut names = vec![self.file.clone()];
        if file_version(OS).is_none() {
            names.extend((0..=LAST_GUESS).rev().map(name_of_version));
        }
        names
    }

    fn system(&mut self) -> Step {
        for name in self.names() {
            match Handle::open(Path::new(&name)) {
                Ok(handle) => self.opened_by_name(handle, &name)?,
                Err(why) if name == self.file => {
                    self.searched.push(format!("the system's loader ({why})"));
                }
                Err(_) => {}
            }
        }
        Continue(())
    }

    fn folders(&mut self, folders: Vec<PathBuf>) -> Step {
        for folder in folders.into_iter().flat_map(places::with_inner) {
            let place = folder.display().to_string();
            if !self.searched.contains(&place) {
                self.searched.push(place);
                for file in files_in(OS, &absolute(&folder)) {
                    self.settle(admit(file, None))?;
                }
            }
        }
        Continue(())
    }

    fn opened_by_name(&mut self, handle: Handle, name: &str) -> Step {
        let path = handle.path().map_or(name.into(), |path| absolute(&path));
        self.settle(admit(path, Some(handle)))
    }

    /// After another version or a broken file, the search goes on.
    fn settle(&mut self, outcome: Result<Loaded, LoadError>) -> Step {
        match outcome {
            Err(
                error @ (LoadError::WrongVersion { .. }
                | LoadError::TooOld { .. }
                | LoadError::Unloadable { .. }),
            ) => {
                self.refusal.get_or_insert(error);
                Continue(())
            }
            _ => Break(outcome),
        }
    }
}

/// Checks one copy. If it will not do, none of it stays open.
fn admit(path: PathBuf, main: Option<Handle>) -> Result<Loaded, LoadError> {
    check_name(&path)?; // Another version has other parts.
    let parts = Parts(&path);
    let beside = parts.sublibraries_beside()?;
    parts.refuse_mix()?;
    let mut sublibraries = parts.open(beside)?;
    let main = main.map_or_else(|| open(&path), Ok)?;
    if sublibraries.is_empty() {
        // Even the version function aborts without them.
        sublibraries = parts.open(SUBLIBRARIES.iter().map(|stem| own_file(OS, stem).into()))?;
    }
    releases::check(Version::of(&main), &path)?;
    sublibraries.extend(parts.open_companions());
    Ok(Loaded::new(path, main, sublibraries))
}

/// What it links to is beside either a link or the file that it leads to.
fn open(path: &Path) -> Result<Handle, LoadError> {
    let opened = Handle::open(path).or_else(|_| Handle::open(&resolved(path)));
    let path = path.to_owned();
    opened.map_err(|reason| LoadError::Unloadable { path, reason })
}

fn check_name(path: &Path) -> Result<(), LoadError> {
    other_version(OS, path).map_or(Ok(()), |found| Err(wrong_version(path, found)))
}

/// So that the error can say what is installed instead.
fn other_version_on_system() -> Option<LoadError> {
    let last = MAJOR?.saturating_add(2).min(LAST_GUESS);
    (1..=last).rev().map(name_of_version).find_map(|name| {
        let handle = Handle::open(Path::new(&name)).ok()?;
        check_name(&handle.path().unwrap_or(name.into())).err()
    })
}

fn name_of_version(major: u32) -> String {
    file_name(OS, STEM, Some(&major.to_string()))
}
