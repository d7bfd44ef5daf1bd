//! Calls in a row, prompt sizes and wall time against a slow model.

pub(super) mod scenario;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use descartes_core::{Report, Status};

use self::scenario::{DOUBTS, Task};
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};
use crate::chat::{Reply, Server};
use crate::process::{self, Project};

const MODEL_TIME: Duration = Duration::from_millis(200);
const MOST_IN_A_ROW: f64 = 8.0;
/// The default `DESCARTES_CONCURRENCY`: a pool needs no more than that.
const MOST_CONNECTIONS: f64 = 8.0;

#[derive(Default, clap::Args)]
pub(super) struct Args {
    /// Use the release binary, and hold its wall time to the target
    #[arg(long)]
    release: bool,
}

struct Setup {
    title: &'static str,
    engine: &'static str,
    url_setting: &'static str,
    most_calls: f64,
    most_kilobytes: f64,
}

const SETUPS: [Setup; 2] = [
    Setup {
        title: "Latency, one model",
        engine: "openai",
        url_setting: "DESCARTES_BASE_URL",
        most_calls: 16.0,
        most_kilobytes: 130.0,
    },
    Setup {
        title: "Latency, a panel of three",
        engine: "fireworks",
        url_setting: "FIREWORKS_BASE_URL",
        most_calls: 48.0,
        most_kilobytes: 366.0,
    },
];

/// A request, as the model's server saw it.
struct Call {
    kind: String,
    bytes: usize,
    arrived: Instant,
    answered: Instant,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let profile = if args.release { Profile::Release } else { Profile::Test };
    let build = profile.name();
    let descartes = cargo::build_descartes(profile)?;
    let table = |setup: &Setup| {
        Ok(Table {
            title: setup.title.into(),
            method: format!(
                "The {build} binary, from launch to exit, against a scripted model on loopback \
                 that takes {MODEL_TIME:?} a call: a task, 20,000 characters of context, 4 doubts \
                 with 2 follow-ups each to depth 2, then an empty pass. Sizes are whole request \
                 bodies, schemas included."
            ),
            figures: measure(&descartes, profile, setup)?,
        })
    };
    SETUPS.iter().map(table).collect()
}

fn measure(descartes: &Path, profile: Profile, setup: &Setup) -> Result<Vec<Figure>> {
    let (record, calls) = mpsc::channel();
    let server = Server::start(move |body| {
        let arrived = Instant::now();
        let task = Task::in_request(body)?;
        let reply = Reply::saying(&task.reply().to_string(), "stop");
        thread::sleep(MODEL_TIME.saturating_sub(arrived.elapsed()));
        let kind = task.kind().to_owned();
        record.send(Call { kind, bytes: body.len(), arrived, answered: Instant::now() })?;
        Ok(reply)
    })?;
    let wall = doubt(descartes, setup, &server.url())?;
    let calls: Vec<Call> = calls.try_iter().collect();

    let in_a_row = longest_chain(&calls);
    let mut kilobytes = BTreeMap::<&str, f64>::new();
    for call in &calls {
        *kilobytes.entry(&call.kind).or_default() += call.bytes as f64 / 1000.0;
    }
    let mut figures = vec![
        Figure::counted("calls in a row", in_a_row.into(), "calls").target(..=MOST_IN_A_ROW),
        Figure::counted("calls", calls.len() as f64, "calls").target(..=setup.most_calls),
        Figure::counted("connections", server.connections() as f64, "").target(..=MOST_CONNECTIONS),
        Figure::counted("sent", kilobytes.values().sum(), "KB").target(..=setup.most_kilobytes),
    ];
    let share = |(kind, size)| Figure::counted(format!("  to {kind}"), size, "KB");
    figures.extend(kilobytes.into_iter().map(share));
    let overhead = (wall.div_duration_f64(MODEL_TIME * in_a_row) - 1.0) * 100.0;
    figures.push(Figure::timed("wall time", wall.as_secs_f64(), "s"));
    let overhead = Figure::timed("  beyond the calls in a row", overhead, "%");
    figures.push(match profile {
        Profile::Release => overhead.target(..=10.0),
        Profile::Test => overhead,
    });
    Ok(figures)
}

/// Times the run, and checks that it did all of its work, since a run that gives up is quick.
fn doubt(descartes: &Path, setup: &Setup, url: &str) -> Result<Duration> {
    let project = Project::new(descartes)?.with("DESCARTES_ROOT", "none");
    project.write("context.txt", scenario::context())?;
    let mut command = project.descartes();
    command.args(["doubt", "--format=json", "--full", "--engine", setup.engine]);
    command.args(["--prompt", &scenario::prompt(1), "--context=context.txt"]);
    command.env(setup.url_setting, url).env("FIREWORKS_API_KEY", "unused-by-the-mock");

    let start = Instant::now();
    let result = process::output(&mut command)?;
    let wall = start.elapsed();

    let report: Report = serde_json::from_str(&result)?;
    let confirmed = report.doubt_log.iter().filter(|it| it.status == Status::Confirmed).count();
    ensure!(
        (confirmed, report.max_depth_reached, report.passes_used) == (DOUBTS, 2, 2),
        "the run left the script, with {confirmed} of {DOUBTS} doubts confirmed: {}",
        report.note
    );
    Ok(wall)
}

/// The most calls of which each arrived after the one before was answered.
fn longest_chain(calls: &[Call]) -> u32 {
    let mut by_end: Vec<_> = calls.iter().collect();
    by_end.sort_by_key(|call| call.answered);
    let (mut length, mut free_from) = (0, None);
    for call in by_end {
        if free_from.is_none_or(|free_from| call.arrived >= free_from) {
            (length, free_from) = (length + 1, Some(call.answered));
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_that_overlap_count_once() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let call = |(from, to)| Call {
            kind: String::new(),
            bytes: 0,
            arrived: at(from),
            answered: at(to),
        };
        assert_eq!(longest_chain(&[(0, 9), (1, 3), (2, 4), (5, 7), (9, 10)].map(call)), 3);
    }
}
