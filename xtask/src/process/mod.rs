//! Running other programs.

mod client;
mod project;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

pub(crate) use self::client::Client;
pub(crate) use self::project::Project;

/// Runs a command to its end and returns its standard output. Its standard error passes through.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    output_if(command, &[0])
}

pub(crate) fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    output(Command::new("git").arg("-C").arg(folder).args(arguments))
}

/// Makes a repository with one commit, in the folder that `git` starts in.
pub(crate) fn commit_all(git: impl Fn() -> Command) -> Result<()> {
    let author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    let steps = ["init --quiet", "add --all", "commit --quiet --message Start"];
    steps.iter().try_for_each(|it| output(git().args(author).args(it.split(' '))).map(drop))
}

/// As [`output`], for `descartes`. Its 1 is a blocked or unfinished plan, which the caller judges.
pub(crate) fn verdict(command: &mut Command) -> Result<String> {
    output_if(command, &[0, 1])
}

pub(crate) fn output_if(command: &mut Command, codes: &[i32]) -> Result<String> {
    let program = command.get_program().display().to_string();
    let Output { status, stdout, .. } = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("could not start `{program}`: is it installed and on PATH?"))?;
    ensure!(status.code().is_some_and(|it| codes.contains(&it)), "`{program}` failed ({status})");
    Ok(String::from_utf8(stdout)?)
}

/// A child process that does not outlive this value.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn spawn(command: &mut Command) -> Result<Self> {
        let program = command.get_program().display().to_string();
        Ok(Self(command.spawn().with_context(|| format!("could not start `{program}`"))?))
    }

    /// Also returns the process's input, and its lines of output as they come.
    pub(crate) fn converse(command: &mut Command) -> Result<(Self, ChildStdin, Receiver<String>)> {
        let mut running = Self::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let pipes = running.0.stdin.take().zip(running.0.stdout.take());
        let ((input, output), (sender, lines)) = (pipes.context("no pipes")?, mpsc::channel());
        let mut output = BufReader::new(output).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        Ok((running, input, lines))
    }

    /// Whether the process has ended. An unsuccessful end is an error.
    pub(crate) fn has_succeeded(&mut self) -> Result<bool> {
        match self.0.try_wait()? {
            Some(status) if !status.success() => bail!("the process failed ({status})"),
            status => Ok(status.is_some()),
        }
    }

    /// Waits for the process to end successfully.
    pub(crate) fn finish(mut self, patience: Duration) -> Result<()> {
        let start = Instant::now();
        while !self.has_succeeded()? {
            ensure!(start.elapsed() < patience, "the process did not end within {patience:?}");
            thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Either call fails only when the process is already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
