//! Finds the locked version of a package on disk.

use std::fs;
use std::path::{Path, PathBuf};

use semver::{Version, VersionReq};

use super::packages::LARGEST_MANIFEST_BYTES;
use super::{Ecosystem, Installed, Mention, Packages, Standing, site_packages};
use crate::files::{Listing, Tree};
use crate::{UserPaths, read_text};

/// Why a package gives no evidence.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unavailable {
    #[error("no manifest or lock file of the project names the package `{0}`")]
    Unknown(String),
    #[error("`{0}` is one of the project's own packages; name its files by their paths")]
    Own(String),
    #[error("`{0}` is locked to a git repository, and only released packages are read")]
    Forked(String),
    #[error("the project locks `{name}` at {locked}, not at {asked}")]
    OtherVersion { name: String, locked: String, asked: String },
    #[error(
        "`{name}` is locked at {locked}, but {installed} is installed; \
         install the project's dependencies again"
    )]
    Stale { name: String, locked: String, installed: String },
    #[error("the source of `{0}` is not on disk; install the project's dependencies")]
    NotInstalled(String),
    #[error("it is not a file of a package that the project depends on")]
    Stray,
}

/// A project's packages, and the places where they may be installed.
pub(crate) struct Dependencies<'a> {
    pub(super) root: &'a Path,
    user: &'a UserPaths,
    pub(super) packages: Packages,
    /// The project's Python environments, shallowest first.
    pub(super) sites: Vec<PathBuf>,
}

impl<'a> Dependencies<'a> {
    pub(crate) fn of(tree: Tree<'a>, listing: &Listing, user: &'a UserPaths) -> Self {
        let packages = Packages::of(tree, listing);
        let mut this = Self { root: tree.root, user, packages, sites: Vec::new() };
        let folders = this.folders(this.packages.mentions.iter(), Ecosystem::Python);
        let sites = folders.iter().flat_map(|folder| site_packages::in_project(folder));
        this.sites = sites.filter_map(|site| inside(this.root, &site)).collect();
        this
    }

    /// The package `name`, in the version `asked` for or else in the one that the project uses.
    pub(crate) fn locate(&self, name: &str, asked: Option<&str>) -> Result<Installed, Unavailable> {
        let mut ecosystems: Vec<_> = self.packages.named(name).map(|said| said.ecosystem).collect();
        ecosystems.dedup();
        let mut refusal = None;
        for &ecosystem in &ecosystems {
            match self.locate_in(ecosystem, name, asked) {
                Ok(package) => return Ok(package),
                Err(why) => refusal = refusal.or(Some(why)),
            }
        }
        // With no lock file, what is installed inside the project is all that there is to go by.
        let unlisted =
            [Ecosystem::Npm, Ecosystem::Python].into_iter().filter(|_| refusal.is_none());
        let found = unlisted
            .map(|ecosystem| self.locate_in(ecosystem, name, asked))
            .find(|found| !matches!(found, Err(Unavailable::NotInstalled(_))));
        found.unwrap_or_else(|| Err(refusal.unwrap_or(Unavailable::Unknown(name.to_owned()))))
    }

