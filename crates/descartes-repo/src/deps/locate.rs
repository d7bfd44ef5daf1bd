//! Finds the locked version of a package on disk.

use std::cmp::Reverse;
use std::path::Path;

use semver::{Version, VersionReq};

use super::manifests::Format;
use super::{Dependencies, Ecosystem, Installed, Standing, Statement, Unavailable, site_packages};
use crate::disk::{children, inside};

impl Dependencies<'_> {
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
        let unlisted = [Ecosystem::Npm, Ecosystem::Python, Ecosystem::Composer, Ecosystem::Bundler]
            .into_iter()
            .filter(|_| refusal.is_none());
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
        let package = self.best_copy(ecosystem, name, asked)?;
        let is_lock = |said: &Statement| {
            said.ecosystem == ecosystem && matches!(said.standing, Standing::Locked(_))
        };
        let governs = |lock: &&String| {
            Format::of(lock).is_some_and(|it| it.ecosystem == ecosystem && it.is_lock())
                && self.root.join(lock).parent().is_some_and(|it| package.root.starts_with(it))
        };
        match self.packages.unread.iter().find(governs) {
            Some(lock) if !self.packages.named(name).any(is_lock) => {
                Err(Unavailable::Unchecked { name: package.name, lock: lock.clone() })
            }
            _ => Ok(package),
        }
    }

    /// The copy that agrees with every lock file that can be read.
    pub(super) fn best_copy(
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
            // `go.mod` locks all that it declares.
            (None, None) if ecosystem == Ecosystem::Go && !said.is_empty() => {
                Unavailable::Replaced(name)
            }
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
        let package = |root, version: &str| Installed::new(ecosystem, name, version, root);
        // It is what gets built, so it comes first. One that is locked for another part is no match.
        let vendored = || {
            let is_other = |copy: &Installed| {
                locked.iter().skip(1).any(|other| same_version(other, &copy.version))
                    && !same_version(locked[0], &copy.version)
            };
            let copies = self.vendored().iter().filter(move |copy| {
                copy.ecosystem == ecosystem
                    && ecosystem.same_name(&copy.name, name)
                    && !is_other(copy)
            });
            copies.cloned()
        };
        let cached = |cache: &Path, folder: String| inside(cache, &cache.join(folder));
        match (ecosystem, locked.first()) {
            (Ecosystem::Cargo, Some(version)) => {
                let home = self.user.cargo_home.iter();
                let registries = home.flat_map(|home| children(&home.join("registry/src")));
                let roots = registries.filter_map(|all| cached(&all, format!("{name}-{version}")));
                vendored().chain(roots.map(|root| package(root, version))).collect()
            }
            (Ecosystem::Go, Some(version)) => {
                let folder = escape_capitals(&format!("{name}@{version}"));
                let root = self.user.go_modules.as_ref().and_then(|cache| cached(cache, folder));
                vendored().chain(root.map(|root| package(root, version))).collect()
            }
            (Ecosystem::Cargo | Ecosystem::Go, None) => Vec::new(),
            (Ecosystem::Composer | Ecosystem::Bundler, _) => vendored().collect(),
            (Ecosystem::Npm, _) => {
                let copies = self.node_copies(name, is_exact).into_iter();
                copies.map(|(root, version)| package(root, &version)).collect()
            }
            (Ecosystem::Python, _) => {
                let is_wanted = |other: &str| ecosystem.same_name(name, other);
                let sites = self.sites.iter();
                sites.flat_map(|site| site_packages::installed(site, is_wanted)).collect()
            }
        }
    }
}

/// The locked versions that will do, best first. Empty if the package is not locked.
fn wanted_versions<'m>(
    name: &str,
    said: &[&'m Statement],
    asked: Option<&str>,
) -> Result<Vec<&'m str>, Unavailable> {
    let mut locked = Vec::new();
    let mut requirements = Vec::new();
    for said in said {
        match &said.standing {
            Standing::Locked(version) => locked.push((version.as_str(), &said.file)),
            Standing::Declared(wanted) => requirements.extend(VersionReq::parse(wanted)),
            // A nested example may lock a release of what the project itself holds or has forked.
            Standing::Own | Standing::Forked(_) if !locked.is_empty() => {}
            Standing::Own => return Err(Unavailable::Own(name.to_owned())),
            Standing::Forked(_) => return Err(Unavailable::Forked(name.to_owned())),
        }
    }
    // The outermost lock file decides; in it, the version that the project's own code gets.
    let outermost = locked.first().map(|&(_, file)| file);
    locked.sort_by_cached_key(|&(version, file)| {
        let version = Version::parse(version).ok();
        let fits = |version| requirements.iter().any(|wanted| wanted.matches(version));
        Reverse((Some(file) == outermost, version.as_ref().is_some_and(fits), version))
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
