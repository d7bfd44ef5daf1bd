//! Tells what Cargo, Go, Composer and Bundler copied into a `vendor` folder.

use std::path::Path;

use crate::disk::read_manifest;

/// The innermost `vendor` folder above `path`, and the way down from it.
pub(crate) fn split(path: &str) -> Option<(&str, &str)> {
    let mut starts = path.rmatch_indices("vendor/").map(|(at, _)| at);
    let at = starts.find(|&at| at == 0 || path[..at].ends_with('/'))?;
    let (vendor, rest) = path.split_at(at + "vendor/".len());
    Some((vendor.trim_end_matches('/'), rest))
}

/// Whether a package manager put the folder at `path` in a `vendor` folder.
pub(super) fn is_vendored(root: &Path, path: &str) -> bool {
    let Some((vendor, rest)) = split(path) else { return false };
    let vendor = root.join(vendor);
    let parts: Vec<_> = rest.split('/').collect();
    let composer = vendor.join("composer/installed.json");
    let is_known = match parts[..] {
        ["composer" | "bin"] if composer.is_file() => true,
        [name] => is_locked_crate(root, &vendor.join(name)),
        [_, _] => read_manifest(&composer).is_some_and(|all| all.contains(&format!("\"{rest}\""))),
        // `bundler` holds the gems that come from git.
        ["ruby", _, part] | [_, "ruby", _, part] => {
            part != "bundler" && vendor.join(rest).with_file_name("specifications").is_dir()
        }
        _ => false,
    };
    is_known || is_required_module(&vendor, rest)
}

/// A crate that the project has patched keeps its checksums, but is locked with no source.
fn is_locked_crate(root: &Path, folder: &Path) -> bool {
    let Some((name, _)) = crate_at(folder) else { return false };
    let mut above = folder.ancestors().skip(2).take_while(|above| above.starts_with(root));
    let lock = above.find_map(|above| read_manifest(&above.join("Cargo.lock")));
    let lock = lock.unwrap_or_default();
    let entries = lock.split(&format!("\nname = \"{name}\"")).skip(1).collect::<Vec<_>>();
    let is_released = |entry: &&str| {
        let mut lines = entry.lines().take_while(|line| !line.starts_with('['));
        lines.any(|line| line.starts_with("source = ") && !line.contains("\"git+"))
    };
    !entries.is_empty() && entries.iter().all(is_released)
}

fn is_required_module(vendor: &Path, name: &str) -> bool {
    let is_required = || {
        let module = read_manifest(&vendor.with_file_name("go.mod")).unwrap_or_default();
        vendor.with_file_name("go.work").is_file()
            || module.split_whitespace().any(|word| word.trim_matches('"') == name)
    };
    let list = read_manifest(&vendor.join("modules.txt")).unwrap_or_default();
    go_modules(&list).any(|module| module.folder == name) && is_required()
}

/// The name and version of the crate that `cargo vendor` put in `folder`.
pub(crate) fn crate_at(folder: &Path) -> Option<(String, String)> {
    let manifest = folder.join(".cargo-checksum.json").is_file().then(|| folder.join("Cargo.toml"));
    let manifest = read_manifest(&manifest?)?;
    // Cargo writes these files itself, in one form, and there are too many to parse each.
    let (_, package) = manifest.split_once("[package]")?;
    let field = |key| package.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix('"'));
    Some((field("name = \"")?.to_owned(), field("version = \"")?.to_owned()))
}

/// A released module. One that stands in for another lies in the other's folder.
pub(crate) struct GoModule<'a> {
    pub(crate) folder: &'a str,
    pub(crate) name: &'a str,
    pub(crate) version: &'a str,
}

/// The modules in the text of `modules.txt`.
pub(crate) fn go_modules(list: &str) -> impl Iterator<Item = GoModule<'_>> {
    list.lines().filter_map(|line| {
        match line.strip_prefix("# ")?.split_whitespace().collect::<Vec<_>>()[..] {
            [name, version] => Some(GoModule { folder: name, name, version }),
            [folder, _, "=>", name, version] => Some(GoModule { folder, name, version }),
            _ => None,
        }
    })
}
