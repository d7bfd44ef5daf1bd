//! The `rust-src` component of the toolchain that rustup would choose.

use std::fs;
use std::path::{Path, PathBuf};

use toml::Value;

use super::NoLibrary;
use crate::UserPaths;
use crate::disk::{self, children, read_manifest};

/// The library's folder and version, for the first of `folders`. The others are those above it.
pub(crate) fn library(folders: &[&Path], user: &UserPaths) -> Result<(PathBuf, String), NoLibrary> {
    let no_rustup = || {
        NoLibrary::absent(
            "Rust",
            "install Rust with rustup, and run `rustup component add rust-src`",
        )
    };
    let home = user.rustup_home.as_deref().ok_or_else(no_rustup)?;
    let settings = read_manifest(&home.join("settings.toml")).ok_or_else(no_rustup)?;
    let settings: Value = toml::from_str(&settings).map_err(|_| no_rustup())?;
    let setting = |key| settings.get(key).and_then(Value::as_str);

    let channel = match chosen(folders, &settings)? {
        Some(channel) => channel,
        None => setting("default_toolchain").ok_or_else(no_rustup)?.to_owned(),
    };
    let toolchain = toolchain(home, &channel, setting("default_host_triple")).ok_or_else(|| {
        let remedy = format!("run `rustup toolchain install {channel} --component rust-src`");
        NoLibrary::absent(&format!("Rust {channel}"), &remedy)
    })?;
    let version = version(&toolchain).unwrap_or_else(|| channel.clone());
    match fs::canonicalize(toolchain.join("lib/rustlib/src/rust/library")) {
        Ok(library) => Ok((library, version)),
        Err(_) => {
            let remedy = format!("run `rustup component add rust-src --toolchain {channel}`");
            Err(NoLibrary::absent(&format!("Rust {version}"), &remedy))
        }
    }
}

/// The nearest `rustup override` or toolchain file.
fn chosen(folders: &[&Path], settings: &Value) -> Result<Option<String>, NoLibrary> {
    for folder in folders.first().into_iter().flat_map(|first| first.ancestors()) {
        let set = settings.get("overrides").and_then(|all| all.get(folder.to_str()?)?.as_str());
        if let Some(channel) = set {
            return Ok(Some(channel.to_owned()));
        }
        let names = ["rust-toolchain", "rust-toolchain.toml"].into_iter();
        let mut names = names.filter(|_| folders.contains(&folder));
        if let Some(text) = names.find_map(|name| read_manifest(&folder.join(name))) {
            return channel_in(&text);
        }
    }
    Ok(None)
}

/// A toolchain file is TOML, or just the channel. One that lists only components chooses none.
fn channel_in(text: &str) -> Result<Option<String>, NoLibrary> {
    let file = toml::from_str::<Value>(text).ok();
    let field = |key| file.as_ref()?.get("toolchain")?.get(key)?.as_str();
    let channel = if file.is_some() { field("channel") } else { Some(text.trim()) };
    // It goes into a command that the user is told to run.
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    if field("path").is_some() || !channel.is_none_or(is_name) {
        return Err(NoLibrary::absent(
            "Rust",
            "name a channel of rustup's in the project's toolchain file",
        ));
    }
    Ok(channel.map(str::to_owned))
}

/// A folder is named for the channel and the host. `nightly-2025-01-01-HOST` is not `nightly`.
fn toolchain(home: &Path, channel: &str, host: Option<&str>) -> Option<PathBuf> {
    let ranked = children(&home.join("toolchains")).into_iter().filter_map(|folder| {
        let rest = disk::name(&folder)?.strip_prefix(channel)?;
        let rank = match rest.strip_prefix('-') {
            None if rest.is_empty() => 0,
            Some(own) if Some(own) == host => 1,
            Some(own) if own.starts_with(std::env::consts::ARCH) => 2,
            Some(own) if own.starts_with(char::is_alphabetic) => 3,
            _ => return None,
        };
        Some((rank, folder))
    });
    ranked.min().map(|(_, folder)| folder)
}

fn version(toolchain: &Path) -> Option<String> {
    // A megabyte of TOML is too slow to parse for one line.
    let manifest = read_manifest(&toolchain.join("lib/rustlib/multirust-channel-manifest.toml"))?;
    let (_, rest) = manifest.split_once("[pkg.rustc]")?.1.split_once("version = \"")?;
    Some(rest.split([' ', '"']).next()?.to_owned())
}
