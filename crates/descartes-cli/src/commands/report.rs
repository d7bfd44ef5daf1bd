//! `descartes report`

use std::path::PathBuf;

use anyhow::Result;
use descartes_core::DoubtId;
use descartes_engine::Descartes;

use crate::exit::Exit;
use crate::input::Input;
use crate::named_run::NamedRun;
use crate::render::View;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's id, or the file of its record
    run: Input,
    /// The repository that a record is held against [default: this one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Show only this doubt, in full
    #[arg(long, value_name = "ID", group = "part")]
    doubt: Option<u32>,
    /// Show only the revised plan
    #[arg(long, group = "part")]
    plan: bool,
    /// Show only this page of the revised plan, from 1
    #[arg(long, value_name = "N", group = "part")]
    plan_page: Option<usize>,
    /// Show only this file of a revised plan that is in several
    #[arg(long, value_name = "NAME", conflicts_with = "doubt")]
    file: Option<String>,
    #[command(flatten)]
    view: View,
}

/// Showing a report is no judgement on its plan, so this exits with 0 whatever the verdict.
pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let root = args.root.as_deref();
    let outcome = match NamedRun::of(&args.run, root, descartes).await? {
        NamedRun::Stored(id) => descartes.report(&id).await?,
        NamedRun::Record(record) => descartes.open_record(*record, root).await?,
    };
    match args.doubt {
        Some(id) => args.view.doubt(&outcome, DoubtId(id))?,
        None if args.plan || args.plan_page.is_some() || args.file.is_some() => {
            args.view.plan(&outcome, args.file.as_deref(), args.plan_page)?
        }
        None => args.view.outcome(&outcome)?,
    }
    Ok(Exit::Clear)
}
