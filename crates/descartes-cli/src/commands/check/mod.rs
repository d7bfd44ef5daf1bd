//! `descartes check`

mod diagnostics;

use std::path::PathBuf;

use anyhow::Result;
use descartes_core::evidence::Presence;
use descartes_engine::{Caller, CheckRequest, Descartes};

use crate::exit::Exit;
use crate::input::{Input, Plan};
use crate::output;
use crate::render::github;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The plan's file, files or folder, or - for standard input
    #[arg(required = true)]
    plan: Vec<Input>,
    /// The repository to read [default: the one around the working folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Also list the names that exist, and those that the plan creates
    #[arg(long, short)]
    all: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Form,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Form {
    /// For people
    #[default]
    Text,
    /// The MCP tool's result
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let mut request = match Plan::of(&args.plan)? {
        Plan::Paths(paths) => CheckRequest::plan_files(paths),
        Plan::Text(text) => CheckRequest::plan(text),
    };
    request.root = args.root;
    let checked = descartes.check(request, &Caller::command_line()).await?;

    let name = match (&args.plan[..], &checked.plan_file) {
        ([Input::File(path)], _) if !path.is_dir() => path.display().to_string(),
        (_, Some(file)) => file.strip_prefix(&checked.root).unwrap_or(file).display().to_string(),
        (_, None) => "<stdin>".into(),
    };
    match args.format {
        Form::Text => diagnostics::page(&checked, &name, args.all).print()?,
        Form::Json => output::print_json(&checked.to_full_json())?,
        Form::Github => output::print(&github::check(&checked))?,
    }
    Ok(Exit::clear_if(checked.count(Presence::Missing) == 0))
}
