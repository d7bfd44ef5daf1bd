//! A copy of the example under git, with a store of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use tempfile::TempDir;

use crate::{cargo, process};

pub(super) struct Project {
    binary: PathBuf,
    folder: TempDir,
}

impl Project {
    pub(super) fn example(binary: &Path) -> Result<Self> {
        let project = Self { binary: binary.to_owned(), folder: tempfile::tempdir()? };
        let example = cargo::root().join("fixtures/example");
        copy_folder(&example.join("repo"), &project.path(""))?;
        fs::copy(example.join("plan.md"), project.path("plan.md"))?;
        for step in ["init --quiet", "add --all", "commit --quiet --message Plan"] {
            let author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
            process::output(project.command(Path::new("git")).args(author).args(step.split(' ')))?;
        }
        Ok(project)
    }

    /// Of a file, given from the top of the repository.
    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("repo").join(file)
    }

    pub(super) fn descartes(&self) -> Command {
        self.command(&self.binary)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        process::isolate(&mut command, &self.folder.path().join("home"));
        // The binary runs git.
        command.current_dir(self.path("")).envs(env::var_os("PATH").map(|it| ("PATH", it)));
        command
    }
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
