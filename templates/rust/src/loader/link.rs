// Written out by cudnngen. Do not edit.

//! The build script's part of the `link` feature: finds the library and tells cargo.

use std::env;
use std::path::{Path, PathBuf};

use super::files::{file_name, file_version, files_in, other_version, our_version, resolved};
use super::library::{PREFIX, STEM, TITLE};
use super::places::{self, at_or_under, path_list};

/// An archive can be gigabytes, so it is not copied into the crate's own.
const STATIC: &str = "static:-bundle";

pub fn link() -> Result<(), String> {
    for name in [
        "DOCS_RS",
        "VIRTUAL_ENV",
        "CONDA_PREFIX",
        "CUDA_PATH",
        "CUDA_HOME",
    ] {
        println!("cargo:rerun-if-env-changed={name}");
    }
    for name in [
        "LIB_DIR",
        "LIBRARY",
        "INCLUDE_DIR",
        "PATH",
        "LIBS",
        "STATIC",
    ] {
        println!("cargo:rerun-if-env-changed={PREFIX}_{name}");
    }
    if env::var_os("DOCS_RS").is_some() {
        return Ok(());
    }
    let linker = Linker::new();
    if linker.statically {
        println!("cargo:rustc-cfg=linked_statically");
    }
    let names = setting("LIBS").map_or(STEM.into(), |names| names.display().to_string());
    let mut names = names.split([':', ';', ',']).filter(|it| !it.is_empty());
    names.try_for_each(|name| linker.link(name))
}

fn setting(name: &str) -> Option<PathBuf> {
    places::variable(&format!("{PREFIX}_{name}"))
}

struct Linker {
    os: String,
    statically: bool,
    /// A file or folder that the user has named, and that ends the search.
    chosen: Option<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Linker {
    fn new() -> Self {
        let os = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
        let chosen = setting("LIB_DIR").or_else(|| setting("LIBRARY"));
        let mut folders = match &chosen {
            Some(file) if file.is_file() => Vec::from_iter(file.parent().map(Path::to_owned)),
            Some(folder) => at_or_under(folder),
            None => usual_folders(),
        };
        if os == "windows" {
            folders = folders
                .into_iter()
                .flat_map(|it| [it.join("x64"), it])
                .collect();
        }
        Self {
            os,
            statically: setting("STATIC").is_some_and(|value| value != Path::new("0")),
            chosen,
            folders,
        }
    }

    fn link(&self, name: &str) -> Result<(), String> {
        let files = self.files(name);
        let other_version = |file| other_version(&self.os, file);
        if let Some(file) = files.iter().find(|file| other_version(file).is_none()) {
            let linked = self.link_file(file);
            if name == STEM && file_version(&self.os).is_none() && self.os != "windows" {
                // It may have a version in its name, which `load` has no other way to know.
                println!("cargo:rustc-env=CUDNNGEN_LINKED_FILE={linked}");
            }
            return Ok(());
        }
        if let Some(file) = files.first() {
            let (found, file) = (other_version(file).unwrap_or_default(), file.display());
            return Err(format!(
                "{file} is {TITLE} {found}, but these bindings are for {TITLE} {}",
                our_version()
            ));
        }
        if name == STEM {
            let searched = Vec::from_iter(self.folders.iter().map(|it| it.display().to_string()));
            let message = format!("{TITLE} was not found in {}", searched.join(", "));
            if self.chosen.is_some() {
                return Err(message);
            }
            // The linker may still find it, and `cargo check` needs no library at all.
            println!("cargo:warning={message}. If linking fails, set {PREFIX}_LIB_DIR.");
        }
        let statically = self.statically && name == STEM;
        let kind = if statically { STATIC } else { "dylib" };
        println!("cargo:rustc-link-lib={kind}={name}");
        Ok(())
    }

    /// The files that could be linked for a name, best first.
    fn files(&self, name: &str) -> Vec<PathBuf> {
        let names = match (self.os.as_str(), self.statically) {
            ("windows", _) => vec![format!("{name}.lib")],
            (_, true) => vec![format!("lib{name}.a"), format!("lib{name}_static.a")],
            (os, false) if name != STEM => {
                let versions = [file_version(os), None];
                versions.map(|it| file_name(os, name, it)).into()
            }
            (os, false) => {
                return match &self.chosen {
                    Some(file) if file.is_file() => vec![file.clone()],
                    _ => Vec::from_iter(self.folders.iter().flat_map(|it| files_in(os, it))),
                }
            }
        };
        let folders = self.folders.iter();
        let paths = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
        paths.filter(|path| path.is_file()).collect()
    }

    /// Links a file by its full name, and returns that. A wheel has no `libfoo.so`.
    fn link_file(&self, file: &Path) -> String {
        // The folder is kept, since the library finds its neighbours from there.
        let real = resolved(file);
        let beside = file.with_file_name(real.file_name().unwrap_or_default());
        let file = match resolved(&beside) == real {
            true => env::current_dir().unwrap_or_default().join(beside),
            false => real,
        };
        let folder = reachable_at_run_time(file.parent().unwrap_or(&file));
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let kind = match self.statically {
            true => format!("{STATIC},+verbatim"),
            false => "dylib:+verbatim".to_owned(),
        };
        println!("cargo:rerun-if-changed={}", file.display());
        println!("cargo:rustc-link-search=native={}", folder.display());
        println!("cargo:rustc-link-lib={kind}={name}");
        name.into_owned()
    }
}

fn usual_folders() -> Vec<PathBuf> {
    let beside_headers = setting("INCLUDE_DIR").map(|folder| at_or_under(&folder.join("..")));
    let mut folders = beside_headers.unwrap_or_default();
    // A cross build searches only where it is told. Other places hold this machine's files.
    if env::var_os("HOST") != env::var_os("TARGET") {
        folders.extend(setting("PATH").iter().flat_map(|root| at_or_under(root)));
        return folders;
    }
    let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let system = [&multiarch, "/usr/lib64", "/usr/lib", "/usr/local/lib"];
    folders.extend(setting("PATH").iter().flat_map(|root| at_or_under(root)));
    folders.extend(places::wheels());
    folders.extend(places::conda());
    folders.extend(path_list("LIBRARY_PATH"));
    folders.extend(places::toolkits());
    folders.extend(system.map(PathBuf::from));
    folders
}

/// `cargo run` and `cargo test` put a link folder on the loader's path only if it is inside the
/// target folder, so this makes a symbolic link there.
fn reachable_at_run_time(folder: &Path) -> PathBuf {
    #[cfg(unix)]
    if let Some(out) = places::variable("OUT_DIR") {
        use std::hash::{DefaultHasher, Hash, Hasher};

        let mut hasher = DefaultHasher::new();
        folder.hash(&mut hasher);
        let link = out.join(format!("{:x}", hasher.finish()));
        if link.exists() || std::os::unix::fs::symlink(folder, &link).is_ok() {
            return link;
        }
    }
    folder.to_owned()
}
