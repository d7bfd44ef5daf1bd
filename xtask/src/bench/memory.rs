//! The cost of starting a run with many remembered findings.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::table::{Figure, Table};
use super::timing::{median, timed};
use crate::cargo::{self, Profile};
use crate::process::Project;
use crate::text::{items, text};

const PLAN: &str = "# Quotas\n\n1. Refuse an upload that is over its quota.\n2. Log the refusal.\n";
const FINDINGS: usize = 10_000;
const FINDINGS_A_RUN: usize = 100;
const DOUBTS_A_PASS: usize = 8;
const ROUNDS: usize = 41;

/// Milliseconds for each round.
#[derive(Default)]
struct Timings {
    start: Vec<f64>,
    first_pass: Vec<f64>,
}

pub(super) fn run() -> Result<Vec<Table>> {
    let binary = cargo::build_descartes(Profile::Release)?;
    let (empty, full) = (project(&binary)?, project(&binary)?);
    for file in 0..FINDINGS / FINDINGS_A_RUN {
        reply(&full, &start(&full)?, &raise(limits_in(file), true))?;
    }
    // Creating the store is no part of the comparison.
    start(&empty)?;

    let (mut without, mut with) = (Timings::default(), Timings::default());
    for round in 0..ROUNDS {
        let first = round * FINDINGS / ROUNDS;
        let doubts = raise(first..first + DOUBTS_A_PASS, false);
        for (project, timings, recalled) in
            [(&empty, &mut without, 0), (&full, &mut with, DOUBTS_A_PASS)]
        {
            let started = timed(&mut timings.start, || start(project))?;
            timed(&mut timings.first_pass, || reply(project, &started, &doubts))?;
            let settled =
                items(&project.call(&["report", text(&started["run_id"])])?["knowledge_base"])
                    .count();
            ensure!(settled == recalled, "{settled} doubts were recalled, and not {recalled}");
        }
    }

    let [start_without, start_with, pass_without, pass_with] =
        [without.start, with.start, without.first_pass, with.first_pass].map(median);
    let findings = items(&full.call(&["memory"])?["findings"]).count();
    Ok(vec![Table {
        title: "Memory".into(),
        method: format!(
            "Two copies of one repository, each with its own store. Real runs leave {FINDINGS} \
             findings in one. Then {ROUNDS} rounds take turns between them with the release binary: \
             `doubt` up to its first task, and a `step` that raises {DOUBTS_A_PASS} doubts. Medians, \
             process start included."
        ),
        figures: vec![
            Figure::counted("findings remembered", findings as f64, "").target(FINDINGS as f64..),
            Figure::timed("starting a run, with none", start_without, "ms"),
            Figure::timed("starting a run, with them", start_with, "ms"),
            Figure::timed("starting a run, ratio", start_with / start_without, "x").target(..=2.0),
            Figure::timed("first pass, searching for each doubt", pass_without, "ms"),
            Figure::timed("first pass, recalling each doubt", pass_with, "ms"),
        ],
    }])
}

fn project(binary: &Path) -> Result<Project> {
    let project = Project::new(binary)?.with("DESCARTES_DOUBT_BUDGET", FINDINGS_A_RUN.to_string());
    for file in 0..FINDINGS / FINDINGS_A_RUN {
        project.write(
            path(file),
            String::from_iter(limits_in(file).map(|it| definition(it) + "\n")),
        )?;
    }
    Ok(project)
}

fn start(project: &Project) -> Result<Value> {
    project.call(&["doubt", "--engine", "host", "--prompt", PLAN])
}

/// Answers the first task of `result`.
fn reply(project: &Project, result: &Value, reply: &Value) -> Result<Value> {
    let task = &result["next"]["tasks"][0]["id"];
    project.step(text(&result["run_id"]), &json!({"task": task, "reply": reply}))
}

fn limits_in(file: usize) -> Range<usize> {
    file * FINDINGS_A_RUN..(file + 1) * FINDINGS_A_RUN
}

fn definition(limit: usize) -> String {
    format!("pub const QUOTA_{limit}_BYTES: usize = {limit};")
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
