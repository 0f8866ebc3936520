// Written out by cudnngen. Do not edit.

//! What a shared library's file is called. `os` is spelled as in `std::env::consts::OS`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::library::{MAJOR, STEM};
use super::places::entries;

pub fn file_name(os: &str, stem: &str, major: Option<u32>) -> String {
    match (os, major) {
        ("windows", Some(major)) => format!("{stem}64_{major}.dll"),
        ("windows", None) => format!("{stem}.dll"),
        ("macos", Some(major)) => format!("lib{stem}.{major}.dylib"),
        ("macos", None) => format!("lib{stem}.dylib"),
        (_, Some(major)) => format!("lib{stem}.so.{major}"),
        (_, None) => format!("lib{stem}.so"),
    }
}

/// The library's files in a folder: the expected name first, then other versions, newest first.
pub fn files_in(os: &str, folder: &Path) -> Vec<PathBuf> {
    let expected = folder.join(file_name(os, STEM, MAJOR));
    let mut files = entries(folder);
    files.retain(|file| version_in_name(os, file).is_some() && file.is_file());
    files.sort_by_key(|file| (*file != expected, Reverse(version_in_name(os, file))));
    files
}

/// The version in the name of the file that a path leads to, if it is another major version.
pub fn other_version(os: &str, path: &Path) -> Option<String> {
    let resolved = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let version = [&resolved, path]
        .into_iter()
        .filter_map(|file| version_in_name(os, file))
        .find(|version| !version.is_empty())?;
    let numbers: Vec<_> = version.iter().map(u32::to_string).collect();
    (version[0] != MAJOR?).then(|| numbers.join("."))
}

/// `[9, 1]` for `libfoo.so.9.1`, `[]` for `libfoo.so`, and `None` for another library's file.
fn version_in_name(os: &str, path: &Path) -> Option<Vec<u32>> {
    let name = path.file_name()?.to_str()?;
    if name == file_name(os, STEM, None) {
        return Some(Vec::new());
    }
    let (before, after) = match os {
        "windows" => (format!("{STEM}64_"), ".dll"),
        "macos" => (format!("lib{STEM}."), ".dylib"),
        _ => (format!("lib{STEM}.so."), ""),
    };
    let numbers = name.strip_prefix(&before)?.strip_suffix(after)?;
    numbers.split('.').map(|each| each.parse().ok()).collect()
}
