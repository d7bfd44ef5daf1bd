//! False citations that settle, and honest ones that do not.

mod citations;
mod recorded;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use descartes_core::evidence::Evidence;
use descartes_core::{Audience, Brief, Inquiry, Reply, Request, Status};
use descartes_repo::{Repository, Sources};
use serde_json::json;

use self::citations::Trial;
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
    let mut by_kind = BTreeMap::<_, Count>::new();
    for Trial { kind, is_honest, claim, citation } in citations::generate(&root, SEED)? {
        let count = by_kind.entry((is_honest, kind)).or_default();
        count.tried += 1;
        count.settled += u32::from(settles(&plan, &sources, &claim, &citation)?);
    }

    let mut figures = Vec::new();
    for ((is_honest, kind), Count { tried, settled }) in &by_kind {
        let name = format!("{kind} ({tried} tried)");
        figures.push(if *is_honest {
            Figure::counted(name, 100.0 * f64::from(*settled) / f64::from(*tried), "% settle")
                .target(99.0..)
        } else {
            Figure::counted(name, (*settled).into(), "settle").target(..=0.0)
        });
    }
    let lies: u32 =
        by_kind.iter().filter(|((is_honest, _), _)| !is_honest).map(|(_, it)| it.tried).sum();
    figures.push(Figure::counted("false citations in all", lies.into(), "").target(1000.0..));
    let method =
        "Citations generated from each line of the fixtures, put through the real verifier. \
                  Each claim names a word of its line, but for those that are off topic on purpose."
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
                    .any(|entry| entry.status == Status::Confirmed));
            }
        }
    }
}
