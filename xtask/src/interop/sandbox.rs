//! The scratch folders and clean environment of one check.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::agent;

pub(super) struct Sandbox {
    folder: TempDir,
    xtask: PathBuf,
    server: PathBuf,
}

impl Sandbox {
    /// An empty home folder, and a repository for the agent's plan.
    pub(super) fn new(xtask: &Path, server: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let sandbox = Self { folder, xtask: xtask.into(), server: server.into() };
        fs::create_dir(sandbox.path("home"))?;
        agent::write_repository(&sandbox.path("repo"))?;
        Ok(sandbox)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Where the tap records the protocol.
    pub(super) fn wire(&self) -> PathBuf {
        self.path("wire.jsonl")
    }

    /// A command that starts in the repository and inherits no key, login or setting.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("repo")).env_clear().env("HOME", self.path("home"));
        command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// How a client launches the tapped server, in the shape that all of them take.
    pub(super) fn server_entry(&self) -> Value {
        json!({
            "command": self.xtask,
            "args": ["tap", self.wire(), self.server],
            "env": {"HOME": self.path("home"), "DESCARTES_HOME": self.path("store")},
        })
    }

    /// Puts the server where a user's install would: as `descartes`, in the folder `bin`.
    pub(super) fn install_server(&self) -> Result<()> {
        fs::create_dir(self.path("bin"))?;
        fs::copy(&self.server, self.path("bin/descartes"))?;
        Ok(())
    }

    /// Leaves the folders on disk, to look into a failure.
    pub(super) fn keep(self) -> PathBuf {
        self.folder.keep()
    }
}
