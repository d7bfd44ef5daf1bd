//! The two ways to name a place in a package: `dep:PACKAGE@VERSION/PATH`, and its real path.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::{Dependencies, Ecosystem, Installed, PREFIX, Unavailable, site_packages, standard};
use crate::stores::vendor;

/// Whether `source` names a package, or runs through a folder in which packages are installed.
pub(crate) fn is_address(source: &str) -> bool {
    let path = source.trim().replace('\\', "/");
    let is_go_version = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    path.starts_with(PREFIX)
        || standard::is_real_path(&path)
        || path.split('/').any(|part| part == "vendor")
        || ["node_modules/", "site-packages/", "registry/src/"]
            .iter()
            .any(|mark| path.contains(mark))
        || path.split("@v").skip(1).any(is_go_version)
}

impl Dependencies<'_> {
    /// The package that `source` lies in, and the path or glob within it, which may be empty.
    pub(crate) fn resolve(&self, source: &str) -> Result<(Installed, String), Unavailable> {
        let source = source.trim().replace('\\', "/");
        match source.strip_prefix(PREFIX) {
            Some(address) => {
                let address = address.trim_start();
                self.in_standard(address).unwrap_or_else(|| self.by_name(address))
            }
            None if standard::is_real_path(&source) => {
                self.standard_at(&source).map_or_else(|| self.by_real_path(&source), Ok)
            }
            None => self.by_real_path(&source),
        }
    }

    fn by_name(&self, address: &str) -> Result<(Installed, String), Unavailable> {
        // The names of Go modules and of scoped npm packages have slashes of their own.
        let ends = address.match_indices('/').map(|(at, _)| at).chain([address.len()]);
        let cuts: Vec<_> = ends
            .skip(usize::from(address.starts_with('@')))
            .map(|end| (split_version(&address[..end]), address[end..].trim_start_matches('/')))
            .collect();
        let known = cuts.iter().rfind(|((name, _), _)| self.packages.named(name).next().is_some());
        let is_vendored = |name| self.vendored().iter().any(|package| package.name == name);
        let known = known.or_else(|| cuts.iter().rfind(|((name, _), _)| is_vendored(*name)));
        let unknown = || Unavailable::Unknown(address.to_owned());
        let ((name, version), path) = known.or(cuts.first()).ok_or_else(unknown)?;
        match self.locate(name, *version) {
            Err(why @ Unavailable::Unknown(_)) => {
                let owner = self.owner_of_module(name).ok_or(why)?;
                let package = self.locate_in(Ecosystem::Python, &owner, *version)?;
                let is_from_root = path.is_empty() || path.split(['/', '.']).next() == Some(name);
                let path = if is_from_root { (*path).to_owned() } else { format!("{name}/{path}") };
                Ok((package, path))
            }
            found => Ok((found?, (*path).to_owned())),
        }
    }

    /// The package that Python imports as `module`, such as PyYAML for `yaml`. A namespace that
    /// several packages share has no owner, since a count over one of them would miss the others.
    fn owner_of_module(&self, module: &str) -> Option<String> {
        let packages = self.sites.iter().flat_map(|site| site_packages::installed(site, |_| true));
        let owners = packages.filter(|package| package.modules().contains(&module));
        let mut owners: BTreeSet<_> = owners.map(|package| package.name).collect();
        owners.pop_first().filter(|_| owners.is_empty())
    }

    /// The innermost vendored package that holds `path`, and the path within it.
    fn vendored_at(&self, path: &str) -> Option<(&Installed, String)> {
        vendor::split(path)?;
        let path = self.root.join(path);
        let holders = self.vendored().iter().filter_map(|package| {
            Some((package, path.strip_prefix(&package.root).ok()?.to_str()?.replace('\\', "/")))
        });
        holders.min_by_key(|(_, within)| within.len())
    }

    /// The path only says which package to look up. The text is read from where that is found.
    fn by_real_path(&self, path: &str) -> Result<(Installed, String), Unavailable> {
        if let Some((copy, within)) = self.vendored_at(path) {
            Ok((self.locate_in(copy.ecosystem, &copy.name, Some(&copy.version))?, within))
        } else if let Some((_, address)) = path.rsplit_once("node_modules/") {
            let name_parts = 1 + usize::from(address.starts_with('@'));
            let end =
                address.match_indices('/').nth(name_parts - 1).map_or(address.len(), |(at, _)| at);
            let (name, within) = address.split_at(end);
            let folder = self.root.join(&path[..path.len() - within.len()]);
            let version =
                self.node_version(&folder).ok_or(Unavailable::NotInstalled(name.to_owned()))?;
            let package = self.locate_in(Ecosystem::Npm, name, Some(&version))?;
            Ok((package, within.trim_start_matches('/').to_owned()))
        } else if let Some((site, within)) = path.rsplit_once("site-packages/") {
            let site = fs::canonicalize(self.root.join(site).join("site-packages")).ok();
            let site = site.filter(|site| self.sites.contains(site)).ok_or(Unavailable::Stray)?;
            let mut packages = site_packages::installed(&site, |_| true).into_iter();
            let owner = packages.find(|package| {
                package.files.iter().flatten().any(|file| Path::new(file).starts_with(within))
            });
            let owner = owner.ok_or(Unavailable::Stray)?;
            let package = self.locate_in(Ecosystem::Python, &owner.name, Some(&owner.version))?;
            Ok((package, within.to_owned()))
        } else if let Some((_, cached)) = path.split_once("registry/src/") {
            let mut parts = cached.splitn(3, '/').skip(1);
            let folder = parts.next().unwrap_or_default();
            let mut cuts =
                folder.match_indices('-').map(|(at, _)| (&folder[..at], &folder[at + 1..]));
            let (name, version) = cuts
                .find(|(_, version)| semver::Version::parse(version).is_ok())
                .ok_or(Unavailable::Stray)?;
            Ok((self.locate(name, Some(version))?, parts.next().unwrap_or_default().to_owned()))
        } else {
            let plain = path.replace('!', "");
            let starts = plain.match_indices('/').map(|(at, _)| &plain[at + 1..]);
            let is_module = |address: &&str| {
                address
                    .split_once('@')
                    .is_some_and(|(name, _)| self.packages.named(name).next().is_some())
            };
            self.by_name(
                [&*plain].into_iter().chain(starts).find(is_module).ok_or(Unavailable::Stray)?,
            )
        }
    }
}

fn split_version(package: &str) -> (&str, Option<&str>) {
    match package.rsplit_once('@') {
        Some((name, version)) if !name.is_empty() && !version.contains('/') => {
            (name, Some(version))
        }
        _ => (package, None),
    }
}
