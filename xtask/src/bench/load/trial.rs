//! One server under load, and what is seen of it.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::model::{FlakyModel, WARM_UP};
use crate::bench::latency::scenario;
use crate::bench::resident::{self, MIB};
use crate::bench::table::Figure;
use crate::bench::timing::highest;
use crate::chat::Server;
use crate::process::{Client, Project};

const ROUND_PATIENCE: Duration = Duration::from_secs(300);
/// The first bursts fill the caches, and the gaps in pages that the allocator cannot return.
pub(super) const SETTLING_ROUNDS: usize = 2;
const MOST_OVER_LEVEL: f64 = 10.0;

pub(super) struct Trial {
    client: Client,
    model: FlakyModel,
    _project: Project,
    started: usize,
    ends: Vec<End>,
    slowest: Duration,
    /// MiB before any run.
    unused: f64,
    /// MiB after one run alone, and then after each round.
    at_rest: Vec<f64>,
}

/// How a run ended.
struct End {
    tenant: usize,
    proceeds: bool,
    has_reason: bool,
}

impl Trial {
    /// Starts the server, and takes one run through it with no failure.
    pub(super) fn warm_up(binary: &Path, seed: u64) -> Result<Self> {
        let model = FlakyModel::new(seed);
        let answering = model.clone();
        let server = Server::start(move |body| answering.answer(body))?;
        let project = Project::new(binary)?.with("DESCARTES_ROOT", "none");
        let mut client =
            Client::connect(project.descartes().env("DESCARTES_BASE_URL", server.url()))?;
        let unused = resident::bytes(client.pid())? / MIB;
        let alone = follow(&mut client, WARM_UP..WARM_UP + 1)?;
        ensure!(alone.iter().any(|end| end.proceeds), "a run did not proceed even with no failure");
        let (started, ends, slowest, at_rest) = Default::default();
        Ok(Self { client, model, _project: project, started, ends, slowest, unused, at_rest })
    }

    pub(super) fn run_round(&mut self, runs: usize) -> Result<()> {
        let (start, first) = (Instant::now(), self.started);
        self.started += runs;
        self.ends.extend(follow(&mut self.client, first..self.started)?);
        self.slowest = self.slowest.max(start.elapsed());
        Ok(())
    }

    pub(super) fn note_memory(&mut self) -> Result<()> {
        self.at_rest.push(resident::bytes(self.client.pid())? / MIB);
        Ok(())
    }

    pub(super) fn figures(&self) -> Result<Vec<Figure>> {
        let [alone, ref rounds @ ..] = self.at_rest[..] else { bail!("no memory was noted") };
        let Some((settling, [.., last])) = rounds.split_at_checked(SETTLING_ROUNDS) else {
            bail!("no round came after the level was taken")
        };
        let level = highest(settling);
        let runs = |name, test: &dyn Fn(&End) -> bool| {
            Figure::counted(name, self.ends.iter().filter(|end| test(end)).count() as f64, "runs")
        };
        let earned = |end: &End| self.model.has_earned_approval(end.tenant);
        let (requests, failed) = self.model.requests_and_failures();
        let mut figures = vec![
            Figure::counted("requests", requests as f64, ""),
            Figure::counted("  made to fail", 100.0 * failed as f64 / requests as f64, "%"),
            runs("ended", &|_| true).target(self.started as f64..),
            runs("proceeded rightly", &|end| end.proceeds && earned(end)).target(1.0..),
            runs("proceeded wrongly", &|end| end.proceeds && !earned(end)).target(..=0.0),
            runs("blocked wrongly", &|end| !end.proceeds && earned(end)).target(..=0.0),
            runs("blocked with no reason", &|end| !end.proceeds && !end.has_reason).target(..=0.0),
            Figure::timed("slowest round", self.slowest.as_secs_f64(), "s"),
            Figure::timed("memory before any run", self.unused, "MiB"),
            Figure::timed("memory after one run alone", alone, "MiB"),
            Figure::timed(
                "memory at its peak",
                resident::peak_bytes(self.client.pid())? / MIB,
                "MiB",
            ),
        ];
        let after =
            |(round, &size)| Figure::timed(format!("memory after round {round}"), size, "MiB");
        figures.extend((1..).zip(rounds).map(after));
        let over = |base: f64| (last / base - 1.0) * 100.0;
        figures.extend([
            Figure::counted("  the last over the level", over(level), "%")
                .target(..=MOST_OVER_LEVEL),
            Figure::timed("  the last over one run alone", over(alone), "%")
                .target(..=MOST_OVER_LEVEL),
        ]);
        Ok(figures)
    }
}

/// Starts a run for each tenant at once, and follows each to its verdict or to the deadline.
fn follow(client: &mut Client, tenants: Range<usize>) -> Result<Vec<End>> {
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
