//! `descartes doctor`

use anyhow::Result;
use descartes_engine::{Area, Caller, Descartes, Diagnosis, Health};

use crate::exit::Exit;
use crate::render::Format;
use crate::render::page::{BAD, CAUTION, DIM, GOOD, Page, counted};

#[derive(clap::Args)]
#[command(after_help = "Each configured model, and Exa, is sent one short, fixed question.")]
pub(crate) struct Args {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let diagnosis = descartes.doctor(&Caller::command_line()).await;
    args.format.print(&page(&diagnosis), &diagnosis.to_json())?;
    Ok(Exit::clear_if(diagnosis.is_healthy()))
}

fn page(diagnosis: &Diagnosis) -> Page {
    let mut page = Page::for_output();
    for checks in diagnosis.checks.chunk_by(|a, b| a.area == b.area) {
        page.heading(title(checks[0].area));
        for check in checks {
            let (style, mark) = match check.health {
                Health::Ok => (GOOD, "  ✓ "),
                Health::Problem { .. } => (BAD, "  ✗ "),
                _ => (DIM, "  - "),
            };
            page.item(style, mark, &format!("{}: {}", check.name, check.detail));
            if let Some(remedy) = check.remedy() {
                page.item(CAUTION, "    fix: ", remedy);
            }
        }
    }
    match diagnosis.checks.iter().filter(|check| check.remedy().is_some()).count() {
        0 => page.paragraph(GOOD, "No problems found."),
        count => page.paragraph(BAD, &format!("{} found.", counted(count, "problem"))),
    }
    page
}

fn title(area: Area) -> &'static str {
    match area {
        Area::Engine => "Engine",
        Area::Key => "Keys",
        Area::Model => "Models",
        Area::Web => "Web search",
        Area::Root => "Repository",
        Area::Store => "Store",
        _ => "Settings",
    }
}
