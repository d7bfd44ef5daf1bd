//! The ways of reviewing a plan that are compared.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use descartes_core::{Report, Status};
use serde::Deserialize;
use serde_json::{Value, json};

use super::case::{Case, read_json};
use super::score::{Point, Score, Stance};
use crate::process;
use crate::text::squeeze;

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
        let home = tempfile::tempdir()?;
        let program =
            Program { descartes, case, home: home.path(), is_live: matches!(self, Self::Live(_)) };
        match self {
            Self::Nothing => Ok(Vec::new()),
            Self::Check => program.check(),
            Self::Template => points_of(program.doubt("template")?),
            Self::SinglePass => single_pass(case),
            Self::Loop => points_of(program.replay()?),
            Self::Live(engine) => points_of(program.doubt(engine)?),
        }
    }
}

/// The real binary, with a store of its own.
struct Program<'a> {
    descartes: &'a Path,
    case: &'a Case,
    home: &'a Path,
    is_live: bool,
}

impl Program<'_> {
    fn call(&self, args: &[&dyn AsRef<OsStr>]) -> Result<Value> {
        let mut command = Command::new(self.descartes);
        if self.is_live {
            command.env("DESCARTES_HOME", self.home);
        } else {
            process::isolate(&mut command, self.home);
        }
        command.env("DESCARTES_ROOT", &self.case.repository).args(args).args(["--format", "json"]);
        Ok(serde_json::from_str(&process::verdict(&mut command)?)?)
    }

    fn check(&self) -> Result<Vec<Point>> {
        let result = self.call(&[&"check", &self.case.folder.join("plan.md")])?;
        let findings = result["findings"].as_array().context("no findings")?;
        let missing = findings.iter().filter(|finding| finding["status"] == "missing");
        Ok(missing
            .map(|it| Point {
                text: it["reference"].to_string(),
                stance: Stance::Wrong,
                is_grounded: true,
            })
            .collect())
    }

    fn doubt(&self, engine: &str) -> Result<Value> {
        self.call(&[&"doubt", &self.case.folder.join("plan.md"), &"--engine", &engine, &"--full"])
    }

    /// Gives the recorded replies to the tasks in turn.
    fn replay(&self) -> Result<Value> {
        #[derive(Deserialize)]
        struct Recording {
            replies: Vec<Value>,
        }
        let Recording { replies } = read_json(&self.case.folder.join("loop.json"))?;
        let mut result = self.doubt("host")?;
        let run = result["run_id"].as_str().context("no run id")?.to_owned();
        let file = self.home.join("reply.json");
        for recorded in replies {
            let task = &result["next"]["tasks"][0];
            ensure!(
                task["kind"] == recorded["kind"],
                "the run asks for {}, but the recording has {}",
                task["kind"],
                recorded["kind"]
            );
            fs::write(&file, json!({"task": task["id"], "reply": recorded["reply"]}).to_string())?;
            result = self.call(&[&"step", &run, &file, &"--full"])?;
        }
        ensure!(result["state"] == "finished", "the recording ends before the run does");
        Ok(result)
    }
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
