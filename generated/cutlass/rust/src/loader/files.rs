// Written out by cudnngen. Do not edit.

//! What a shared library's file is called. `os` is spelled as in `std::env::consts::OS`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::library::{DLL_STEM, DLL_VERSION, SERVES_OLDER, SO_VERSION, STEM, VERSION};
use super::places::{entries, numbers_in};

/// For messages.
pub fn our_version() -> &'static str {
    let known = Some(VERSION).filter(|it| !it.is_empty());
    known.or(SO_VERSION).unwrap_or_default()
}

/// The version in the names of the library's files.
pub fn file_version(os: &str) -> Option<&'static str> {
    match os {
        "windows" => DLL_VERSION,
        _ => SO_VERSION,
    }
}

/// The name of the library's file, or of one of its parts.
pub fn own_file(os: &str, stem: &str) -> String {
    file_name(os, stem, file_version(os))
}

pub fn file_name(os: &str, stem: &str, version: Option<&str>) -> String {
    let dll = if stem == STEM { DLL_STEM } else { stem };
    match (os, version) {
        ("windows", Some(version)) => format!("{dll}64_{}.dll", version.replace('.', "_")),
        ("windows", None) => format!("{dll}.dll"),
        ("macos", Some(version)) => format!("lib{stem}.{version}.dylib"),
        ("macos", None) => format!("lib{stem}.dylib"),
        (_, Some(version)) => format!("lib{stem}.so.{version}"),
        (_, None) => format!("lib{stem}.so"),
    }
}

/// The library's files in a folder: the expected name first, then other versions, newest first.
pub fn files_in(os: &str, folder: &Path) -> Vec<PathBuf> {
    let expected = folder.join(own_file(os, STEM));
    let mut files = entries(folder);
    files.retain(|file| version_in_name(os, STEM, file).is_some() && file.is_file());
    files.sort_by_key(|file| (*file != expected, Reverse(version_in_name(os, STEM, file))));
    files
}

/// The version in the name of the file that a path leads to, if it is another major version.
pub fn other_version(os: &str, path: &Path) -> Option<String> {
    if SERVES_OLDER {
        return None; // libcuda.so.1 leads to libcuda.so.580.65.06.
    }
    let ours = numbers_in(file_version(os)?)?;
    let version = [&resolved(path), path]
        .into_iter()
        .filter_map(|file| version_in_name(os, STEM, file))
        .find(|version| !version.is_empty())?;
    let numbers: Vec<_> = version.iter().map(u32::to_string).collect();
    (version[0] != ours[0]).then(|| numbers.join("."))
}

/// `[9, 1]` for `libfoo.so.9.1`, `[]` for `libfoo.so`, and `None` for another library's file.
pub fn version_in_name(os: &str, stem: &str, path: &Path) -> Option<Vec<u32>> {
    let name = path.file_name()?.to_str()?;
    if name == file_name(os, stem, None) {
        return Some(Vec::new());
    }
    let pattern = file_name(os, stem, Some("*"));
    let (before, after) = pattern.split_once('*')?;
    let numbers = name.strip_prefix(before)?.strip_suffix(after)?;
    numbers_in(&numbers.replace('_', "."))
}

/// The file that a path leads to.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
