//! `descartes audit`

use std::path::PathBuf;

use anyhow::Result;
use descartes_engine::{AuditRequest, AuditStatus, Caller, Descartes};

use crate::exit::Exit;
use crate::input::{Input, Plan};
use crate::{output, render};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The plan's file, files or folder, or - for standard input
    #[arg(required = true)]
    plan: Vec<Input>,
    /// The branch or commit that the build began from
    #[arg(long, value_name = "REF")]
    base: String,
    /// The run that doubted the plan: its id, or the file of its record
    #[arg(long, value_name = "RUN|FILE")]
    run: Option<PathBuf>,
    /// The repository to read [default: the one around the working folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Also list what was built, and what the change does not show either way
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
    /// For a pull request
    #[value(alias = "md")]
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let mut request = match Plan::of(&args.plan)? {
        Plan::Paths(paths) => AuditRequest::plan_files(paths, args.base),
        Plan::Text(text) => AuditRequest::plan(text, args.base),
    };
    (request.root, request.run) = (args.root, args.run);
    let audit = descartes.audit(request, &Caller::command_line()).await?;
    match args.format {
        Form::Text => render::terminal::audit::page(&audit, args.all).print()?,
        Form::Json => output::print_json(&audit.to_full_json())?,
        Form::Markdown => output::print(&render::markdown::audit::report(&audit))?,
        Form::Github => output::print(&render::github::audit(&audit))?,
    }
    Ok(Exit::clear_if(audit.count(AuditStatus::NotBuilt) == 0))
}