    pub(super) fn locate_in(
        &self,
        ecosystem: Ecosystem,
        name: &str,
        asked: Option<&str>,
    ) -> Result<Installed, Unavailable> {
        if name.split(['/', '\\']).any(|part| part.is_empty() || part.starts_with('.')) {
            return Err(Unavailable::Unknown(name.to_owned()));
        }
        let said: Vec<_> =
            self.packages.named(name).filter(|said| said.ecosystem == ecosystem).collect();
        let locks = said.iter().find(|said| matches!(said.standing, Standing::Locked(_)));
        let name = locks.or(said.first()).map_or(name, |said| &said.name);
        let locked = wanted_versions(name, &said, asked)?;
        let on_disk = self.on_disk(ecosystem, name, &locked, asked.is_some());
        let other = on_disk.first().map(|package| package.version.clone());
        let wanted = if locked.is_empty() { Vec::from_iter(asked) } else { locked.clone() };
        let is_wanted = |package: &Installed| {
            wanted.is_empty() || wanted.iter().any(|wanted| same_version(wanted, &package.version))
        };
        let name = name.to_owned();
        on_disk.into_iter().find(is_wanted).ok_or_else(|| match (other, locked.first()) {
            (Some(installed), Some(locked)) => {
                Unavailable::Stale { name, locked: (*locked).to_owned(), installed }
            }
            (Some(locked), None) => {
                Unavailable::OtherVersion { name, locked, asked: wanted.concat() }
            }
            (None, Some(locked)) => Unavailable::NotInstalled(format!("{name}@{locked}")),
            (None, None) => Unavailable::NotInstalled(name),
        })
    }

    /// The copies of a package that may be the one wanted, likeliest first.
    fn on_disk(
        &self,
        ecosystem: Ecosystem,
        name: &str,
        locked: &[&str],
        is_exact: bool,
    ) -> Vec<Installed> {
        let package = |root, version: &str| Installed {
            ecosystem,
            name: name.to_owned(),
            version: version.to_owned(),
            root,
            files: None,
        };
        let cached = |cache: &Path, folder: String| inside(cache, &cache.join(folder));
        match (ecosystem, locked.first()) {
            (Ecosystem::Cargo, Some(version)) => {
                let home = self.user.cargo_home.iter();
                let registries = home.flat_map(|home| children(&home.join("registry/src")));
                let roots = registries.filter_map(|all| cached(&all, format!("{name}-{version}")));
                roots.map(|root| package(root, version)).collect()
            }
            (Ecosystem::Go, Some(version)) => {
                let folder = escape_capitals(&format!("{name}@{version}"));
                let root = self.user.go_modules.as_ref().and_then(|cache| cached(cache, folder));
                Vec::from_iter(root.map(|root| package(root, version)))
            }
            (Ecosystem::Cargo | Ecosystem::Go, None) => Vec::new(),
            (Ecosystem::Npm, _) => {
                let copies = self.node_copies(name, is_exact).into_iter();
                copies.map(|(root, version)| package(root, &version)).collect()
            }
            (Ecosystem::Python, _) => {
                let is_wanted = |other: &str| ecosystem.same_name(name, other);
                self.sites
                    .iter()
                    .flat_map(|site| site_packages::installed(site, is_wanted))
                    .collect()
            }
        }
    }

    /// Each folder and version of an npm package. The copies that other packages keep for
    /// themselves count only if the project has none of its own, or an exact version is wanted.
    fn node_copies(&self, name: &str, is_exact: bool) -> Vec<(PathBuf, String)> {
        let copy = |holder: &PathBuf| {
            let root = inside(self.root, &holder.join("node_modules").join(name))?;
            self.node_version(&root).map(|version| (root, version))
        };
        let folders = self.folders(self.packages.named(name), Ecosystem::Npm);
        let mut copies: Vec<_> = folders.iter().filter_map(copy).collect();
        if copies.is_empty() || is_exact {
            let stores = folders.iter().flat_map(|folder| {
                ["node_modules", "node_modules/.pnpm"].map(|store| folder.join(store))
            });
            copies.extend(
                stores.flat_map(|store| children(&store)).filter_map(|holder| copy(&holder)),
            );
        }
        copies
    }

    /// The version of the npm package in `folder`, if that is installed inside the project.
    pub(super) fn node_version(&self, folder: &Path) -> Option<String> {
        let folder = inside(self.root, folder)?;
        // A link to one of the project's own folders is a workspace member.
        folder.strip_prefix(self.root).ok()?.iter().find(|part| *part == "node_modules")?;
        let manifest = read_text(&folder.join("package.json"), LARGEST_MANIFEST_BYTES).ok()?;
        let manifest: serde_json::Value = serde_json::from_str(&manifest).ok()?;
        Some(manifest["version"].as_str()?.to_owned())
    }

