//! Install from git and from the packaged crates, and try each result.
//!
//! Everything starts from a clone of `HEAD`, so a file that was never committed is missed here as
//! it would be by a user.

mod trial;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{cargo, process};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Build without optimisation, which is much quicker
    #[arg(long)]
    debug: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let release = Release::clone_head(args.debug)?;
    let installs = tempfile::tempdir()?;

    trial::run(&release.install_from_git(&installs.path().join("git"))?)?;
    println!("ok  `cargo install --git` gives a binary that takes a plan to a verdict");
    trial::run(&release.install_from_crates(&installs.path().join("crates"))?)?;
    println!("ok  the packaged crates give a binary that takes a plan to a verdict");
    release.embed()?;
    println!("ok  a crate that depends on descartes-core by git URL runs the embedding example");
    Ok(())
}

/// The last commit, on its way to users.
struct Release {
    clone: PathBuf,
    /// Shared by the builds of one run, so that each dependency is compiled once.
    build: PathBuf,
    is_debug: bool,
}

impl Release {
    fn clone_head(is_debug: bool) -> Result<Self> {
        // Cargo keeps a copy of each URL that it fetches, so this one stays the same.
        let folder = cargo::workspace()?.target_directory.join("release-trial");
        // Cargo takes sources from git to be unchanged, so an earlier build would pass for this one.
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let clone = folder.join("descartes");
        let mut git = Command::new("git");
        process::output(git.args(["clone", "--quiet"]).arg(cargo::root()).arg(&clone))?;
        Ok(Self { clone, build: folder.join("build"), is_debug })
    }

    fn url(&self) -> String {
        let path = self.clone.display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn cargo(&self, folder: &Path, args: &[&str]) -> Command {
        let mut command = cargo::cargo();
        command.current_dir(folder).args(args);
        command.env("CARGO_TARGET_DIR", &self.build).env("CARGO_BUILD_BUILD_DIR", &self.build);
        // The workspace's profiles, which a packaged crate loses. Others would rebuild everything.
        command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_PROFILE_RELEASE_STRIP", "true");
        command
    }

    /// Installs under `root`, and returns the binary.
    fn install(&self, folder: &Path, source: &[&str], root: &Path) -> Result<PathBuf> {
        let mut install = self.cargo(folder, &["install", "--locked"]);
        install.args(source).arg("--root").arg(root).args(self.is_debug.then_some("--debug"));
        process::output(&mut install)?;
        Ok(root.join("bin/descartes"))
    }

    fn install_from_git(&self, root: &Path) -> Result<PathBuf> {
        self.install(&self.clone, &["--git", &self.url(), "descartes-cli"], root)
    }

    /// Builds from the `.crate` files alone. Their sources are gone when the binary is tried.
    fn install_from_crates(&self, root: &Path) -> Result<PathBuf> {
        let packages = cargo::workspace()?.packages.into_iter();
        let names: Vec<_> =
            packages.filter(|package| package.publish.is_none()).map(|it| it.name).collect();
        let mut package = self.cargo(&self.clone, &["package", "--locked", "--no-verify"]);
        process::output(package.args(names.iter().map(|name| format!("--package={name}"))))?;

        let unpacked = tempfile::tempdir()?;
        let unpacked = unpacked.path();
        // A packaged crate asks the registry for its siblings, and that has none of ours.
        let mut manifest = String::from("[workspace]\nresolver = \"3\"\n");
        manifest += &format!("members = [\"descartes-cli-{VERSION}\"]\n\n[patch.crates-io]\n");
        for name in &names {
            let archive = self.build.join(format!("package/{name}-{VERSION}.crate"));
            process::output(Command::new("tar").arg("-xf").arg(archive).current_dir(unpacked))?;
            if name != "descartes-cli" {
                manifest += &format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n");
            }
        }
        self.start_workspace(unpacked, &manifest)?;
        self.install(unpacked, &["--path", &format!("descartes-cli-{VERSION}")], root)
    }

    fn embed(&self) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let scratch = scratch.path();
        fs::create_dir(scratch.join("src"))?;
        let example = self.clone.join("crates/descartes-core/examples/embed.rs");
        fs::copy(example, scratch.join("src/main.rs"))?;
        let manifest = format!(
            "[package]\nname = \"embedder\"\nedition = \"2024\"\n\n\
             [dependencies]\ndescartes-core = {{ git = {} }}\n",
            json!(self.url()),
        );
        self.start_workspace(scratch, &manifest)?;
        let mut run = self.cargo(scratch, &["run"]);
        let printed = process::output(run.args((!self.is_debug).then_some("--release")))?;
        ensure!(printed.contains("its 3 retries"), "the example corrected nothing: {printed}");
        Ok(())
    }

    /// Writes a manifest, locked to the versions that the project is tested with.
    fn start_workspace(&self, folder: &Path, manifest: &str) -> Result<()> {
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(self.clone.join("Cargo.lock"), folder.join("Cargo.lock"))?;
        process::output(&mut self.cargo(folder, &["update", "--workspace", "--quiet"]))?;
        Ok(())
    }
}
