//! `pyproject.toml`, requirements files, `Pipfile`, and the lock files of Python's tools.

use toml::Value;

use super::{Entries, Standing, declared, items, table_at};

pub(super) fn pyproject(text: &str) -> Option<Entries> {
    let file: Value = toml::from_str(text).ok()?;
    let mut entries = Entries::new();
    let headers = table_at(&file, &["project"]).chain(table_at(&file, &["tool", "poetry"]));
    let own = headers.filter(|(key, _)| *key == "name").filter_map(|(_, name)| name.as_str());
    entries.extend(own.map(|name| (name.to_owned(), Standing::Own)));

    let sections = [&["project"][..], &["build-system"], &["tool", "uv"]];
    let lists = sections.into_iter().flat_map(|path| table_at(&file, path));
    let lists = lists.filter(|(key, _)| key.ends_with("dependencies") || *key == "requires");
    let groups = table_at(&file, &["project", "optional-dependencies"])
        .chain(table_at(&file, &["dependency-groups"]))
        .chain(table_at(&file, &["tool", "pdm", "dev-dependencies"]));
    let lines = lists.chain(groups).flat_map(|(_, list)| items(Some(list)));
    for (name, wanted) in lines.filter_map(|line| requirement(line.as_str()?)) {
        entries.push((name.to_owned(), Standing::Declared(wanted.to_owned())));
    }

    let poetry = table_at(&file, &["tool", "poetry", "group"])
        .flat_map(|(_, group)| table_at(group, &["dependencies"]))
        .chain(table_at(&file, &["tool", "poetry", "dependencies"]))
        .chain(table_at(&file, &["tool", "poetry", "dev-dependencies"]))
        .filter(|(name, _)| *name != "python");
    entries.extend(poetry.map(|(name, wanted)| (name.clone(), declared(wanted))));
    Some(entries)
}

/// A line that pins with `==` both declares and locks.
pub(super) fn requirements(text: &str) -> Option<Entries> {
    let mut entries = Entries::new();
    for (name, wanted) in text.lines().filter_map(requirement) {
        entries.push((name.to_owned(), Standing::Declared(wanted.to_owned())));
        entries.extend(pinned(wanted).map(|standing| (name.to_owned(), standing)));
    }
    Some(entries)
}

pub(super) fn pipfile(text: &str) -> Option<Entries> {
    let file: Value = toml::from_str(text).ok()?;
    let packages = table_at(&file, &["packages"]).chain(table_at(&file, &["dev-packages"]));
    Some(packages.map(|(name, wanted)| (name.clone(), declared(wanted))).collect())
}

pub(super) fn pipfile_lock(text: &str) -> Option<Entries> {
    let lock: serde_json::Value = serde_json::from_str(text).ok()?;
    let packages = lock.as_object()?.values().filter_map(|group| group.as_object()).flatten();
    let entries = packages
        .filter_map(|(name, package)| Some((name.clone(), pinned(package["version"].as_str()?)?)));
    Some(entries.collect())
}

/// The lock files of uv, Poetry and PDM, and `pylock.toml`.
pub(super) fn lock(text: &str) -> Option<Entries> {
    let lock: Value = toml::from_str(text).ok()?;
    let packages = items(lock.get("package")).chain(items(lock.get("packages")));
    let entries = packages.filter_map(|package| {
        let mut source = table_at(package, &["source"]);
        let standing = if source.any(|(kind, _)| kind == "editable" || kind == "virtual") {
            Standing::Own
        } else {
            Standing::Locked(package.get("version")?.as_str()?.to_owned())
        };
        Some((package.get("name")?.as_str()?.to_owned(), standing))
    });
    Some(entries.collect())
}

/// The name and the versions in `name[extra] >=1, <2 ; marker  # comment`.
pub(super) fn requirement(line: &str) -> Option<(&str, &str)> {
    let line = line.split([';', '#', '\\']).next()?.split(" --").next()?.trim();
    let end = line.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let (name, rest) = line.split_at(end.unwrap_or(line.len()));
    let wanted =
        rest.split_once(']').map_or(rest, |(_, after)| after).trim_matches([' ', '(', ')']);
    let is_requirement = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (wanted.is_empty() || wanted.starts_with(['=', '<', '>', '~', '!', '@']));
    // The address of a direct reference is no version, and may hold a password.
    is_requirement.then_some((name, if wanted.starts_with('@') { "" } else { wanted }))
}

/// The one spelling of a name that Python's tools compare.
pub(crate) fn normal_name(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '.'], "-")
}

fn pinned(wanted: &str) -> Option<Standing> {
    let version = wanted.strip_prefix("==")?.trim_matches(['=', ' ']);
    (!version.contains(['*', ','])).then(|| Standing::Locked(version.to_owned()))
}
