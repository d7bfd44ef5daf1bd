//! The libraries' public API, as cargo-semver-checks sees it.

use anyhow::{Result, ensure};

use crate::cargo;

const RELEASE: &str = "35c90b0";
const LIBRARIES: [&str; 7] = [
    "descartes-operators",
    "descartes-core",
    "descartes-backends",
    "descartes-exa",
    "descartes-repo",
    "descartes-engine",
    "descartes-mcp",
];

pub(super) fn check() -> Result<()> {
    ensure!(
        cargo::cargo().args(["semver-checks", "--version"]).output()?.status.success(),
        "cargo-semver-checks is missing: run `cargo install --locked cargo-semver-checks`, \
         or pass --snapshots to go without it"
    );
    let mut command = cargo::cargo();
    // Named, so that no change of version number can excuse a break.
    command.args(["semver-checks", "--release-type=minor", "--all-features"]);
    command.args(["--baseline-rev", RELEASE]).args(LIBRARIES.map(|it| format!("--package={it}")));
    // Otherwise each side of each library compiles its dependencies afresh.
    command.env("CARGO_BUILD_BUILD_DIR", cargo::workspace()?.target_directory.join("compat"));
    let status = command.current_dir(cargo::root()).status()?;
    ensure!(status.success(), "cargo-semver-checks found a break, or could not check ({status})");
    println!("ok  cargo-semver-checks finds no break in the libraries of {RELEASE}");
    Ok(())
}
