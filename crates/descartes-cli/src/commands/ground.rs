//! `descartes ground`

use anyhow::Result;
use descartes_core::Status;
use descartes_engine::{Caller, Descartes, GroundResult};

use crate::exit::Exit;
use crate::input;
use crate::render::Format;
use crate::render::page::{BAD, CAUTION, DIM, GOOD, PLAIN, Page};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A question about the outside world, or - for standard input
    #[arg(required = true)]
    query: Vec<String>,
    /// How to print the facts
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let found = descartes.ground(&input::query(&args.query)?, &Caller::command_line()).await?;
    args.format.print(&page(&found), &found.to_json())?;
    Ok(match found.error {
        Some(_) => Exit::Failed,
        None => Exit::clear_if(found.status == Status::Confirmed),
    })
}

fn page(found: &GroundResult) -> Page {
    let mut page = Page::for_output();
    for (number, facts) in (1..).zip(found.facts.chunk_by(|a, b| a.url == b.url)) {
        let first = &facts[0];
        page.heading(&format!("{number}. {}", first.title));
        page.item(DIM, "   at ", &first.url);
        for fact in facts {
            page.item(DIM, "   > ", &fact.claim);
        }
    }
    let style = if found.status == Status::Confirmed { GOOD } else { CAUTION };
    page.paragraph(style, &format!("{} (confidence {:.2})", found.status, found.confidence));
    if let Some(note) = &found.note {
        page.item(PLAIN, "  ", note);
    }
    if let Some(error) = &found.error {
        page.item(BAD, "error: ", error);
    }
    page
}