    /// The folders of the files in which `said` stands, and then the root.
    fn folders<'m>(&self, said: impl Iterator<Item = &'m Mention>, of: Ecosystem) -> Vec<PathBuf> {
        let files = said.filter(|said| said.ecosystem == of).map(|said| &said.file);
        let mut folders = Vec::new();
        for folder in
            files.map(|file| file.rsplit_once('/').map_or("", |(folder, _)| folder)).chain([""])
        {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        folders.into_iter().map(|folder| self.root.join(folder)).collect()
    }
}

/// The locked versions that will do, best first. Empty if the package is not locked.
fn wanted_versions<'m>(
    name: &str,
    said: &[&'m Mention],
    asked: Option<&str>,
) -> Result<Vec<&'m str>, Unavailable> {
    let mut locked = Vec::new();
    let mut requirements = Vec::new();
    let mut refusal = None;
    for mention in said {
        match &mention.standing {
            Standing::Locked(version) => locked.push((version.as_str(), &mention.file)),
            Standing::Declared(wanted) => requirements.extend(VersionReq::parse(wanted)),
            Standing::Own => refusal = Some(Unavailable::Own(name.to_owned())),
            Standing::Forked(_) => refusal = Some(Unavailable::Forked(name.to_owned())),
        }
        // A nested example may lock a release of what the project itself holds or has forked.
        if let Some(refusal) = refusal.take().filter(|_| locked.is_empty()) {
            return Err(refusal);
        }
    }
    // The outermost lock file decides; in it, the version that the project's own code gets.
    let outermost = locked.first().map(|&(_, file)| file);
    locked.sort_by_cached_key(|&(version, file)| {
        let version = Version::parse(version).ok();
        let fits = |version| requirements.iter().any(|wanted| wanted.matches(version));
        std::cmp::Reverse((
            Some(file) == outermost,
            version.as_ref().is_some_and(fits),
            version.clone(),
        ))
    });
    let mut versions: Vec<_> = locked.into_iter().map(|(version, _)| version).collect();
    versions.dedup();
    let Some(asked) = asked.filter(|_| !versions.is_empty()) else { return Ok(versions) };
    let found = versions.iter().find(|version| same_version(version, asked));
    found.map(|version| vec![*version]).ok_or_else(|| Unavailable::OtherVersion {
        name: name.to_owned(),
        locked: versions.join(" and "),
        asked: asked.to_owned(),
    })
}

/// Whether two spellings name one version, as `v2.0` and `2.0.0+cpu` do.
fn same_version(a: &str, b: &str) -> bool {
    fn parts(version: &str) -> Vec<&str> {
        let release = version.trim_start_matches('v').split('+').next().unwrap_or_default();
        let mut parts: Vec<_> =
            release.split('.').map(|part| part.trim_start_matches('0')).collect();
        while parts.pop_if(|part| part.is_empty()).is_some() {}
        parts
    }
    parts(a) == parts(b)
}

/// Go's module cache writes `Burnt` as `!burnt`, for file systems that ignore case.
fn escape_capitals(name: &str) -> String {
    let escaped =
        name.chars().map(|c| [c.is_ascii_uppercase().then_some('!'), Some(c.to_ascii_lowercase())]);
    escaped.flatten().flatten().collect()
}

/// The folder at `path`, with links resolved, if it lies inside `outer`.
fn inside(outer: &Path, path: &Path) -> Option<PathBuf> {
    let (outer, path) = (fs::canonicalize(outer).ok()?, fs::canonicalize(path).ok()?);
    (path.starts_with(outer) && path.is_dir()).then_some(path)
}

/// What is in `folder`, sorted. Nothing, if it cannot be listed.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
    children.sort_unstable();
    children
}
