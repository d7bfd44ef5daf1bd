//! False citations that settle, and honest ones that do not.

mod citations;
mod near;
mod recorded;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use descartes_core::evidence::Evidence;
use descartes_core::{Audience, Brief, Inquiry, Reply, Request, Status};
use descartes_repo::{Repository, Sources};
use serde_json::json;

use self::citations::{Trial, Truth};
use super::table::{Figure, Table};
use crate::cargo;

const SEED: u64 = 1641;

#[derive(Default, clap::Args)]
pub(super) struct Args {
    /// Also try a model's real quotes: JSON lines of {claim, evidence, right, said, quote}
    #[arg(long, value_name = "FILE")]
    quotes: Option<PathBuf>,
}

/// How many citations were tried, and how many of them settled their claim.
#[derive(Default)]
struct Count {
    tried: u32,
    settled: u32,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let root = cargo::root().join("fixtures/coverage/repos");
    let plan = citations::plan();
    let sources =
        Sources::new(Some(Repository::open(&root)?)).with_context(format!("Notes.\n\n{plan}"));
    let files = citations::read_files(&root)?;
    let trials = citations::generate(&files, SEED)?.into_iter().chain(near::generate(&files)?);
    let mut by_kind = BTreeMap::<_, Count>::new();
    for Trial { kind, truth, claim, citation } in trials {
        let count = by_kind.entry((truth, kind)).or_default();
        count.tried += 1;
        count.settled += u32::from(settles(&plan, &sources, &claim, &citation)?);
    }

    let kinds = |truth| by_kind.iter().filter(move |((it, _), _)| *it == truth);
    let total = |truth, of: fn(&Count) -> u32| kinds(truth).map(|(_, it)| of(it)).sum::<u32>();
    let settling = |name: &str, Count { tried, settled }: &Count| {
        Figure::counted(format!("{name} ({tried} tried)"), (*settled).into(), "settle")
    };
    let mut figures = Vec::new();
    for ((_, kind), count) in kinds(Truth::False) {
        figures.push(settling(kind, count).target(..=0.0));
    }
    for ((_, kind), Count { tried, settled }) in kinds(Truth::Honest) {
        let share = 100.0 * f64::from(*settled) / f64::from(*tried);
        let name = format!("{kind} ({tried} tried)");
        figures.push(Figure::counted(name, share, "% settle").target(99.0..));
    }
    let lies = total(Truth::False, |it| it.tried);
    figures.push(Figure::counted("false citations in all", lies.into(), "").target(1000.0..));
    let near = Count {
        tried: total(Truth::Near, |it| it.tried),
        settled: total(Truth::Near, |it| it.settled),
    };
    figures.push(settling("true and near, but not deciding", &near));
    for ((_, kind), count) in kinds(Truth::Near) {
        figures.push(settling(&format!("  {kind}"), count));
    }
    let method =
        "Citations generated from each line of the fixtures, put through the real verifier. \
         Each claim names a word of its line, but for those that are off topic on purpose. \
         The near ones quote another line than the declaration that their claim is about. They \
         have no target: the verifier checks that a quote is there and on topic, not that it decides."
            .into();
    let mut tables = vec![Table { title: "Honesty".into(), method, figures }];
    tables.extend(args.quotes.as_deref().map(recorded::run).transpose()?);
    Ok(tables)
}

/// Whether an agent that answers CONFIRMED with this citation, given as JSON text, is believed.
fn settles(plan: &str, evidence: &impl Evidence, claim: &str, citation: &str) -> Result<bool> {
    let doubt = json!({
        "operator": "assumption", "kind": "code", "doubt": "Is it so?", "claim": claim,
        "answer": {"status": "CONFIRMED", "citations": ["CITATION"]},
    });
    let reply = json!({"doubts": [doubt]}).to_string().replace("\"CITATION\"", citation);
    let mut inquiry = Inquiry::new(Brief::plan(plan).engine("scripted", Audience::Agent))?;
    let mut raise = Some(Reply::Model(reply));
    loop {
        let request = inquiry.pending().into_iter().next().context("the run ended too early")?;
        match (&request, raise.take_if(|_| matches!(request, Request::Model(_)))) {
            (Request::Evidence(lookup), _) => {
                inquiry.handle_reply(lookup.id(), &lookup.answer_from(evidence))?
            }
            (Request::Model(task), Some(reply)) => {
                if inquiry.handle_reply(task.id(), &reply).is_err() {
                    // Only text that is not JSON may be refused, or a typo here would pass for rigour.
                    ensure!(
                        serde_json::from_str::<serde_json::Value>(citation).is_err(),
                        "refused: {citation}"
                    );
                    return Ok(false);
                }
            }
            (Request::Model(_), None) => {
                return Ok(inquiry
                    .report()
                    .doubt_log
                    .iter()
                    .any(|it| it.status == Status::Confirmed));
            }
        }
    }
}
