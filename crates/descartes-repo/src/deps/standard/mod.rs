//! The standard libraries that a project uses, as the package `std`.

mod address;
mod named;

use std::path::{Path, PathBuf};

pub(super) use self::address::is_real_path;
use super::installed::Part;
use super::toolchains::{Language, NoLibrary, Spoken, go, python, rust};
use super::{Dependencies, Ecosystem, Installed, Unavailable};

const NAME: &str = "std";

impl Dependencies<'_> {
    /// The whole library, in the version that the project gets.
    pub(super) fn library(&self, spoken: &Spoken) -> Result<Installed, Unavailable> {
        let language = spoken.language;
        let home = self.root.join(spoken.home.as_deref().unwrap_or(Path::new("")));
        let folders: Vec<_> = home.ancestors().take_while(|it| it.starts_with(self.root)).collect();
        let standard = |ecosystem, (root, version): (PathBuf, String)| {
            Installed::new(ecosystem, NAME, &format!("{}-{version}", language.key()), root)
        };
        let library = match language {
            Language::Rust => standard(Ecosystem::Cargo, rust::library(&folders, self.user)?),
            Language::Go => standard(Ecosystem::Go, go::library(&folders, self.user)?),
            Language::Python => {
                let environment = self.environments.first().map(PathBuf::as_path);
                standard(Ecosystem::Python, python::library(environment, &folders, self.user)?)
            }
            // These have no source on disk, but their declarations are packages.
            Language::Node => self.declarations("@types/node", language)?,
            Language::TypeScript => self.declarations("typescript", language)?,
        };
        Ok(library.narrowed(language, Vec::new()))
    }

    fn declarations(&self, package: &str, language: Language) -> Result<Installed, Unavailable> {
        self.locate_in(Ecosystem::Npm, package, None).map_err(|why| match why {
            Unavailable::NotInstalled(package) => {
                NoLibrary::absent(language.title(), &format!("install `{package}`")).into()
            }
            why => why,
        })
    }
}

impl Installed {
    /// Just the files and folders at `paths`. With none, all of the library.
    fn narrowed(self, language: Language, paths: Vec<String>) -> Self {
        Self { part: Part::Standard { language, paths }, ..self }
    }
}
