// Written out by cudnngen. Do not edit.

//! Tries each place in turn, and checks what it finds before any function is called.

use std::env::consts::OS;
use std::ffi::c_void;
use std::mem;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use super::files::{file_name, files_in, other_version};
use super::library::{FUNCTIONS, MAJOR, PREFIX, STEM, SUBLIBRARIES, VERSION_FUNCTION};
use super::system::Handle;
use super::{places, LoadError};

/// A library that has passed every check.
pub struct Loaded {
    pub path: PathBuf,
    main: Handle,
    tracer: Option<Handle>,
    _sublibraries: Vec<Handle>,
}

impl Loaded {
    /// `LD_PRELOAD` has no effect on a look-up by handle, so a tracer has to be asked.
    pub fn find(&self, symbol: &str) -> Option<*mut c_void> {
        let real = self.main.find(symbol)?;
        let traced = self.tracer.as_ref().and_then(|tracer| tracer.find(symbol));
        Some(traced.unwrap_or(real))
    }
}

pub fn search() -> Result<Loaded, LoadError> {
    let linked = option_env!("CUDNNGEN_LINKED_FILE").map(str::to_owned);
    let mut search = Search {
        file: linked.unwrap_or_else(|| file_name(OS, STEM, MAJOR)),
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
        if let Some(handle) = Handle::in_process(&self.file) {
            self.opened_by_name(handle)?;
        }
        let variable = format!("{PREFIX}_LIBRARY");
        if let Some(chosen) = places::variable(&variable) {
            self.searched
                .push(format!("{variable}={}", chosen.display()));
            if chosen.is_file() {
                return self.file(&chosen);
            }
            return self.folders(places::at_or_under(&chosen));
        }
        // A C++ shim is built with the crate, and is shipped beside the program.
        if let Some(built) = option_env!("CUDNNGEN_BUILT_FILE") {
            let files = [Ok(PathBuf::from(built)), std::env::current_exe()];
            let folders = files.iter().flatten().filter_map(|it| it.parent());
            self.folders(folders.map(Path::to_owned).collect())?;
        }
        self.folders(places::wheels())?;
        self.folders(places::conda())?;
        match Handle::open(Path::new(&self.file)) {
            Ok(handle) => self.opened_by_name(handle)?,
            Err(reason) => self
                .searched
                .push(format!("the system's loader ({reason})")),
        }
        self.folders(places::toolkits())?;
        self.refusal = self.refusal.take().or_else(other_version_on_system);
        Continue(())
    }

    fn folders(&mut self, folders: Vec<PathBuf>) -> Step {
        for folder in folders {
            let place = folder.display().to_string();
            if !self.searched.contains(&place) {
                self.searched.push(place);
                for file in files_in(OS, &folder) {
                    self.file(&file)?;
                }
            }
        }
        Continue(())
    }

    fn file(&mut self, path: &Path) -> Step {
        let opened = check_name(path).and_then(|()| {
            Handle::open(&resolved(path)).map_err(|reason| LoadError::Unloadable {
                path: path.to_owned(),
                reason,
            })
        });
        self.settle(opened.and_then(|handle| complete(handle, path)))
    }

    fn opened_by_name(&mut self, handle: Handle) -> Step {
        let path = path_of(&handle, &self.file);
        self.settle(check_name(&path).and_then(|()| complete(handle, &path)))
    }

    /// After another version or a broken file, the search goes on.
    fn settle(&mut self, outcome: Result<Loaded, LoadError>) -> Step {
        match outcome {
            Ok(_) | Err(LoadError::MissingSublibrary { .. }) => Break(outcome),
            Err(error) => {
                self.refusal.get_or_insert(error);
                Continue(())
            }
        }
    }
}

/// This check comes first, because another major version has other sub-libraries.
fn check_name(path: &Path) -> Result<(), LoadError> {
    other_version(OS, path).map_or(Ok(()), |found| Err(wrong_version(path, found)))
}

/// Even the version function aborts the process if a sub-library is missing.
fn complete(main: Handle, path: &Path) -> Result<Loaded, LoadError> {
    let sublibraries = SUBLIBRARIES.iter().map(|stem| open_sublibrary(stem, path));
    let sublibraries = sublibraries.collect::<Result<_, _>>()?;
    check_reported_version(&main, path)?;
    Ok(Loaded {
        path: resolved(path),
        main,
        tracer: Handle::in_process(&file_name(OS, &format!("{STEM}_trace"), None)),
        _sublibraries: sublibraries,
    })
}

fn open_sublibrary(stem: &str, main: &Path) -> Result<Handle, LoadError> {
    let file = file_name(OS, stem, MAJOR);
    let beside = [resolved(main), main.to_owned()].map(|main| main.with_file_name(&file));
    let found = beside.iter().find(|path| path.is_file());
    let wanted = found.map_or_else(|| PathBuf::from(&file), |path| resolved(path));
    Handle::open(&wanted).map_err(|reason| LoadError::MissingSublibrary {
        path: main.to_owned(),
        file,
        reason,
    })
}

fn check_reported_version(main: &Handle, path: &Path) -> Result<(), LoadError> {
    let Some(address) = VERSION_FUNCTION.and_then(|name| main.find(name)) else {
        return Ok(());
    };
    // SAFETY: the version function is a `size_t f(void)`.
    let number = unsafe { mem::transmute::<*mut c_void, extern "C" fn() -> usize>(address)() };
    let unit = if number < 10_000 { 1_000 } else { 10_000 };
    let (major, minor, patch) = (number / unit, number % unit / 100, number % 100);
    if u32::try_from(major).ok() == MAJOR {
        return Ok(());
    }
    Err(wrong_version(path, format!("{major}.{minor}.{patch}")))
}

/// The system's loader cannot be listed, so it is asked for the neighbouring versions.
fn other_version_on_system() -> Option<LoadError> {
    let major = MAJOR?;
    let neighbours = major.saturating_sub(2)..=major.saturating_add(2);
    neighbours.rev().find_map(|other| {
        let file = file_name(OS, STEM, Some(other));
        let handle = Handle::open(Path::new(&file)).ok()?;
        check_name(&path_of(&handle, &file)).err()
    })
}

fn wrong_version(path: &Path, found: String) -> LoadError {
    let path = path.to_owned();
    LoadError::WrongVersion { path, found }
}

fn path_of(handle: &Handle, file: &str) -> PathBuf {
    let address = FUNCTIONS.iter().find_map(|(_, symbol)| handle.find(symbol));
    let path = address.and_then(super::system::file_holding);
    path.unwrap_or_else(|| PathBuf::from(file))
}

/// An absolute path in the folder of its dependencies, so that the system does not search.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
