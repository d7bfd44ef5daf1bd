//! Takes a small plan through a real model server, and audits the result without the verifier.
//!
//! A small model is a poor judge, which is the point: it misquotes in ways that no script would.

mod audit;
mod project;
mod relay;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use descartes_core::Report;

use self::audit::Audit;
use self::relay::Relay;
use crate::cargo::{self, Profile};
use crate::process::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The part before /chat/completions of a running server, such as http://127.0.0.1:11434/v1
    #[arg(long)]
    base_url: String,
    /// The model's name on that server
    #[arg(long)]
    model: String,
    /// How many runs to make
    #[arg(long, default_value_t = 1)]
    runs: u32,
    /// The most passes in a run
    #[arg(long, default_value_t = 2)]
    max_passes: u32,
    /// The most tokens in a reply
    #[arg(long, default_value_t = 1000)]
    max_tokens: u32,
    /// Seconds allowed for a request
    #[arg(long, default_value_t = 600)]
    timeout: u32,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let relay = Relay::start(&args.base_url)?;
    let descartes = cargo::build_descartes(Profile::Test)?;
    let mut audit = Audit::default();
    for number in 1..=args.runs {
        let start = Instant::now();
        let (report, replies) = doubt(&descartes, &relay, args)?;
        let (requests, seconds) = (report.usage.requests, start.elapsed().as_secs());
        println!("Run {number} ended after {requests} requests and {seconds} s: {:?}", report.note);
        audit.add(&report, &replies);
        // A run can take many minutes, so the totals so far should survive an interruption.
        println!("{audit}");
    }
    audit.outcome()
}

/// One run, from a new store. Returns its report and what the model said.
fn doubt(descartes: &Path, relay: &Relay, args: &Args) -> Result<(Report, Vec<String>)> {
    let project = Project::new(descartes)?;
    project.write("../plan.md", project::PLAN)?;
    project::FILES.iter().try_for_each(|(name, text)| project.write(name, text))?;

    let mut command = project.descartes();
    command.args(["doubt", "../plan.md", "--engine=openai", "--format=json", "--full"]);
    command.arg(format!("--max-passes={}", args.max_passes)).envs([
        ("DESCARTES_BASE_URL", relay.server.url()),
        ("DESCARTES_MODEL", args.model.clone()),
        ("DESCARTES_MAX_TOKENS", args.max_tokens.to_string()),
        ("DESCARTES_TIMEOUT", args.timeout.to_string()),
        // A local server answers one request at a time, and waiting for it would use up deadlines.
        ("DESCARTES_CONCURRENCY", "1".to_owned()),
        ("DESCARTES_MAX_DEPTH", "1".to_owned()),
        ("DESCARTES_DOUBT_BUDGET", "12".to_owned()),
    ]);
    // A run whose model fails still prints its report.
    let result: serde_json::Value =
        serde_json::from_str(&process::output_if(&mut command, &[0, 1, 2])?)
            .context("`descartes` printed no result")?;
    ensure!(result["state"] == "finished", "the run did not end: it is {}", result["state"]);
    Ok((serde_json::from_value(result)?, relay.messages.try_iter().collect()))
}
