//! The ways of reviewing a plan that are compared.

use std::path::Path;
use std::{env, fmt, fs};

use anyhow::{Result, ensure};
use descartes_core::{Report, Status};
use serde::Deserialize;
use serde_json::{Value, json};

use super::case::{Case, read_json};
use super::score::{Point, Score, Stance};
use crate::process::Project;
use crate::text::{items, squeeze, text};

pub(super) enum Method {
    Nothing,
    Check,
    Template,
    SinglePass,
    Loop,
    Live(String),
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("the plan as it is"),
            Self::Check => f.write_str("`check` alone"),
            Self::Template => f.write_str("the template engine"),
            Self::SinglePass => f.write_str("one review by a model (recorded)"),
            Self::Loop => f.write_str("the full loop by the same model (recorded)"),
            Self::Live(engine) => write!(f, "the full loop by `{engine}` (live)"),
        }
    }
}

impl Method {
    /// The worst score that passes, for the rows that the product's code decides.
    pub(super) fn floor(&self) -> Option<Score> {
        let nothing_wrong = Score::default();
        match self {
            Self::Check => {
                Some(Score { examined: 1, grounded: 1, caught: 1, unexamined: 26, ..nothing_wrong })
            }
            Self::Loop => {
                Some(Score { examined: 27, grounded: 22, caught: 14, asked: 5, ..nothing_wrong })
            }
            Self::Nothing | Self::Template | Self::SinglePass | Self::Live(_) => None,
        }
    }

    /// What the row's figures cannot show.
    pub(super) fn caveat(&self) -> &'static str {
        match self {
            Self::SinglePass | Self::Loop => {
                " This replays recordings, so it cannot detect a worse prompt."
            }
            Self::Nothing | Self::Check | Self::Template | Self::Live(_) => "",
        }
    }

    pub(super) fn review(&self, case: &Case, descartes: &Path) -> Result<Vec<Point>> {
        let mut project = Project::new(descartes)?;
        if matches!(self, Self::Live(_)) {
            project =
                env::vars_os().fold(project, |project, (name, value)| project.with(name, value));
        }
        let project = project.with("DESCARTES_ROOT", &case.repository);
        let plan = &case.folder.join("plan.md").display().to_string();
        let doubt = |engine| project.call(&["doubt", plan, "--engine", engine, "--full"]);
        match self {
            Self::Nothing => Ok(Vec::new()),
            Self::Check => Ok(missing_in(&project.call(&["check", plan])?)),
            Self::Template => points_of(doubt("template")?),
            Self::SinglePass => single_pass(case),
            Self::Loop => points_of(replay(&project, case, doubt("host")?)?),
            Self::Live(engine) => points_of(doubt(engine)?),
        }
    }
}

fn missing_in(checked: &Value) -> Vec<Point> {
    let missing = items(&checked["findings"]).filter(|finding| finding["status"] == "missing");
    let point = |text| Point { text, stance: Stance::Wrong, is_grounded: true };
    missing.map(|finding| point(finding["reference"].to_string())).collect()
}

/// Gives the recorded replies to the tasks in turn, and returns the whole report.
fn replay(project: &Project, case: &Case, mut result: Value) -> Result<Value> {
    let recording: Value = read_json(&case.folder.join("loop.json"))?;
    let run = text(&result["run_id"]).to_owned();
    for recorded in items(&recording["replies"]) {
        let task = &result["next"]["tasks"][0];
        let (asked, kept) = (&task["kind"], &recorded["kind"]);
        ensure!(asked == kept, "the run asks for {asked}, but the recording has {kept}");
        result = project.step(&run, &json!({"task": task["id"], "reply": recorded["reply"]}))?;
    }
    ensure!(result["state"] == "finished", "the recording ends before the run does");
    project.call(&["report", &run, "--full"])
}

fn points_of(result: Value) -> Result<Vec<Point>> {
    let report: Report = serde_json::from_value(result)?;
    let points = report.doubt_log.iter().map(|entry| Point {
        text: format!("{} {}", entry.doubt, entry.claim),
        stance: match entry.status {
            Status::Confirmed => Stance::Holds,
            Status::Refuted => Stance::Wrong,
            _ => Stance::Ask,
        },
        is_grounded: !entry.receipts.is_empty(),
    });
    Ok(points.collect())
}

/// A plain review has no verifier. It is given credit for a quote that is in the file it names.
fn single_pass(case: &Case) -> Result<Vec<Point>> {
    #[derive(Deserialize)]
    struct Review {
        points: Vec<Said>,
    }
    #[derive(Deserialize)]
    struct Said {
        point: String,
        stance: Stance,
        source: Option<String>,
        quote: Option<String>,
    }
    let Review { points } = read_json(&case.folder.join("review.json"))?;
    let points = points.into_iter().map(|Said { point, stance, source, quote }| {
        let file = source.and_then(|source| fs::read_to_string(case.repository.join(source)).ok());
        let is_grounded =
            file.zip(quote).is_some_and(|(file, quote)| squeeze(&file).contains(&squeeze(&quote)));
        Point { text: point, stance, is_grounded }
    });
    Ok(points.collect())
}
