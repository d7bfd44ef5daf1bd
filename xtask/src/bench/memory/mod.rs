//! The cost of starting a run with many remembered findings.

mod project;

use std::ops::Range;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use self::project::Project;
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};

const FINDINGS: usize = 10_000;
const FINDINGS_A_RUN: usize = 100;
const DOUBTS_A_PASS: usize = 8;
const ROUNDS: usize = 41;

#[derive(Default, clap::Args)]
pub(super) struct Args {}

/// Milliseconds for each round.
#[derive(Default)]
struct Timings {
    start: Vec<f64>,
    first_pass: Vec<f64>,
}

pub(super) fn run(_: Args) -> Result<Vec<Table>> {
    let binary = cargo::build_descartes(Profile::Release)?;
    let files = FINDINGS / FINDINGS_A_RUN;
    let [empty, full] = [(); 2].map(|()| Project::new(&binary, files, source));
    let (empty, full) = (empty?, full?);
    for file in 0..files {
        full.reply(&full.start()?, &raise(limits_in(file), true))?;
    }
    // Creating the store is no part of the comparison.
    empty.start()?;

    let (mut without, mut with) = (Timings::default(), Timings::default());
    for round in 0..ROUNDS {
        let first = round * FINDINGS / ROUNDS;
        let doubts = raise(first..first + DOUBTS_A_PASS, false);
        for (project, timings, recalled) in
            [(&empty, &mut without, 0), (&full, &mut with, DOUBTS_A_PASS)]
        {
            let started = timed(&mut timings.start, || project.start())?;
            timed(&mut timings.first_pass, || project.reply(&started, &doubts))?;
            let settled = project.settled(&started)?;
            ensure!(settled == recalled, "{settled} doubts were recalled, and not {recalled}");
        }
    }

    let [start_without, start_with, pass_without, pass_with] =
        [without.start, with.start, without.first_pass, with.first_pass].map(median);
    Ok(vec![Table {
        title: "Memory".into(),
        method: format!(
            "Two copies of one repository, each with its own store. Real runs leave {FINDINGS} \
             findings in one. Then {ROUNDS} rounds take turns between them with the release binary: \
             `doubt` up to its first task, and a `step` that raises {DOUBTS_A_PASS} doubts. Medians, \
             process start included."
        ),
        figures: vec![
            Figure::counted("findings remembered", full.findings()? as f64, "")
                .target(FINDINGS as f64..),
            Figure::timed("starting a run, with none", start_without, "ms"),
            Figure::timed("starting a run, with them", start_with, "ms"),
            Figure::timed("starting a run, ratio", start_with / start_without, "x").target(..=2.0),
            Figure::timed("first pass, searching for each doubt", pass_without, "ms"),
            Figure::timed("first pass, recalling each doubt", pass_with, "ms"),
        ],
    }])
}

fn limits_in(file: usize) -> Range<usize> {
    file * FINDINGS_A_RUN..(file + 1) * FINDINGS_A_RUN
}

fn definition(limit: usize) -> String {
    format!("pub const QUOTA_{limit}_BYTES: usize = {limit};")
}

/// The path and text of one source file.
fn source(file: usize) -> (String, String) {
    (path(file), limits_in(file).map(|limit| definition(limit) + "\n").collect())
}

fn path(file: usize) -> String {
    format!("quotas{file}.rs")
}

fn raise(limits: Range<usize>, is_answered: bool) -> Value {
    let doubt = |limit: usize| {
        let mut doubt = json!({
            "operator": "quantify", "kind": "code", "impact": "high",
            "doubt": format!("What is QUOTA_{limit}_BYTES?"),
            "claim": format!("QUOTA_{limit}_BYTES is {limit}."),
        });
        if is_answered {
            let citation =
                json!({"source": path(limit / FINDINGS_A_RUN), "quote": definition(limit)});
            doubt["answer"] =
                json!({"status": "CONFIRMED", "resolution": "It is.", "citations": [citation]});
        }
        doubt
    };
    json!({"doubts": Vec::from_iter(limits.map(doubt))})
}

fn timed<T>(millis: &mut Vec<f64>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let value = work()?;
    millis.push(start.elapsed().as_secs_f64() * 1000.0);
    Ok(value)
}

fn median(mut millis: Vec<f64>) -> f64 {
    millis.sort_by(f64::total_cmp);
    millis[millis.len() / 2]
}
