// Written out by cudnngen. Do not edit.

//! The folders that may hold the library, at run time and at link time.

use std::env;
use std::path::{Path, PathBuf};

use super::library::PREFIX;

/// The path in an environment variable. An empty one counts as unset.
pub fn variable(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty());
    value.map(PathBuf::from)
}

/// The folders in a variable such as `PATH`.
pub fn path_list(name: &str) -> Vec<PathBuf> {
    let list = env::var_os(name).unwrap_or_default();
    let folders = env::split_paths(&list);
    folders.filter(|it| !it.as_os_str().is_empty()).collect()
}

/// Links are kept: the library finds its neighbours from the path that it was opened by.
pub fn absolute(path: &Path) -> PathBuf {
    let whole = env::current_dir().unwrap_or_default().join(path);
    whole.components().collect()
}

/// What a folder holds, sorted; nothing if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = listing.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A folder that a user names, and those where an installation in it keeps libraries.
pub fn at_or_under(root: &Path) -> Vec<PathBuf> {
    [vec![root.to_owned()], under(root)].concat()
}

fn under(root: &Path) -> Vec<PathBuf> {
    ["lib", "lib64", "bin"].map(|name| root.join(name)).into()
}

/// `[9, 1]` for `9.1`.
pub fn numbers_in(version: &str) -> Option<Vec<u32>> {
    version.split('.').map(|each| each.parse().ok()).collect()
}

/// On Windows, NVIDIA sorts DLLs further: by CUDA's version, then by processor.
pub fn with_inner(folder: PathBuf) -> Vec<PathBuf> {
    let mut folders = vec![folder.clone()];
    if cfg!(windows) {
        let version = |path: &PathBuf| numbers_in(path.file_name()?.to_str()?);
        let processors = |outer: &Path| ["x64", "x86_64", "arm64"].map(|it| outer.join(it));
        let mut versions = entries(&folder);
        versions.retain(|it| version(it).is_some());
        versions.sort_by_key(version);
        folders.extend(processors(&folder));
        for outer in versions.into_iter().rev() {
            folders.push(outer.clone());
            folders.extend(processors(&outer));
        }
        folders.retain(|it| *it == folder || it.is_dir());
    }
    folders
}

pub fn before_system() -> Vec<PathBuf> {
    [wheels(), conda()].concat()
}

/// The system loader's path, for files that it would not try, then toolkits.
pub fn after_system() -> Vec<PathBuf> {
    let path = match cfg!(windows) {
        true => "PATH",
        false => "LD_LIBRARY_PATH",
    };
    [path_list(path), toolkits()].concat()
}

pub fn wheels() -> Vec<PathBuf> {
    let inner = if cfg!(windows) { "bin" } else { "lib" };
    let mut folders = Vec::new();
    for site in python_prefixes().iter().flat_map(|it| site_packages(it)) {
        let mut packages = entries(&site.join("nvidia"));
        if packages.is_empty() {
            packages.push(site.join("nvidia").join("*")); // So that an error can name it.
        }
        folders.extend(packages.iter().map(|package| package.join(inner)));
    }
    folders
}

fn python_prefixes() -> Vec<PathBuf> {
    let mut prefixes = Vec::from_iter(variable("VIRTUAL_ENV"));
    prefixes.extend(variable("CONDA_PREFIX"));
    for folder in path_list("PATH").iter().map(|it| absolute(it)) {
        if named_python(&folder).iter().any(|it| it.is_file()) {
            prefixes.extend(folder.parent().map(Path::to_owned));
            prefixes.push(folder); // Windows keeps Python in its prefix.
        }
    }
    let home = variable("HOME").or_else(|| variable("USERPROFILE"));
    prefixes.extend(home.map(|home| home.join(".local")));
    prefixes
}

fn site_packages(prefix: &Path) -> Vec<PathBuf> {
    // On Debian, what pip installs under `local` hides the system's packages.
    let libs = ["local/lib", "lib", "lib64"].map(|lib| absolute(&prefix.join(lib)));
    let mut parents = libs.map(|lib| named_python(&lib)).concat();
    parents.push(prefix.join("Lib"));
    let sites = parents
        .iter()
        .flat_map(|parent| [parent.join("site-packages"), parent.join("dist-packages")]);
    sites.filter(|site| site.is_dir()).collect()
}

fn named_python(folder: &Path) -> Vec<PathBuf> {
    let listing = folder.read_dir().into_iter().flatten().flatten();
    let named = listing.filter(|it| it.file_name().to_string_lossy().starts_with("python"));
    let mut paths = Vec::from_iter(named.map(|entry| entry.path()));
    paths.sort();
    paths
}

pub fn conda() -> Vec<PathBuf> {
    let folders = variable("CONDA_PREFIX")
        .map(|prefix| vec![prefix.join("lib"), prefix.join("Library").join("bin")]);
    folders.unwrap_or_default()
}

pub fn toolkits() -> Vec<PathBuf> {
    let variables = [&format!("{PREFIX}_PATH"), "CUDA_PATH", "CUDA_HOME"];
    let roots = variables.into_iter().filter_map(variable);
    let roots = roots.chain([PathBuf::from("/usr/local/cuda")]);
    roots.flat_map(|root| under(&root)).collect()
}
