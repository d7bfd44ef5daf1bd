//! Many runs at once while requests fail.

mod client;
mod model;

use std::ops::Range;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use self::client::Client;
use self::model::{FlakyModel, WARM_UP};
use super::latency::scenario;
use super::latency::server::Server;
use super::resident::{self, MIB};
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};

const AT_ONCE: usize = 50;
const ROUND_PATIENCE: Duration = Duration::from_secs(300);
/// Long enough for the server's idle worker threads to end.
const REST: Duration = Duration::from_secs(12);

#[derive(clap::Args)]
pub(super) struct Args {
    /// How many times to start 50 runs at once
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(2..))]
    rounds: u16,
    /// Seeds the failures, though which request meets which depends on timing
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Use the debug binary, which is quicker to build
    #[arg(long)]
    debug: bool,
}

/// How a run ended.
struct End {
    tenant: usize,
    proceeds: bool,
    has_reason: bool,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let (profile, build) =
        if args.debug { (Profile::Test, "debug") } else { (Profile::Release, "release") };
    let mut command = Command::new(cargo::build_descartes(profile)?);
    let model = FlakyModel::new(args.seed);
    let answering = model.clone();
    let server = Server::start(move |body| answering.answer(body))?;
    let home = tempfile::tempdir()?;
    scenario::isolate(&mut command, home.path());
    let mut client = Client::connect(command.env("DESCARTES_BASE_URL", server.url()))?;

    let pid = client.pid();
    let unused = resident::bytes(pid)? / MIB;
    let alone = round(&mut client, WARM_UP..WARM_UP + 1)?;
    ensure!(alone.iter().any(|end| end.proceeds), "a run did not proceed even with no failure");
    thread::sleep(REST);
    let warm = resident::bytes(pid)? / MIB;
    let (mut ends, mut at_rest, mut slowest) = (Vec::new(), Vec::new(), Duration::ZERO);
    for first in (0..usize::from(args.rounds)).map(|round| round * AT_ONCE) {
        let start = Instant::now();
        ends.extend(round(&mut client, first..first + AT_ONCE)?);
        slowest = slowest.max(start.elapsed());
        thread::sleep(REST);
        at_rest.push(resident::bytes(pid)? / MIB);
    }

    let runs = |name, test: &dyn Fn(&End) -> bool| {
        Figure::counted(name, ends.iter().filter(|end| test(end)).count() as f64, "runs")
    };
    let earned = |end: &End| model.has_earned_approval(end.tenant);
    let (requests, failed) = model.requests_and_failures();
    let started = (usize::from(args.rounds) * AT_ONCE) as f64;
    let mut figures = vec![
        Figure::counted("requests", requests as f64, ""),
        Figure::counted("  made to fail", 100.0 * failed as f64 / requests as f64, "%"),
        runs("ended", &|_| true).target(started..),
        runs("proceeded rightly", &|end| end.proceeds && earned(end)).target(1.0..),
        runs("proceeded wrongly", &|end| end.proceeds && !earned(end)).target(..=0.0),
        runs("blocked wrongly", &|end| !end.proceeds && earned(end)).target(..=0.0),
        runs("blocked with no reason", &|end| !end.proceeds && !end.has_reason).target(..=0.0),
        Figure::timed("slowest round", slowest.as_secs_f64(), "s"),
        Figure::timed("memory before any run", unused, "MiB"),
        Figure::timed("memory after one run alone", warm, "MiB"),
        Figure::timed("memory at its peak", resident::peak_bytes(pid)? / MIB, "MiB"),
    ];
    let after = |(round, &size)| Figure::timed(format!("memory after round {round}"), size, "MiB");
    figures.extend((1..).zip(&at_rest).map(after));
    // A leak shows in the first of these. The second also counts what the allocator holds on to.
    for (name, level) in [("  the last over round 1", at_rest[0]), ("  over one run alone", warm)] {
        let growth = (at_rest[at_rest.len() - 1] / level - 1.0) * 100.0;
        figures.push(Figure::timed(name, growth, "%").target(..=10.0));
    }

    let method = format!(
        "{} rounds of {AT_ONCE} runs at once on one MCP server ({build} binary), each the run of \
         the latency suite. A third of requests fail at random, and in every fourth run the model \
         invents its quotes. The model's own record says which runs may proceed. Memory is \
         resident size after {REST:?} of rest.",
        args.rounds
    );
    Ok(vec![Table { title: "Load".into(), method, figures }])
}

/// Starts a run for each tenant at once, and follows each to its verdict or to the deadline.
fn round(client: &mut Client, tenants: Range<usize>) -> Result<Vec<End>> {
    let (context, deadline) = (scenario::context(), Instant::now() + ROUND_PATIENCE);
    for tenant in tenants.clone() {
        let arguments = json!({"prompt": scenario::prompt(tenant), "context": context});
        client.call(tenant, "doubt", arguments)?;
    }
    let mut ends = Vec::new();
    while ends.len() < tenants.len() {
        let Some((tenant, result)) = client.next_result(deadline)? else { break };
        let run = json!({"run_id": result["run_id"]});
        match result["state"].as_str() {
            Some("working") => client.call(tenant, "step", run)?,
            Some(state) => {
                ensure!(state == "finished", "a run with a model is in the state {state}");
                client.call(tenant, "verdict", run)?;
            }
            None => ends.push(End {
                tenant,
                proceeds: result["proceed"].as_bool().context("a verdict has no `proceed`")?,
                has_reason: result["blocking_questions"][0].is_string(),
            }),
        }
    }
    Ok(ends)
}
