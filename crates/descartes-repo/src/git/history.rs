//! The latest commits, and the files that each changed.

use std::path::Path;

use super::{Git, NoAnswer};

const MOST_COMMITS: usize = 2000;
/// Opens each commit in the log. No path in a commit can be this.
const COMMIT_MARK: &str = "/";

/// The latest commits that changed something under a root, without merges and first commits.
pub(crate) struct History {
    pub(crate) commits: Vec<Commit>,
    pub(crate) is_shallow: bool,
}

#[derive(Default)]
pub(crate) struct Commit {
    /// The files that it changed under the root, as paths from there.
    pub(crate) paths: Vec<String>,
    /// How many it changed in the whole repository.
    pub(crate) size: usize,
}

/// The full hash of the commit that is checked out.
pub(crate) fn head(root: &Path) -> Result<String, NoAnswer> {
    let output = Git::at(root)?.run(["rev-parse", "--verify", "--quiet", "HEAD^{commit}"])?;
    if output.status.code() == Some(1) {
        return Err(NoAnswer::NoCommit);
    }
    Ok(super::text(output)?.trim_end().to_owned())
}

/// The commit that the history of `commit` starts with.
pub(crate) fn first_commit(root: &Path, commit: &str) -> Result<String, NoAnswer> {
    let query = ["rev-list", "--first-parent", "--max-parents=0", "--end-of-options", commit, "--"];
    Ok(Git::at(root)?.ask(query)?.trim_end().to_owned())
}

/// `None` if the clone is shallow, and so may just lack it.
pub(crate) fn has_commit(root: &Path, commit: &str) -> Result<Option<bool>, NoAnswer> {
    if Git::at(root)?.run(["cat-file", "-e", "--end-of-options", commit])?.status.success() {
        return Ok(Some(true));
    }
    let is_shallow = Git::at(root)?.ask(["rev-parse", "--is-shallow-repository"])?;
    Ok((is_shallow.trim_end() == "false").then_some(false))
}

pub(crate) fn history(root: &Path) -> Result<History, NoAnswer> {
    let head = head(root)?;
    let facts = Git::at(root)?.ask(["rev-parse", "--is-shallow-repository", "--show-prefix"])?;
    let (is_shallow, prefix) = facts.split_once('\n').ok_or(NoAnswer::Unreadable)?;
    let prefix = prefix.strip_suffix('\n').unwrap_or(prefix);

    let (count, format) = (format!("-n{MOST_COMMITS}"), format!("--format=tformat:{COMMIT_MARK}"));
    let mut log = vec!["log", "-z", "--name-only", "--encoding=UTF-8", &count, &format];
    log.extend(["--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes"]);
    log.extend(["--no-renames", "--no-color", "--min-parents=1", "--max-parents=1"]);
    log.extend(["--full-diff", &head, "--"]);
    if !prefix.is_empty() {
        log.push(".");
    }
    let commits = commits(&Git::at(root)?.ask(log)?, prefix);
    Ok(History { commits, is_shallow: is_shallow == "true" })
}

fn commits(log: &str, prefix: &str) -> Vec<Commit> {
    let mut commits = Vec::new();
    for field in log.split_terminator('\0') {
        if field == COMMIT_MARK {
            commits.push(Commit::default());
        } else if let Some(commit) = commits.last_mut() {
            // A line feed parts the mark from the first path.
            let path = field.strip_prefix('\n').filter(|_| commit.size == 0).unwrap_or(field);
            commit.paths.extend(path.strip_prefix(prefix).map(str::to_owned));
            commit.size += 1;
        }
    }
    commits
}
