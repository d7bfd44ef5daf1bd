//! `descartes apply`

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use descartes_engine::{CorrectedFile, Corrections, Descartes, RunId};
use serde_json::{Value, json};
use similar::TextDiff;

use crate::exit::Exit;
use crate::output;
use crate::render::Format;
use crate::render::page::{BAD, GOOD, PLAIN, Page, counted};

/// Past this the diff is coarser, and still right.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's id
    run: RunId,
    /// Print the change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Writing the corrections is no judgement on the plan, so this exits with 0 whatever the verdict.
pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let corrections = descartes.corrections(&args.run).await?;
    if !args.dry_run {
        corrections.write()?;
    }
    let verdict = descartes.verdict(&args.run).await?;
    match args.format {
        Format::Json => {
            let file =
                |it: &CorrectedFile| json!({"path": it.path, "edits": it.edits, "diff": diff(it)});
            output::print_json(&json!({
                "run_id": args.run,
                "dry_run": args.dry_run,
                "files": Value::from_iter(corrections.files.iter().map(file)),
                "proceed": verdict.proceed,
                "blocking_questions": verdict.blocking_questions,
            }))?;
        }
        Format::Text if args.dry_run && !corrections.files.is_empty() => {
            output::print_document(&String::from_iter(corrections.files.iter().map(diff)))?;
        }
        Format::Text => {
            let mut page = Page::for_output();
            page.paragraph(GOOD, &summary(&corrections));
            if !verdict.proceed {
                page.paragraph(BAD, "The plan is not approved as it stands:");
                verdict.blocking_questions.iter().for_each(|it| page.item(PLAIN, "  - ", it));
            }
            page.print()?;
        }
    }
    Ok(Exit::Clear)
}

/// What was written, in a sentence.
pub(super) fn summary(corrections: &Corrections) -> String {
    let written = corrections.files.iter().map(|file| match file.edits {
        0 => format!("the marked block to {}", shown(&file.path)),
        edits => format!("{} to {}", counted(edits, "edit"), shown(&file.path)),
    });
    match Vec::from_iter(written).join(", ") {
        nothing if nothing.is_empty() => "The plan's text needs no change.".into(),
        written => format!("Wrote {written}."),
    }
}

fn diff(file: &CorrectedFile) -> String {
    let name = shown(&file.path);
    let lines = TextDiff::configure().timeout(PATIENCE).diff_lines(&file.before, &file.after);
    lines.unified_diff().header(&name, &name).to_string()
}

fn shown(path: &Path) -> String {
    let here = std::env::current_dir().and_then(|it| it.canonicalize()).unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
