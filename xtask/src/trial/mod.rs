//! Compares ways of reviewing real plans. People or models do the reviewing and the judging: this
//! sets the cases out for them, and adds up the judge's labels.

mod prepare;
mod score;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Step {
    /// Write each case's plan, beside its repository as it stood then
    Prepare {
        /// A JSON object a line, with `repo`, `path`, `plan_commit` and `base_commit`, and optionally
        /// `untick` and `splices`
        cases: PathBuf,
        /// A folder with a git repository for each `owner/name`, called `name`
        repositories: PathBuf,
        /// A new folder, which gets `NUMBER-name/plan.md` and `NUMBER-name/repo`
        out: PathBuf,
    },
    /// Print what each way found, left and cost
    Score {
        /// A JSON object a line for each case, as in fixtures/trial/labels.jsonl
        labels: PathBuf,
    },
}

pub(crate) fn run(step: &Step) -> Result<()> {
    match step {
        Step::Prepare { cases, repositories, out } => prepare::run(cases, repositories, out),
        Step::Score { labels } => score::run(labels),
    }
}
