//! What cargo knows about the workspace.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::process;

/// The workspace, as `cargo metadata` describes it.
#[derive(Deserialize)]
pub(crate) struct Workspace {
    pub(crate) target_directory: PathBuf,
    pub(crate) packages: Vec<Package>,
}

/// A member of the workspace.
#[derive(Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) dependencies: Vec<Dependency>,
    /// `None` unless the manifest restricts publishing, as those of tools and benchmarks do.
    pub(crate) publish: Option<Vec<String>>,
}

/// A direct dependency, of any kind.
#[derive(Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
}

/// How a binary is built.
#[derive(Clone, Copy)]
pub(crate) enum Profile {
    /// As `cargo test --workspace` builds it, so that the two share every dependency.
    Test,
    /// As users get it.
    Release,
}

impl Profile {
    /// What a report calls a build with this profile.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Test => "debug",
            Self::Release => "release",
        }
    }
}

/// Which `descartes` a chore runs.
#[derive(clap::Args)]
pub(crate) struct Binary {
    /// Run this `descartes` binary instead of building one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

impl Binary {
    pub(crate) fn or_build(&self, profile: Profile) -> Result<PathBuf> {
        self.binary
            .as_ref()
            .map_or_else(|| build_descartes(profile), |it| Ok(std::path::absolute(it)?))
    }
}

/// The cargo that is running this chore.
pub(crate) fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` describes this package in variables that some build scripts watch. Passing them
    // on would rebuild those crates, and again on the next plain build.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// The top of this checkout.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

pub(crate) fn workspace() -> Result<Workspace> {
    let json = process::output(cargo().args(["metadata", "--no-deps", "--format-version=1"]))?;
    Ok(serde_json::from_str(&json)?)
}

/// The names of `package` and of every crate that it links, on any platform.
pub(crate) fn linked_crates(package: &str) -> Result<Vec<String>> {
    let tree = process::output(
        cargo()
            .args(["tree", "--package", package, "--all-features", "--target=all"])
            .args(["--edges=normal,no-proc-macro", "--prefix=none"]),
    )?;
    Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
}

/// Builds the `descartes` binary and returns where cargo put it.
pub(crate) fn build_descartes(profile: Profile) -> Result<PathBuf> {
    build(profile, "descartes-cli", "descartes")
}

/// As [`build_descartes`], for the `descartes-mcp` binary.
pub(crate) fn build_mcp_server(profile: Profile) -> Result<PathBuf> {
    build(profile, "descartes-mcp", "descartes-mcp")
}

/// Builds a binary of `package` and returns where cargo put it.
pub(crate) fn build(profile: Profile, package: &str, binary: &str) -> Result<PathBuf> {
    let selection: &[&str] = match profile {
        Profile::Test => &["--workspace", "--bins", "--tests"],
        Profile::Release => &["--release", "--package", package, "--bins"],
    };
    let messages = process::output(
        cargo().args(["build", "--message-format=json-render-diagnostics"]).args(selection),
    )?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|built| built["target"]["name"] == binary && built["profile"]["test"] == false)
        .find_map(|built| built["executable"].as_str().map(PathBuf::from))
        .with_context(|| format!("cargo built no `{binary}` binary"))
}
