//! The input is a plan, a source, a claim and a quote, between `|`s. What settles must be there.

#![no_main]

use descartes_core::evidence::Corpus;
use descartes_core::{Audience, Brief, Inquiry, Status};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [plan, text, claim, quote] = input.splitn(4, '|').collect::<Vec<_>>()[..] else { return };
    let Ok(mut inquiry) = Inquiry::new(Brief::plan(plan).engine("fuzz", Audience::Agent)) else {
        return;
    };
    let citation = json!({"source": "a.rs", "quote": quote, "line": claim.len().checked_sub(8)});
    let mut raise = Some(json!({"doubts": [{
        "operator": "define", "kind": "code", "doubt": "?", "claim": claim, "about": quote,
        "answer": {"status": "CONFIRMED", "citations": [citation]},
    }]}));
    let evidence = Corpus::new().with("a.rs", text);
    let report =
        inquiry.run(&evidence, |_, _| raise.take().map(|it| it.to_string()).ok_or("silence"));
    if report.doubt_log.iter().any(|entry| entry.status == Status::Confirmed) {
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        assert!(squeeze(text).contains(&squeeze(quote)));
    }
    report.recheck(&evidence);
});
