//! Results as the user asked for them. Each format but JSON, which is the engine's, is a module.

pub(crate) mod inert;
mod page;
mod text;

use anyhow::Result;
use clap::{Args, ValueEnum};
use descartes_core::{DoubtId, Verdict};
use descartes_engine::Outcome;
use serde_json::json;

use crate::output;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// The MCP tool's result
    Json,
}

/// How a run is printed.
#[derive(Args)]
pub(crate) struct View {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
    /// Leave nothing out of the JSON, which otherwise stays within 40,000 characters
    #[arg(long)]
    full: bool,
}

impl View {
    pub(crate) fn outcome(&self, outcome: &Outcome) -> Result<()> {
        match self.format {
            Format::Text => output::print(&text::outcome(outcome)),
            Format::Json if self.full => output::print_json(&outcome.to_full_json()),
            Format::Json => output::print_json(&outcome.to_json()),
        }
    }

    pub(crate) fn doubt(&self, outcome: &Outcome, id: DoubtId) -> Result<()> {
        let json = outcome.doubt_json(id)?;
        match self.format {
            Format::Text => output::print(&text::doubt(outcome.report(), id)),
            Format::Json => output::print_json(&json),
        }
    }

    /// The revised plan, whole or one page of it.
    pub(crate) fn plan(&self, outcome: &Outcome, page: Option<usize>) -> Result<()> {
        let json = match page {
            Some(page) => outcome.plan_page_json(page)?,
            None => json!({"run_id": outcome.run_id(), "plan": outcome.report().plan}),
        };
        match self.format {
            Format::Text => output::print_document(json["plan"].as_str().unwrap_or_default()),
            Format::Json => output::print_json(&json),
        }
    }
}

impl Format {
    pub(crate) fn verdict(self, verdict: &Verdict) -> Result<()> {
        match self {
            Self::Text => output::print(&text::verdict(verdict)),
            Self::Json => output::print_json(&json!(verdict)),
        }
    }
}
