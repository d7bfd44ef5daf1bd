//! `descartes recheck`

use std::path::PathBuf;

use anyhow::Result;
use descartes_engine::{Recheck, RunId};

use super::sheet::{BAD, FAINT, GOOD, PLAIN, STRONG, Sheet, counted};
use crate::app::App;
use crate::exit::Exit;
use crate::output;
use crate::render::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's id [default: the repository's latest run]
    run: Option<RunId>,
    /// The repository whose latest run is meant [default: this one]
    #[arg(long, value_name = "DIR", conflicts_with = "run")]
    root: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, app: &App) -> Result<Exit> {
    let recheck = app.descartes.recheck(args.run.as_ref(), args.root.as_deref()).await?;
    match args.format {
        Format::Text => sheet(&recheck).print()?,
        Format::Json => output::print_json(&recheck.to_json())?,
    }
    Ok(Exit::clear_if(recheck.holds()))
}

fn sheet(recheck: &Recheck) -> Sheet {
    let mut sheet = Sheet::new();
    for lapse in &recheck.lapses {
        sheet.gap();
        sheet.item(BAD, &format!("✗ {}. ", lapse.id), &lapse.claim);
        sheet.item(FAINT, "    receipt: ", &lapse.location);
        sheet.item(FAINT, "    now:     ", &lapse.why);
    }
    let (run, checked) = (&recheck.run_id, counted(recheck.checked, "receipt"));
    match (recheck.checked, recheck.lapses.len()) {
        (0, _) => sheet.heading(STRONG, &format!("Run {run} has no receipt to recheck.")),
        (_, 0) => sheet.heading(GOOD, &format!("Run {run}: {checked} rechecked, none stale")),
        (_, stale) => {
            sheet.heading(BAD, &format!("Run {run}: {checked} rechecked, {stale} stale"));
            sheet.item(PLAIN, "", "Doubt the plan again: only what has changed is judged afresh.");
        }
    }
    if recheck.passed_over > 0 {
        let passed_over = counted(recheck.passed_over, "receipt");
        sheet.item(PLAIN, "Not rechecked: ", &format!("{passed_over} from the web or the plan"));
    }
    sheet
}
