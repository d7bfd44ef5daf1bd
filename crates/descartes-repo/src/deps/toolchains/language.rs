//! How each language lays out its standard library.

use std::path::{Component, Path};

use crate::disk::{self, children};
use crate::spelling::file_name;

/// The crates whose items `std` offers as its own.
const RUST_CRATES: [&str; 3] = ["std", "core", "alloc"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Python,
    Go,
    Node,
    TypeScript,
}

impl Language {
    pub(crate) const ALL: [Self; 5] =
        [Self::Rust, Self::Python, Self::Go, Self::Node, Self::TypeScript];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Rust => "Rust",
            Self::Python => "Python",
            Self::Go => "Go",
            Self::Node => "Node",
            Self::TypeScript => "TypeScript",
        }
    }

    /// What stands after `dep:std@`.
    pub(crate) fn key(self) -> String {
        self.title().to_ascii_lowercase()
    }

    pub(crate) fn is_manifest(self, path: &str) -> bool {
        let names: &[_] = match self {
            Self::Rust => &["Cargo.toml"],
            Self::Python => &["pyproject.toml", "setup.py", "Pipfile", "requirements.txt"],
            Self::Go => &["go.mod"],
            Self::Node => &["package.json"],
            Self::TypeScript => &["tsconfig.json"],
        };
        names.contains(&file_name(path))
    }

    pub(crate) fn is_source(self, path: &str) -> bool {
        let endings: &[_] = match self {
            Self::Rust => &[".rs"],
            Self::Python => &[".py"],
            Self::Go => &[".go"],
            Self::Node | Self::TypeScript => {
                &[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"]
            }
        };
        endings.iter().any(|ending| path.ends_with(ending))
    }

    /// Whether a path under the library's folder is part of it. Tests and others' packages are not.
    pub(crate) fn holds(self, path: &str, is_folder: bool) -> bool {
        let path = path.to_ascii_lowercase();
        let top = path.split('/').next().unwrap_or_default();
        let avoids = |names: &[&str]| !path.split('/').any(|part| names.contains(&part));
        let is_kind = |endings: &[&str]| is_folder || endings.iter().any(|end| path.ends_with(end));
        match self {
            Self::Rust => {
                (RUST_CRATES.contains(&top) || top == "proc_macro")
                    && avoids(&["tests", "tests.rs", "benches"])
                    && is_kind(&[".rs", ".md"])
            }
            Self::Python => {
                avoids(&["site-packages", "dist-packages", "sitecustomize.py", "__pycache__"])
                    && avoids(&["test", "tests", "idle_test"])
                    && is_kind(&[".py"])
            }
            Self::Go => {
                !matches!(top, "cmd" | "vendor")
                    && avoids(&["testdata"])
                    && !path.ends_with("_test.go")
                    && is_kind(&[".go", ".s"])
            }
            // `ts5.6` and the like repeat declarations for older compilers.
            Self::Node => !top.starts_with("ts") && is_kind(&[".d.ts"]),
            Self::TypeScript => {
                path == "lib" || (path.starts_with("lib/lib.") && is_kind(&[".d.ts"]))
            }
        }
    }

    /// The file or folder of the library at `root` that a reader means by `path`.
    pub(crate) fn find(self, root: &Path, path: &str) -> Option<String> {
        let is_file = self.is_source(path);
        let other_ways = match self {
            Self::Rust if is_file => {
                let within = RUST_CRATES.map(|name| format!("{name}/src/{path}"));
                [format!("std/{path}")].into_iter().chain(within).collect()
            }
            Self::TypeScript => vec![format!("lib/{path}")],
            _ => Vec::new(),
        };
        let plain = ["library/", "Lib/", "src/"].iter().filter_map(|top| path.strip_prefix(top));
        let ways = [path].into_iter().chain(plain).map(str::to_owned).chain(other_ways);
        ways.into_iter().find(|way| self.has(root, way))
    }

    /// The files and folders that make up the module `name`.
    pub(crate) fn module(self, root: &Path, name: &str) -> Vec<String> {
        let mut paths = match self {
            Self::Rust => {
                let stems = RUST_CRATES.map(|within| format!("{within}/src/{name}"));
                stems.into_iter().flat_map(|stem| [format!("{stem}.rs"), stem]).collect()
            }
            Self::Python if name == "os.path" => {
                ["posixpath.py", "ntpath.py", "genericpath.py"].map(str::to_owned).into()
            }
            // `_pydatetime.py` is the Python twin of a module that is written in C.
            Self::Python => vec![name.to_owned(), format!("{name}.py"), format!("_py{name}.py")],
            // A folder in a Go package is another package.
            Self::Go => files_in(root, name, ""),
            Self::Node => vec![name.to_owned(), format!("{name}.d.ts")],
            Self::TypeScript => files_in(root, "lib", &format!("lib.{name}")),
        };
        paths.retain(|path| self.has(root, path));
        paths
    }

    fn has(self, root: &Path, path: &str) -> bool {
        let is_plain =
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let is_there = || root.join(path).metadata().is_ok_and(|it| self.holds(path, it.is_dir()));
        !path.is_empty() && is_plain && is_there()
    }
}

fn files_in(root: &Path, folder: &str, start: &str) -> Vec<String> {
    let files = children(&root.join(folder)).into_iter().filter(|path| path.is_file());
    let names = files.filter_map(|path| disk::name(&path).map(str::to_owned));
    names.filter(|name| name.starts_with(start)).map(|name| format!("{folder}/{name}")).collect()
}
