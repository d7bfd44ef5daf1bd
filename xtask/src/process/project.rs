//! A scratch repository in which `descartes` has a store of its own, and no key or setting.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Project {
    pub(crate) binary: PathBuf,
    folder: TempDir,
    settings: Vec<(OsString, OsString)>,
}

impl Project {
    pub(crate) fn new(binary: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("repo"))?;
        // Windows programs need this one variable to start.
        let settings =
            Vec::from_iter(env::var_os("SystemRoot").map(|it| ("SystemRoot".into(), it)));
        Ok(Self { binary: binary.to_owned(), folder, settings })
    }

    pub(crate) fn with(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.settings.push((name.into(), value.into()));
        self
    }

    /// Lets the binary find git.
    pub(crate) fn with_git(self) -> Self {
        self.with("PATH", env::var_os("PATH").unwrap_or_default())
    }

    /// Of a file, given from the top of the repository. What is in `..` is no part of it.
    pub(crate) fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join("repo").join(file)
    }

    pub(crate) fn write(&self, file: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(file);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(fs::write(path, text)?)
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let (mut command, home) = (Command::new(program), self.folder.path().join("home"));
        command.current_dir(self.path("")).env_clear().env("HOME", &home);
        command.envs(self.settings.iter().cloned()).env("DESCARTES_HOME", home.join("store"));
        command
    }

    pub(crate) fn descartes(&self) -> Command {
        self.command(&self.binary)
    }

    /// The result of a command that prints JSON when asked to.
    pub(crate) fn call(&self, args: &[&str]) -> Result<Value> {
        let printed = super::verdict(self.descartes().args(args).arg("--format=json"));
        let result = printed.and_then(|it| Ok(serde_json::from_str(&it)?));
        result.with_context(|| format!("in `descartes {}`", args[0]))
    }

    pub(crate) fn step(&self, run: &str, replies: &Value) -> Result<Value> {
        self.write("../replies.json", replies.to_string())?;
        self.call(&["step", run, "../replies.json"])
    }
}
