//! One version of one package, on disk.

use std::path::{Path, PathBuf};

use descartes_core::evidence::{Document, Scope};

use super::manifests::{self, Ecosystem};
use super::toolchains::{Language, python};
use crate::ReadError;
use crate::disk::read_manifest;
use crate::files::{File, Kind, Listing, Refusal, Tree};

/// What the source of a file in a package starts with.
pub(crate) const PREFIX: &str = "dep:";

#[derive(Clone)]
pub(crate) struct Installed {
    pub(super) ecosystem: Ecosystem,
    pub(super) name: String,
    pub(super) version: String,
    /// Absolute, with links resolved.
    pub(super) root: PathBuf,
    /// The package's own files, sorted, where it shares its root with others as Python's do.
    pub(super) files: Option<Vec<String>>,
    pub(super) part: Part,
}

/// How much of a package its root holds, and what else.
#[derive(Clone)]
pub(super) enum Part {
    Whole,
    /// Go vendors only what is imported. The folders of `others` are modules of their own.
    Imported {
        others: Vec<String>,
    },
    /// A standard library: the files and folders at `paths`, or all of it if there are none.
    Standard {
        language: Language,
        paths: Vec<String>,
    },
}

impl Installed {
    pub(super) fn new(ecosystem: Ecosystem, name: &str, version: &str, root: PathBuf) -> Self {
        let (name, version) = (name.to_owned(), version.to_owned());
        Self { ecosystem, name, version, root, files: None, part: Part::Whole }
    }

    /// `PACKAGE@VERSION`.
    pub(crate) fn label(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    /// The name by which the package's file at `path` is cited.
    pub(crate) fn source(&self, path: &str) -> String {
        format!("{PREFIX}{}/{path}", self.label())
    }

    pub(crate) fn tree(&self) -> Tree<'_> {
        Tree { root: &self.root, plan_files: &[], kind: Kind::Package, without: None }
    }

    pub(crate) fn list(&self) -> Listing {
        self.list_some(&|_, _| true, usize::MAX)
    }

    /// As [`Tree::list_some`].
    pub(super) fn list_some(
        &self,
        keep: &(impl Fn(&str, bool) -> bool + Sync),
        enough: usize,
    ) -> Listing {
        let keep = |path: &str, is_folder| self.holds(path, is_folder) && keep(path, is_folder);
        let Some(files) = &self.files else { return self.tree().list_some(&keep, enough) };
        let mut files: Vec<_> = files.iter().filter(|file| keep(file, false)).cloned().collect();
        if files.len() > enough {
            files.sort_by_key(|file| file.matches('/').count());
            files.truncate(enough);
            files.sort_unstable();
        }
        self.tree().list_only(&files)
    }

    pub(crate) fn read(&self, path: &str) -> Result<Document, Refusal> {
        let file = self.tree().read(&self.full_path(path))?;
        if !self.owns(&file.source) {
            return Err(ReadError::NotFound.into());
        }
        Ok(Document::new(self.source(&file.source), file.text))
    }

    /// `path` from the root. The `api.py` of Python's `requests` is at `requests/api.py`.
    pub(crate) fn full_path(&self, path: &str) -> String {
        let first = path.split('/').next().unwrap_or_default();
        let modules = self.modules();
        let is_at_root =
            self.files.iter().flatten().any(|file| file.split('/').next() == Some(first));
        let is_namesake = |module: &&&str| self.ecosystem.same_name(module, &self.name);
        match modules.iter().find(is_namesake).or(modules.first()) {
            Some(module) if !is_at_root => format!("{module}/{path}"),
            _ => path.to_owned(),
        }
    }

    fn owns(&self, path: &str) -> bool {
        let is_listed =
            |files: &Vec<String>| files.binary_search_by(|own| (**own).cmp(path)).is_ok();
        self.files.as_ref().is_none_or(is_listed) && self.holds(path, false)
    }

    fn holds(&self, path: &str, is_folder: bool) -> bool {
        match &self.part {
            Part::Whole => true,
            Part::Standard { language, paths } => {
                let is_wanted = |it: &String| {
                    Path::new(path).starts_with(it)
                        || (is_folder && Path::new(it).starts_with(path))
                };
                (paths.is_empty() || paths.iter().any(is_wanted)) && language.holds(path, is_folder)
            }
            Part::Imported { others } => !others.iter().any(|it| Path::new(path).starts_with(it)),
        }
    }

    /// How many things in `scope`, which `glob` made, may define a name that no listed text has.
    pub(crate) fn unseen(&self, listing: &Listing, scope: &Scope, glob: &str) -> usize {
        let mut files = listing.files.iter().filter(|file| scope.contains(&file.path));
        let is_compiled =
            |file: &&File| matches!(file.path.rsplit('.').next(), Some("so" | "pyd" | "node"));
        match &self.part {
            // A package that is vendored at all is vendored whole.
            Part::Imported { .. } => {
                let folder = glob.strip_suffix("*.go").unwrap_or(glob);
                usize::from(!glob.ends_with(".go") || !glob.contains('/') || folder.contains('*'))
            }
            Part::Standard { language: Language::Python, .. } => {
                let is_open = |text: String| python::uses_compiled_code(&text);
                usize::from(files.any(|file| self.tree().text(file).is_ok_and(is_open)))
            }
            // Much of what the crate `std` offers is defined in `core`.
            Part::Standard { language: Language::Rust, .. } => {
                usize::from(scope.contains("std/src/lib.rs") && !scope.contains("core/src/lib.rs"))
            }
            Part::Standard { .. } => 0,
            Part::Whole => files.filter(is_compiled).count(),
        }
    }

    /// The names under which Python imports the package, such as `yaml` for PyYAML.
    pub(super) fn modules(&self) -> Vec<&str> {
        let files = self.files.iter().flatten();
        let mut modules: Vec<_> = files
            .filter_map(|file| file.strip_suffix(".py")?.split('/').next())
            .filter(|module| !module.starts_with('_'))
            .collect();
        modules.dedup();
        modules
    }

    /// The packages that this one needs in order to run.
    pub(super) fn requirements(&self) -> Vec<(Ecosystem, String)> {
        let names = manifests::requirements(self.ecosystem, &self.manifest()).unwrap_or_default();
        names.into_iter().map(|name| (self.ecosystem, name)).collect()
    }

    /// The text in which the package names what it depends on.
    pub(super) fn manifest(&self) -> String {
        let metadata = self.files.iter().flatten().find(|file| file.ends_with("-info/METADATA"));
        let file = match self.ecosystem {
            Ecosystem::Cargo => "Cargo.toml",
            Ecosystem::Npm => "package.json",
            Ecosystem::Python => metadata.map_or("", String::as_str),
            Ecosystem::Go => "go.mod",
            Ecosystem::Composer => "composer.json",
            Ecosystem::Bundler => {
                let gem = self.root.file_name().unwrap_or_default().to_string_lossy();
                &format!("../../specifications/{gem}.gemspec")
            }
        };
        read_manifest(&self.root.join(file)).unwrap_or_default()
    }
}
