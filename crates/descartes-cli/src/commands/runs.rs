//! `descartes runs`

use std::path::PathBuf;

use anstyle::Style;
use anyhow::Result;
use descartes_engine::{Descartes, RUN_DAYS, RunId, RunSummary};
use serde_json::json;

use crate::exit::Exit;
use crate::output;
use crate::render::Format;
use crate::render::page::{BOLD, CAUTION, DIM, GOOD, PLAIN, Page, counted};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The repository whose runs to list [default: this one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// List the runs on every repository
    #[arg(long, short, conflicts_with = "root")]
    all: bool,
    /// How to print the result
    // A global value also travels up, where `format` names the demo's option.
    #[arg(id = "FORMAT", long = "format", value_enum, default_value_t, global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delete runs; what they added to memory stays
    Delete {
        /// The runs' ids
        #[arg(required = true, value_name = "RUN")]
        runs: Vec<RunId>,
    },
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    if let Some(Action::Delete { runs }) = args.action {
        descartes.delete_runs(&runs).await?;
        match args.format {
            Format::Text => output::print(&format!("Deleted {}.\n", counted(runs.len(), "run")))?,
            Format::Json => output::print_json(&json!({"deleted": runs}))?,
        }
        return Ok(Exit::Clear);
    }
    let runs = if args.all {
        descartes.all_runs().await?
    } else {
        descartes.runs(args.root.as_deref()).await?
    };
    args.format.print(&page(&runs, args.all), &json!({"runs": runs}))?;
    Ok(Exit::Clear)
}

fn page(runs: &[RunSummary], shows_roots: bool) -> Page {
    let mut page = Page::for_output();
    let Some(id_width) = runs.iter().map(|run| run.run_id.to_string().len()).max() else {
        let place = if shows_roots { "" } else { " on this repository" };
        page.paragraph(PLAIN, &format!("No runs{place}. `descartes doubt PLAN` starts one."));
        return page;
    };
    let columns =
        |id: &str, time: &str, state: &str| format!("{id:id_width$}  {time:16}  {state:10}  ");
    page.row(BOLD, &(columns("RUN", "STARTED (UTC)", "RESULT") + "PLAN"), "");
    for run in runs {
        let (style, state) = standing(run);
        let minute = format!("{:.16}", run.started.replace('T', " "));
        page.row(style, &columns(&run.run_id.to_string(), &minute, &state), &run.title);
        if let Some(root) = run.root.as_ref().filter(|_| shows_roots) {
            page.item(DIM, "  in ", &root.to_string_lossy());
        }
    }
    page.paragraph(DIM, &format!("A run is cleared after {RUN_DAYS} days without a change."));
    page
}

fn standing(run: &RunSummary) -> (Style, String) {
    match run.open_doubts {
        _ if !run.finished => (PLAIN, "unfinished".into()),
        _ if run.proceed => (GOOD, "proceed".into()),
        _ if run.stale => (CAUTION, "stale".into()),
        Some(open @ 1..) => (CAUTION, format!("{open} open")),
        _ => (CAUTION, "blocked".into()),
    }
}
