//! The packages that Cargo, Go, Composer and Bundler copy into a `vendor` folder.

use std::path::{Path, PathBuf};

use super::installed::{Installed, Part};
use super::manifests::{Ecosystem, composer_packages};
use crate::disk::{self, children, inside, read_manifest};
use crate::stores::vendor::{GoModule, crate_at, go_modules};

/// The packages in the folder `vendor`, less any that a link puts outside `root`.
pub(super) fn installed(root: &Path, vendor: &Path) -> Vec<Installed> {
    let mut packages = Vec::new();
    let mut add = |ecosystem, name: &str, version: &str, folder: &Path, part| {
        let package =
            inside(root, folder).map(|root| Installed::new(ecosystem, name, version, root));
        packages.extend(package.map(|package| Installed { part, ..package }));
    };
    for folder in children(vendor) {
        if let Some((name, version)) = crate_at(&folder) {
            add(Ecosystem::Cargo, &name, &version, &folder, Part::Whole);
        }
    }
    let list = read_manifest(&vendor.join("modules.txt")).unwrap_or_default();
    let modules: Vec<_> = go_modules(&list).collect();
    for &GoModule { folder, name, version } in &modules {
        let below = modules.iter().filter_map(|other| other.folder.strip_prefix(folder));
        let others = below.filter_map(|rest| Some(rest.strip_prefix('/')?.to_owned())).collect();
        add(Ecosystem::Go, name, version, &vendor.join(folder), Part::Imported { others });
    }
    let list = read_manifest(&vendor.join("composer/installed.json"));
    for (name, version) in list.and_then(|list| composer_packages(&list)).unwrap_or_default() {
        add(Ecosystem::Composer, &name, &version, &vendor.join(&name), Part::Whole);
    }
    for folder in gems(vendor) {
        if let Some((name, version)) = gem_at(&folder) {
            add(Ecosystem::Bundler, name, version, &folder, Part::Whole);
        }
    }
    // A list that names `../src` must not make a package of the project's other files.
    packages.retain(|package| inside(vendor, &package.root).is_some());
    packages
}

/// Bundler installs to `vendor/bundle/ruby/3.3.0/gems`, where `bundle` is the user's choice.
fn gems(vendor: &Path) -> impl Iterator<Item = PathBuf> {
    let places = children(vendor).into_iter().chain([vendor.to_owned()]);
    let rubies = places.flat_map(|place| children(&place.join("ruby")));
    rubies.flat_map(|ruby| children(&ruby.join("gems")))
}

/// The name and version in `http-2-1.0.0` or `nokogiri-1.16.0-x86_64-linux`.
fn gem_at(folder: &Path) -> Option<(&str, &str)> {
    let name = disk::name(folder)?;
    let mut cuts = name.match_indices('-').filter_map(|(at, _)| {
        let version = name[at + 1..].split('-').next()?;
        version.starts_with(|c: char| c.is_ascii_digit()).then_some((&name[..at], version))
    });
    cuts.clone().find(|(_, version)| version.contains('.')).or_else(|| cuts.next_back())
}
