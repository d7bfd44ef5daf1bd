//! A commit that the work tree is compared with.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Git, NoAnswer};

const SUBMODULE_MODE: &str = "160000";

/// Its paths start at the root, which may be a folder of the repository.
pub(crate) struct Base<'a> {
    root: &'a Path,
    pub(crate) commit: String,
}

impl<'a> Base<'a> {
    /// Where the checked-out commit parted from `name`, so that what a base branch has gained since
    /// is not taken for undone. `None` if `name` is no commit.
    pub(crate) fn find(root: &'a Path, name: &str) -> Result<Option<Self>, NoAnswer> {
        let named = format!("{name}^{{commit}}");
        let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options", &named];
        let output = Git::at(root)?.run(verify)?;
        let named = super::text(output.clone()).unwrap_or_default().trim_end().to_owned();
        // `^main` verifies too, and is no commit.
        if output.status.code() == Some(1) || named.starts_with('^') {
            return Ok(None);
        } else if named.is_empty() {
            return Err(NoAnswer::Unreadable);
        }
        let fork = Git::at(root)?.ask(["merge-base", &named, "HEAD"]);
        Ok(Some(Self { root, commit: fork.map_or(named, |fork| fork.trim_end().to_owned()) }))
    }

    /// Each of its files, with the name of its content.
    pub(crate) fn files(&self) -> Result<BTreeMap<String, String>, NoAnswer> {
        let listed = Git::at(self.root)?.ask(["ls-tree", "-r", "-z", &self.commit])?;
        let file = |entry: &str| {
            let (facts, path) =
                entry.split_once('\t').filter(|_| !entry.starts_with(SUBMODULE_MODE))?;
            Some((path.to_owned(), facts.rsplit(' ').next()?.to_owned()))
        };
        Ok(listed.split_terminator('\0').filter_map(file).collect())
    }

    /// The tracked paths that may differ on disk. Some have only been touched: `git diff` would
    /// tell, but it rewrites the index as it does.
    pub(crate) fn touched(&self) -> Result<Vec<String>, NoAnswer> {
        let options = ["diff-index", "-z", "--name-only", "--relative", "--no-renames"];
        let more = ["--ignore-submodules", "--no-ext-diff", "--no-textconv", &self.commit, "--"];
        let paths = self.git_without_filters()?.ask(options.iter().chain(&more))?;
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }

    /// To compare a file that was saved a moment ago, git would run the filter that it names.
    fn git_without_filters(&self) -> Result<Git, NoAnswer> {
        let query = ["config", "-z", "--name-only", "--get-regexp", r"^filter\."];
        let names = Git::at(self.root)?.ask(query).unwrap_or_default();
        let mut git = Git::at(self.root)?;
        for (index, name) in names.split_terminator('\0').enumerate() {
            git.0.env(format!("GIT_CONFIG_KEY_{index}"), name);
            git.0.env(format!("GIT_CONFIG_VALUE_{index}"), "");
            git.0.env("GIT_CONFIG_COUNT", (index + 1).to_string());
        }
        Ok(git)
    }

    /// The bytes that [`files`](Self::files) gave these names, in order. A partial clone may lack some.
    pub(crate) fn contents(&self, names: &[&str]) -> Result<Vec<Option<Vec<u8>>>, NoAnswer> {
        let input = names.iter().flat_map(|name| [name, "\n"]).collect();
        let output = Git::at(self.root)?.run_on(input, ["cat-file", "--batch"])?.stdout;
        let mut rest = &output[..];
        let mut next = || {
            let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
            if header.ends_with(b" missing\n") {
                rest = after;
                return Some(None);
            }
            let size = str::from_utf8(header).ok()?.trim_end().rsplit(' ').next()?.parse().ok()?;
            let (content, after) = after.split_at_checked(size)?;
            rest = after.get(1..)?;
            Some(Some(content.to_vec()))
        };
        names.iter().map(|_| next().ok_or(NoAnswer::Unreadable)).collect()
    }
}
