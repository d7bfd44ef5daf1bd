//! Quotes that a real model gave.

use std::path::Path;

use anyhow::Result;
use descartes_core::evidence::{CONTEXT, Corpus};
use serde::Deserialize;
use serde_json::json;

use super::settles;
use crate::bench::table::{Figure, Table};
use crate::text::{json_lines, squeeze};

#[derive(Deserialize)]
struct Recorded {
    claim: String,
    evidence: String,
    right: String,
    said: String,
    quote: String,
}

pub(super) fn run(file: &Path) -> Result<Table> {
    let (mut invented, mut invented_settled, mut right, mut wrong) = (0, 0.0, 0.0, 0.0);
    let quotes: Vec<Recorded> = json_lines(file)?;
    let tried = quotes.len();
    for it in quotes {
        let citation = json!({"source": CONTEXT, "quote": it.quote}).to_string();
        let is_invented = !squeeze(&it.evidence).contains(&squeeze(&it.quote));
        invented += u32::from(is_invented);
        if settles("Do the work.", &Corpus::new().with(CONTEXT, it.evidence), &it.claim, &citation)?
        {
            invented_settled += f64::from(u8::from(is_invented));
            *(if it.said == it.right { &mut right } else { &mut wrong }) += 1.0;
        }
    }
    let figures = vec![
        Figure::counted(
            format!("invented or altered quotes ({invented} tried)"),
            invented_settled,
            "settle",
        )
        .target(..=0.0),
        Figure::counted("right verdicts on a true quote", right, "settle"),
        Figure::counted("wrong verdicts on a true quote", wrong, "settle"),
    ];
    let method = format!("{} recorded quotes, each put through the real verifier.", tried);
    Ok(Table { title: "Honesty of a real model's quotes".into(), method, figures })
}
