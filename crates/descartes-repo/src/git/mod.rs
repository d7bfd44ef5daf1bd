//! Asks the `git` program. Nothing here writes, fetches, or runs what a repository names.

mod base;
mod checkouts;
mod files;
mod history;

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io, thread};

use process_control::{ChildExt, Control, Output};

pub(crate) use self::base::Base;
pub(crate) use self::checkouts::{is_ignored, is_linked_worktree};
pub use self::checkouts::{outermost_project, project_of, worktrees_of};
pub(crate) use self::files::Listed;
pub(crate) use self::history::{Commit, History, first_commit, has_commit, head, history};

const TIME_LIMIT: Duration = Duration::from_secs(10);
/// These say where the user's own settings are, and so what git ignores.
const KEPT_VARIABLES: [&str; 3] = ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"];

/// Why git has nothing to say.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoAnswer {
    #[error("the folder is not in a git repository")]
    NoRepository,
    #[error("the repository has no commit")]
    NoCommit,
    #[error("git is not installed")]
    NoGit,
    #[error("git took more than {} seconds", TIME_LIMIT.as_secs())]
    TimedOut,
    #[error("this partial clone lacks files of the base; `git diff` with the base fetches them")]
    Partial,
    /// What git said is left out, since it holds local paths and differs between versions.
    #[error("git could not read it; `git log` may say why")]
    Unreadable,
}

/// Whether `folder` is the top of a git repository, a submodule or a worktree.
pub(crate) fn is_repository(folder: &Path) -> bool {
    fs::symlink_metadata(folder.join(".git")).is_ok()
}

/// Whether `folder` holds a repository's own data, as `.git` or a bare clone does.
pub(crate) fn is_data(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

/// The top of the nearest repository that holds `folder`.
pub(crate) fn top_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_repository(above))
}

/// One call of git, on the nearest repository and no other.
struct Git(Command);

impl Git {
    fn at(folder: &Path) -> Result<Self, NoAnswer> {
        let top = top_of(folder).ok_or(NoAnswer::NoRepository)?;
        let mut git = Command::new("git");
        // Inside a hook, these would point git at another repository.
        for (name, _) in env::vars_os() {
            let upper = name.to_string_lossy().to_ascii_uppercase();
            if upper.starts_with("GIT_") && !KEPT_VARIABLES.contains(&upper.as_str()) {
                git.env_remove(name);
            }
        }
        // Past a damaged repository, git would go on to the one above it.
        git.envs(top.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        // Before 2.45, git fetches lazily regardless, unless it is allowed no protocol.
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        git.args(["--no-pager", "--no-optional-locks", "-C"]).arg(folder);
        // Before 2.36, `core.fsmonitor=false` names a program.
        for setting in ["core.fsmonitor=", "log.follow=false", "diff.relative=false"] {
            git.args(["-c", setting]);
        }
        Ok(Self(git))
    }

    fn without_user_settings(&mut self) {
        self.0.env("GIT_CONFIG_NOSYSTEM", "1");
        for name in ["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"] {
            self.0.env_remove(name);
        }
    }

    fn run(self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Output, NoAnswer> {
        self.run_on(String::new(), arguments)
    }

    fn run_on(
        mut self,
        input: String,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<Output, NoAnswer> {
        let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
        self.0.args(arguments).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = self.0.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => NoAnswer::NoGit,
            _ => NoAnswer::Unreadable,
        })?;
        // Git answers as it reads, so writing here could fill both pipes.
        if let Some(mut stdin) = child.stdin.take() {
            let write = move || stdin.write_all(input.as_bytes());
            thread::Builder::new().spawn(write).map_err(|_| NoAnswer::Unreadable)?;
        }
        let finished =
            child.controlled_with_output().time_limit(TIME_LIMIT).terminate_for_timeout();
        finished.wait().map_err(|_| NoAnswer::Unreadable)?.ok_or(NoAnswer::TimedOut)
    }

    fn ask(self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String, NoAnswer> {
        text(self.run(arguments)?)
    }
}

fn text(output: Output) -> Result<String, NoAnswer> {
    if !output.status.success() {
        return Err(NoAnswer::Unreadable);
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
