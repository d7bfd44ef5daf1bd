//! Results as the user asked for them. Each format but JSON, which is the engine's, is a module
//! that lays out a [`Digest`].

mod audited;
mod change;
mod coverage;
mod digest;
mod exhibit;
pub(crate) mod github;
mod html;
mod inline;
mod live;
mod mark;
pub(crate) mod markdown;
pub(crate) mod page;
pub(crate) mod terminal;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use descartes_core::{DoubtId, Verdict};
use descartes_engine::{Outcome, State};
use serde_json::{Value, json};

use self::digest::{Digest, Provenance};
pub(crate) use self::live::Live;
use self::page::Page;
use crate::output;

/// The formats that every command has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// The MCP tool's result
    Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum ReportFormat {
    /// For a terminal
    #[default]
    Text,
    /// The MCP tool's result
    Json,
    /// For a pull request
    #[value(alias = "md")]
    Markdown,
    /// One self-contained page
    Html,
}

/// How a run is printed.
#[derive(Args)]
pub(crate) struct View {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Leave nothing out of the JSON, which otherwise stays within 40,000 characters
    #[arg(long)]
    full: bool,
}

impl View {
    pub(crate) fn outcome(&self, outcome: &Outcome) -> Result<()> {
        self.whole(outcome, &stored(outcome))
    }

    /// The demo's outcome, which says in every format that it is a recording.
    pub(crate) fn recording(&self, outcome: &Outcome) -> Result<()> {
        self.whole(outcome, &Digest::of(outcome, Provenance::Recording))
    }

    pub(crate) fn doubt(&self, outcome: &Outcome, id: DoubtId) -> Result<()> {
        let json = outcome.doubt_json(id)?;
        match self.format {
            ReportFormat::Text => {
                output::print_styled(&terminal::doubt(&stored(outcome), id, output::width()))
            }
            ReportFormat::Json => output::print_json(&json),
            ReportFormat::Markdown | ReportFormat::Html => {
                bail!("one doubt comes as text or json: leave out --doubt for the whole report")
            }
        }
    }

    /// The revised plan or one file of it, whole or one page.
    pub(crate) fn plan(
        &self,
        outcome: &Outcome,
        file: Option<&str>,
        page: Option<usize>,
    ) -> Result<()> {
        let json = match (file, page) {
            (Some(file), Some(page)) => outcome.file_page_json(file, page)?,
            (Some(file), None) => {
                let file = outcome.plan_file(file)?;
                json!({"run_id": outcome.run_id(), "file": file.name, "plan": file.text})
            }
            (None, Some(page)) => outcome.plan_page_json(page)?,
            (None, None) => json!({"run_id": outcome.run_id(), "plan": outcome.report().plan}),
        };
        match self.format {
            ReportFormat::Text | ReportFormat::Markdown => {
                output::print_document(json["plan"].as_str().unwrap_or_default())
            }
            ReportFormat::Json => output::print_json(&json),
            ReportFormat::Html => {
                bail!("the plan alone has no page: leave out --plan, and the report includes it")
            }
        }
    }

    fn whole(&self, outcome: &Outcome, run: &Digest) -> Result<()> {
        match self.format {
            ReportFormat::Text => output::print_styled(&match tasks(outcome) {
                Some(next) => terminal::tasks(run, &next, output::width()),
                None => terminal::report(run, output::width()),
            }),
            ReportFormat::Json => {
                let mut json = if self.full { outcome.to_full_json() } else { outcome.to_json() };
                if run.is_recording() {
                    json["recording"] = digest::RECORDING.into();
                }
                output::print_json(&json)
            }
            ReportFormat::Markdown => output::print(&markdown::report(run)),
            ReportFormat::Html => output::print(&html::page(run)?),
        }
    }
}

impl Format {
    pub(crate) fn print(self, page: &Page, json: &Value) -> Result<()> {
        match self {
            Self::Text => page.print(),
            Self::Json => output::print_json(json),
        }
    }

    pub(crate) fn verdict(self, verdict: &Verdict) -> Result<()> {
        match self {
            Self::Text => output::print_styled(&terminal::verdict(verdict, output::width())),
            Self::Json => output::print_json(&json!(verdict)),
        }
    }
}

fn stored(outcome: &Outcome) -> Digest<'_> {
    let provenance = if outcome.is_from_record() { Provenance::Record } else { Provenance::Stored };
    Digest::of(outcome, provenance(outcome.run_id().as_str()))
}

/// The tasks that this call hands out, if any.
fn tasks(outcome: &Outcome) -> Option<Value> {
    let mut result = (outcome.state() == State::NeedsReplies).then(|| outcome.to_json())?;
    result.get_mut("next").map(Value::take)
}
