//! Sets a case out so that a reader can learn nothing of what came after it.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::process::git;
use crate::text::json_lines;

#[derive(Deserialize)]
struct Case {
    repo: String,
    path: String,
    plan_commit: String,
    base_commit: String,
    #[serde(default)]
    untick: bool,
    /// The errors to plant: where each starts and ends, in characters, and the text to put there.
    #[serde(default)]
    splices: Vec<(usize, usize, String)>,
}

pub(super) fn run(cases: &Path, repositories: &Path, out: &Path) -> Result<()> {
    ensure!(!out.exists(), "{} exists: name a new folder", out.display());
    for (number, case) in (1..).zip(json_lines::<Case>(cases)?) {
        let name = case.repo.rsplit('/').next().unwrap_or(&case.repo);
        let (source, folder) =
            (path::absolute(repositories.join(name))?, out.join(format!("{number}-{name}")));
        case.write(&source, &folder)
            .with_context(|| format!("cannot prepare {} from {}", case.path, source.display()))?;
        println!("{}", folder.display());
    }
    Ok(())
}

impl Case {
    fn write(&self, source: &Path, folder: &Path) -> Result<()> {
        let repo = folder.join("repo");
        fs::create_dir_all(&repo)?;
        let plan = git(
            source,
            &["show", "--end-of-options", &format!("{}:{}", self.plan_commit, self.path)],
        )?;
        fs::write(folder.join("plan.md"), self.planted(&plan)?)?;

        // Fetching one commit brings its history, and nothing later.
        git(&repo, &["init", "--quiet"])?;
        git(
            &repo,
            &["fetch", "--quiet", "--no-tags", "--", &source.to_string_lossy(), &self.base_commit],
        )?;
        git(&repo, &["switch", "--quiet", "--detach", "FETCH_HEAD"])?;
        if repo.join(&self.path).exists() {
            // Its last commit would show the plan as it was before the planting.
            git(&repo, &["rm", "--quiet", "--", &self.path])?;
            let author = ["-c", "user.name=Trial", "-c", "user.email=trial@example.com"];
            git(
                &repo,
                &[&author[..], &["commit", "--quiet", "--amend", "--allow-empty", "--no-edit"]]
                    .concat(),
            )?;
        }
        // These would lead a reader to the full clone, and to the commit that was amended.
        fs::remove_file(repo.join(".git/FETCH_HEAD"))?;
        git(&repo, &["reflog", "expire", "--expire=now", "--all"])?;
        git(&repo, &["gc", "--quiet", "--prune=now"]).map(drop)
    }

    fn planted(&self, plan: &str) -> Result<String> {
        let plan = if self.untick { plan.replace("- [x]", "- [ ]") } else { plan.to_owned() };
        let mut letters = Vec::from_iter(plan.chars());
        for (start, end, text) in self.splices.iter().rev() {
            ensure!(
                start <= end && *end <= letters.len(),
                "the splice at {start} is outside the plan"
            );
            letters.splice(*start..*end, text.chars());
        }
        Ok(letters.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn splices_count_characters_of_the_unticked_plan() {
        let case = |splices| {
            let case = json!({"repo": "", "path": "", "plan_commit": "", "base_commit": "", "untick": true, "splices": splices});
            serde_json::from_value::<Case>(case).unwrap().planted("- [x] é one two")
        };
        assert_eq!(case(json!([[8, 11, "1"], [12, 15, "deux"]])).unwrap(), "- [ ] é 1 deux");
        assert!(case(json!([[12, 16, ""]])).is_err());
    }
}
