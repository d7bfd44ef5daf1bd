//! `descartes memory`

use std::path::PathBuf;

use anyhow::Result;
use descartes_engine::{Descartes, Forget, Memory, Remembered};
use serde_json::json;

use crate::exit::Exit;
use crate::input::Input;
use crate::render::page::{BOLD, DIM, PLAIN, Page};
use crate::{named_run, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The repository whose memory is meant [default: this one]
    #[arg(long, value_name = "DIR", global = true)]
    root: Option<PathBuf>,
    /// How to print the result
    // A global value also travels up, where `format` names the demo's option.
    #[arg(id = "FORMAT", long = "format", value_enum, default_value_t, global = true)]
    format: Form,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Form {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// A document to keep or share
    Markdown,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Forget entries, so that they are judged or asked again
    Forget(Selection),
    /// Take the decisions in a run's record, so that they are not asked again
    Import {
        /// The record's file, or - for standard input
        record: Input,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Selection {
    /// The entries' numbers, as `descartes memory` lists them
    #[arg(value_name = "ID")]
    ids: Vec<u32>,
    /// Everything but your decisions
    #[arg(long)]
    findings: bool,
    /// Everything, your decisions too
    #[arg(long)]
    everything: bool,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let root = args.root.as_deref();
    if let Some(action) = args.action {
        let (count, what, done) = match action {
            Action::Forget(selection) => {
                (descartes.forget(root, selection.into()).await?, "Entries", "forgotten")
            }
            Action::Import { record } => {
                let record = named_run::record(&record)?;
                (descartes.import(record, root).await?, "New decisions", "imported")
            }
        };
        match args.format {
            Form::Json => output::print_json(&json!({done: count}))?,
            Form::Text | Form::Markdown => output::print(&format!("{what} {done}: {count}\n"))?,
        }
        return Ok(Exit::Clear);
    }
    let memory = descartes.memory(root).await?;
    match args.format {
        Form::Text => page(&memory).print()?,
        Form::Json => output::print_json(&memory.to_json())?,
        Form::Markdown => output::print_document(&memory.to_markdown())?,
    }
    Ok(Exit::Clear)
}

impl From<Selection> for Forget {
    fn from(selection: Selection) -> Self {
        match selection {
            Selection { everything: true, .. } => Self::Everything,
            Selection { findings: true, .. } => Self::Findings,
            Selection { ids, .. } => Self::Entries(ids),
        }
    }
}

fn page(memory: &Memory) -> Page {
    let mut page = Page::for_output();
    let root = memory.root.display();
    if memory.entries.is_empty() {
        page.paragraph(PLAIN, &format!("Nothing is remembered of {root} yet."));
        return page;
    }
    page.section("Your decisions", memory.decisions(), entry);
    page.section("Findings, verified again before each use", memory.findings(), entry);
    page.section("Unsettled until their evidence changes", memory.unsettled(), entry);
    page.paragraph(DIM, &format!("Remembered of {root}. `descartes memory forget ID` drops one."));
    page
}

fn entry(page: &mut Page, Remembered { id, memo, learned, expires, .. }: &Remembered) {
    let lead = format!("{id:>4}. ");
    let under = " ".repeat(lead.len());
    let mut notes = vec![learned.clone()];
    if memo.is_decision() {
        page.item(BOLD, &lead, memo.doubt());
    } else {
        page.item(BOLD, &lead, &format!("{}: {}", memo.status(), memo.claim()));
        notes.extend(memo.source());
    }
    notes.extend(expires.iter().map(|day| format!("expires {day}")));
    page.item(PLAIN, &under, memo.resolution());
    page.item(PLAIN, &under, &format!("({})", notes.join(", ")));
}
