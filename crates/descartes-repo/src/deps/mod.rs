//! The packages that a project depends on, and their installed source as evidence.
//!
//! A package is reached only by its name, and only in the version that the project locks. Neither
//! the project's code nor its package manager is ever run.

mod address;
mod definitions;
mod installed;
mod locate;
mod manifests;
mod named;
mod node_modules;
mod packages;
mod site_packages;
mod standard;
mod toolchains;
mod unavailable;
mod uncitable;
mod vendored;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use self::address::is_address;
pub(crate) use self::installed::{Installed, PREFIX};
pub(crate) use self::manifests::{Ecosystem, Standing, is_manifest, normal_name};
pub(crate) use self::named::code_words;
pub(crate) use self::packages::{Packages, Statement};
use self::toolchains::Spoken;
use self::unavailable::Unavailable;
pub use self::uncitable::Uncitable;
use crate::UserPaths;
use crate::disk::inside;
use crate::files::{Listing, Skip, Tree};
use crate::spelling::parent;
use crate::stores::{self, is_environment};

/// A project's packages, and the places where they may be installed.
pub(crate) struct Dependencies<'a> {
    root: &'a Path,
    user: &'a UserPaths,
    packages: Packages,
    /// The folders of installed packages that git does not ignore, shallowest first.
    stores: Vec<PathBuf>,
    /// The project's Python environments, shallowest first.
    environments: Vec<PathBuf>,
    /// Their `site-packages`.
    sites: Vec<PathBuf>,
    spoken: Vec<Spoken>,
    vendored: OnceLock<Vec<Installed>>,
}

impl<'a> Dependencies<'a> {
    pub(crate) fn of(tree: Tree<'a>, listing: &Listing, user: &'a UserPaths) -> Self {
        let stores = listing.skipped.iter().filter(|skipped| skipped.why == Skip::Installed);
        let mut stores: Vec<_> = stores.map(|store| tree.root.join(&store.path)).collect();
        stores.sort_by_key(|store| store.iter().count());
        let mut this = Self {
            root: tree.root,
            user,
            packages: Packages::of(tree, listing),
            stores,
            environments: Vec::new(),
            sites: Vec::new(),
            spoken: toolchains::spoken_in(listing),
            vendored: OnceLock::new(),
        };
        let folders = this.folders(this.packages.statements.iter(), Ecosystem::Python);
        let beside = folders.iter().flat_map(|folder| site_packages::environments(folder));
        let elsewhere = this.stores.iter().flat_map(|store| store.ancestors().take(4));
        let elsewhere = elsewhere.filter(|folder| is_environment(folder)).map(Path::to_owned);
        this.environments = each_inside(this.root, beside.chain(elsewhere));
        let sites = this.environments.iter().flat_map(|folder| site_packages::of(folder));
        this.sites = each_inside(this.root, sites);
        this
    }

    /// The packages in each `vendor` folder that is beside a manifest, or that git does not ignore.
    fn vendored(&self) -> &[Installed] {
        self.vendored.get_or_init(|| {
            let files = self.packages.statements.chunk_by(|a, b| a.file == b.file);
            let beside = files.map(|said| self.root.join(&said[0].file).with_file_name("vendor"));
            let is_vendor = |folder: &&Path| folder.ends_with("vendor");
            let above = self.stores.iter().filter_map(|store| store.ancestors().find(is_vendor));
            let all = [self.root.join("vendor")].into_iter().chain(beside);
            let vendors = each_inside(self.root, all.chain(above.map(Path::to_owned)));
            vendors.iter().flat_map(|vendor| vendored::installed(self.root, vendor)).collect()
        })
    }

    /// The packages that the project declares. Where it declares none, those that it has installed.
    fn direct(&self) -> Vec<(Ecosystem, String)> {
        let said = self.packages.statements.iter();
        let declared = said.filter(|said| matches!(said.standing, Standing::Declared(_)));
        let mut direct: Vec<_> = declared
            .map(|said| match said.ecosystem {
                Ecosystem::Python => (said.ecosystem, normal_name(&said.name)),
                _ => (said.ecosystem, said.name.clone()),
            })
            .collect();
        let python = || self.sites.iter().flat_map(|site| site_packages::names(site)).collect();
        let node = || stores::node_modules::names(&self.root.join("node_modules"));
        let installed: [(_, &dyn Fn() -> Vec<String>); 2] =
            [(Ecosystem::Python, &python), (Ecosystem::Npm, &node)];
        for (ecosystem, names) in installed {
            if !direct.iter().any(|(declared, _)| *declared == ecosystem) {
                direct.extend(names().into_iter().map(|name| (ecosystem, name)));
            }
        }
        direct
    }

    /// The folders of the files in which `said` stands, and then the root.
    fn folders<'m>(
        &self,
        said: impl Iterator<Item = &'m Statement>,
        of: Ecosystem,
    ) -> Vec<PathBuf> {
        let files = said.filter(|said| said.ecosystem == of).map(|said| &said.file);
        let mut seen = BTreeSet::new();
        let folders = files.map(|file| parent(file)).chain([""]);
        folders.filter(|it| seen.insert(*it)).map(|folder| self.root.join(folder)).collect()
    }
}

/// Those of `folders` that lie inside `outer`, each once, with links resolved.
fn each_inside(outer: &Path, folders: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    let found = folders.filter_map(|folder| inside(outer, &folder));
    found.filter(|folder| seen.insert(folder.clone())).collect()
}
