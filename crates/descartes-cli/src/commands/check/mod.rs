//! `descartes check`

mod diagnostics;

use std::path::PathBuf;

use anyhow::Result;
use descartes_core::evidence::Presence;
use descartes_core::limits;
use descartes_engine::{Caller, CheckRequest};

use crate::app::App;
use crate::exit::Exit;
use crate::input::Input;
use crate::output;
use crate::render::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The plan's file, or - for standard input
    plan: Input,
    /// The repository to read [default: the one around the working folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Also list the names that exist, and those that the plan creates
    #[arg(long, short)]
    all: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, app: &App) -> Result<Exit> {
    let mut request = match &args.plan {
        // The engine reads a file itself, to keep that file out of the evidence.
        Input::File(path) if path.is_file() => CheckRequest::plan_file(path),
        stream => CheckRequest::plan(stream.read("plan", limits::PLAN_BYTES)?),
    };
    request.root = args.root;
    let checked = app.descartes.check(request, &Caller::command_line()).await?;

    let name = match &args.plan {
        Input::File(path) => path.display().to_string(),
        Input::Stdin => "<stdin>".into(),
    };
    match args.format {
        Format::Text => diagnostics::page(&checked, &name, args.all).print()?,
        Format::Json => output::print_json(&checked.to_full_json())?,
    }
    Ok(Exit::clear_if(checked.count(Presence::Missing) == 0))
}
