//! `Cargo.toml` and `Cargo.lock`.

use toml::Value;

use super::{Entries, Standing, declared, items, table_at};

pub(super) fn manifest(text: &str) -> Option<Entries> {
    let manifest: Value = toml::from_str(text).ok()?;
    let own = manifest.get("package").and_then(|package| package.get("name")?.as_str());
    let mut entries = Vec::from_iter(own.map(|name| (name.to_owned(), Standing::Own)));
    let targets = table_at(&manifest, &["target"]).map(|(_, target)| target);
    for section in targets.chain([&manifest]).chain(manifest.get("workspace")) {
        for kind in ["dependencies", "dev-dependencies", "build-dependencies"] {
            for (key, dependency) in table_at(section, &[kind]) {
                // A renamed dependency goes by both names.
                let published = dependency.get("package").and_then(Value::as_str);
                let names = published.into_iter().chain([key.as_str()]);
                entries.extend(names.map(|name| (name.to_owned(), declared(dependency))));
            }
        }
    }
    Some(entries)
}

pub(super) fn lock(text: &str) -> Option<Entries> {
    let lock: Value = toml::from_str(text).ok()?;
    let entries = items(lock.get("package")).filter_map(|package| {
        let version = package.get("version")?.as_str()?.to_owned();
        let standing = match package.get("source").and_then(Value::as_str) {
            Some(source) if source.starts_with("git+") => Standing::Forked(version),
            Some(_) => Standing::Locked(version),
            None => Standing::Own,
        };
        Some((package.get("name")?.as_str()?.to_owned(), standing))
    });
    Some(entries.collect())
}
