//! `descartes runs`

use std::path::PathBuf;

use anstyle::Style;
use anyhow::Result;
use descartes_engine::{RUN_DAYS, RunId, RunSummary};
use serde_json::json;

use super::sheet::{CAUTION, FAINT, GOOD, PLAIN, STRONG, Sheet, counted};
use crate::app::App;
use crate::exit::Exit;
use crate::output;
use crate::render::Format;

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

pub(super) async fn run(args: Args, app: &App) -> Result<Exit> {
    if let Some(Action::Delete { runs }) = args.action {
        app.descartes.delete_runs(&runs).await?;
        match args.format {
            Format::Text => output::print(&format!("Deleted {}.\n", counted(runs.len(), "run")))?,
            Format::Json => output::print_json(&json!({"deleted": runs}))?,
        }
        return Ok(Exit::Clear);
    }
    let runs = if args.all {
        app.descartes.all_runs().await?
    } else {
        app.descartes.runs(args.root.as_deref()).await?
    };
    match args.format {
        Format::Text => sheet(&runs, args.all).print()?,
        Format::Json => output::print_json(&json!({"runs": runs}))?,
    }
    Ok(Exit::Clear)
}

fn sheet(runs: &[RunSummary], shows_roots: bool) -> Sheet {
    let mut sheet = Sheet::new();
    let Some(id_width) = runs.iter().map(|run| run.run_id.to_string().len()).max() else {
        let place = if shows_roots { "" } else { " on this repository" };
        sheet.heading(PLAIN, &format!("No runs{place}. `descartes doubt PLAN` starts one."));
        return sheet;
    };
    let columns =
        |id: &str, time: &str, state: &str| format!("{id:id_width$}  {time:16}  {state:10}  ");
    sheet.row(STRONG, &(columns("RUN", "STARTED (UTC)", "RESULT") + "PLAN"), "");
    for run in runs {
        let (style, state) = standing(run);
        let minute = format!("{:.16}", run.started.replace('T', " "));
        sheet.row(style, &columns(&run.run_id.to_string(), &minute, &state), &run.title);
        if let Some(root) = run.root.as_ref().filter(|_| shows_roots) {
            sheet.item(FAINT, "  in ", &root.to_string_lossy());
        }
    }
    sheet.heading(FAINT, &format!("A run is cleared after {RUN_DAYS} days without a change."));
    sheet
}

fn standing(run: &RunSummary) -> (Style, String) {
    match run.open_doubts {
        _ if !run.finished => (PLAIN, "unfinished".into()),
        _ if run.proceed => (GOOD, "proceed".into()),
        Some(open @ 1..) => (CAUTION, format!("{open} open")),
        _ => (CAUTION, "blocked".into()),
    }
}
