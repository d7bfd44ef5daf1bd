//! `descartes recheck`

use std::path::PathBuf;

use anyhow::Result;
use descartes_engine::{Descartes, Recheck};

use crate::exit::Exit;
use crate::input::Input;
use crate::named_run::NamedRun;
use crate::render::Format;
use crate::render::page::{BAD, DIM, GOOD, PLAIN, Page, counted};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's id, or the file of its record [default: the repository's latest run]
    run: Option<Input>,
    /// The repository whose latest run is meant, or that a record is held against [default: this one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let root = args.root.as_deref();
    let recheck = match &args.run {
        None => descartes.recheck(None, root).await?,
        Some(run) => match NamedRun::of(run, root, descartes).await? {
            NamedRun::Stored(id) => descartes.recheck(Some(&id), None).await?,
            NamedRun::Record(record) => descartes.recheck_record(*record, root).await?,
        },
    };
    args.format.print(&page(&recheck), &recheck.to_json())?;
    Ok(Exit::clear_if(recheck.holds()))
}

fn page(recheck: &Recheck) -> Page {
    let mut page = Page::for_output();
    for lapse in &recheck.lapses {
        page.gap();
        page.item(BAD, &format!("✗ {}. ", lapse.id), &lapse.claim);
        page.item(DIM, "    receipt: ", &lapse.location);
        page.item(DIM, "    now:     ", &lapse.why);
    }
    let (run, checked) = (&recheck.run_id, counted(recheck.checked, "receipt"));
    match (recheck.checked, recheck.lapses.len()) {
        (0, _) => page.heading(&format!("Run {run} has no receipt to recheck.")),
        (_, 0) => page.paragraph(GOOD, &format!("Run {run}: {checked} rechecked, none stale")),
        (_, stale) => {
            page.paragraph(BAD, &format!("Run {run}: {checked} rechecked, {stale} stale"));
            page.item(PLAIN, "", "Doubt the plan again: only what has changed is judged afresh.");
            let built = "If it has been built, `descartes audit` tells what it meant to change.";
            page.item(PLAIN, "", built);
        }
    }
    recheck.objections.iter().for_each(|objection| page.paragraph(BAD, objection));
    if recheck.passed_over > 0 {
        let passed_over = counted(recheck.passed_over, "receipt");
        let passed_over = passed_over + " from the web, the plan or the context";
        page.item(PLAIN, "Not rechecked: ", &passed_over);
    }
    page
}
