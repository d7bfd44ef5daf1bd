//! `descartes search`

use std::path::PathBuf;

use anyhow::Result;
use descartes_engine::{Descartes, SearchResult};

use crate::exit::Exit;
use crate::input;
use crate::render::Format;
use crate::render::page::{DIM, PLAIN, Page, counted};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A question, a name or a stack trace, or - for standard input
    #[arg(required = true)]
    query: Vec<String>,
    /// The repository to read [default: the one around the working folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The most passages to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    /// How to print the passages
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let query = input::query(&args.query)?;
    let found = descartes.search(&query, args.root.as_deref(), args.limit).await?;
    args.format.print(&page(&found), &found.to_json())?;
    Ok(Exit::Clear)
}

fn page(found: &SearchResult) -> Page {
    let mut page = Page::for_output();
    for hit in &found.hits {
        page.heading(&format!("{}:{}-{}", hit.source, hit.start_line, hit.end_line));
        let digits = hit.end_line.to_string().len();
        for (number, line) in (hit.start_line..).zip(hit.text.lines()) {
            page.row(DIM, &format!("{number:>digits$} | "), line);
        }
    }
    match found.hits.len() {
        0 => page.heading("Nothing matches."),
        count => page.heading(&format!("{}, best first", counted(count, "passage"))),
    }
    if !found.searched.is_empty() {
        page.item(PLAIN, "Searched: ", &found.searched.join("; "));
    }
    page.warnings(&found.warnings);
    page
}
