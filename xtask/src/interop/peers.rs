//! The pinned clients, installed under the target folder.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process;

const NPM: &[&str] = &[
    "@anthropic-ai/claude-code@2.1.358",
    "@modelcontextprotocol/client@2.6.0",
    "@modelcontextprotocol/sdk@1.32.3",
];
const PYPI: &[&str] = &["mcp==2.4.1"];

pub(super) struct Peers {
    /// The folder that holds `node_modules`.
    pub(super) npm: PathBuf,
    venv: PathBuf,
}

impl Peers {
    /// Installs whatever is missing or pinned to another version.
    pub(super) fn install(folder: &Path) -> Result<Self> {
        let peers = Self { npm: folder.join("npm"), venv: folder.join("venv") };
        install_once(&peers.npm, NPM, || {
            let mut npm = Command::new("npm");
            npm.args(["install", "--ignore-scripts", "--no-package-lock", "--no-audit"]);
            process::output(npm.args(["--no-fund", "--prefix"]).arg(&peers.npm).args(NPM))
        })?;
        install_once(&peers.venv, PYPI, || {
            process::output(Command::new("python3").args(["-m", "venv"]).arg(&peers.venv))?;
            process::output(Command::new(peers.python()).args(["-m", "pip", "install"]).args(PYPI))
        })?;
        Ok(peers)
    }

    /// The pinned Claude Code. One on PATH could hold the user's login, so it is never used.
    pub(super) fn claude_code(&self) -> PathBuf {
        let os = if OS == "macos" { "darwin" } else { OS };
        let arch = if ARCH == "aarch64" { "arm64" } else { "x64" };
        self.npm.join(format!("node_modules/@anthropic-ai/claude-code-{os}-{arch}/claude"))
    }

    pub(super) fn python(&self) -> PathBuf {
        self.venv.join("bin/python")
    }
}

fn install_once(
    folder: &Path,
    pins: &[&str],
    install: impl FnOnce() -> Result<String>,
) -> Result<()> {
    let (stamp, pins) = (folder.join("installed.txt"), pins.join(" "));
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == pins) {
        return Ok(());
    }
    eprintln!("installing {pins}");
    fs::create_dir_all(folder)?;
    install()?;
    Ok(fs::write(stamp, pins)?)
}
