//! `descartes --selftest`: two real runs on a sample repository, with scripted replies.

use anyhow::{Result, anyhow, ensure};
use descartes_core::Status;
use descartes_engine::{Caller, Descartes, DoubtRequest, Outcome, State, TaskReply};
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::output;
use crate::scratch::Scratch;

const SOURCE: &str = "pool.rs";
const TRUTH: &str = "pub const POOL_SIZE: usize = 4;";
const INVENTION: &str = "pub const POOL_SIZE: usize = 16;";
const WRONG: &str = "holds sixteen connections";
const RIGHT: &str = "holds four connections";
const MOST_STEPS: usize = 10;

pub(crate) async fn run() -> Result<Exit> {
    let scratch = Scratch::with(&[(SOURCE, TRUTH)])?;
    let descartes = scratch.open("store");

    let honest = whole_run(&descartes, "REFUTED", TRUTH).await?;
    let report = honest.report();
    let is_refuted = report.doubt_log.iter().any(|entry| {
        entry.status == Status::Refuted && entry.source == Some(format!("{SOURCE}:1"))
    });
    check("a true quote refutes a false claim, with a receipt", is_refuted)?;
    check("the plan is corrected", report.plan.contains(RIGHT) && !report.plan.contains(WRONG))?;
    check("the run converges and proceeds", report.converged && honest.verdict().proceed)?;

    // A store of its own, since the first remembers the truth.
    let invented = whole_run(&scratch.open("empty-store"), "CONFIRMED", INVENTION).await?;
    let is_open = matches!(&invented.report().doubt_log[..], [only] if only.status.is_open());
    check("an invented quote settles nothing, and blocks", is_open && !invented.verdict().proceed)?;

    drop(descartes);
    let reopened = scratch.open("store").report(honest.run_id()).await?;
    check("the store returns the same report after a restart", reopened.report() == report)?;
    output::print("The self-test passed.\n")?;
    Ok(Exit::Clear)
}

fn check(what: &str, holds: bool) -> Result<()> {
    ensure!(holds, "the self-test failed at \"{what}\": report this, with `descartes --version`");
    output::print(&format!("ok  {what}\n"))
}

/// Plays an agent that raises one doubt, and answers it with `status` and `quote` whenever asked.
async fn whole_run(descartes: &Descartes, status: &str, quote: &str) -> Result<Outcome> {
    let answer = json!({
        "status": status,
        "resolution": "The constant gives the pool's size.",
        "citations": [{"source": SOURCE, "quote": quote}],
    });
    let mut doubts = vec![json!({
        "operator": "assumption",
        "kind": "code",
        "impact": "high",
        "doubt": "How large is the pool?",
        "claim": format!("The pool {WRONG}"),
        "answer": answer,
    })];

    let caller = Caller::command_line();
    let plan = format!("The pool {WRONG}, so start one worker for each.");
    let mut outcome = descartes.doubt(DoubtRequest::plan(plan), &caller).await?;
    for _ in 0..MOST_STEPS {
        if outcome.state() == State::Finished {
            return Ok(outcome);
        }
        let tasks = outcome.tasks().iter();
        let replies =
            tasks.map(|task| TaskReply::new(task.id(), reply(&json!(task), &mut doubts, &answer)));
        outcome = descartes.step(outcome.run_id(), replies.collect(), &caller).await?;
    }
    Err(anyhow!("the self-test failed: its run did not end within {MOST_STEPS} steps"))
}

fn reply(task: &Value, unraised: &mut Vec<Value>, answer: &Value) -> Value {
    match task["kind"].as_str() {
        Some("judge") => {
            let mut answer = answer.clone();
            answer["id"] = task["doubts"][0]["id"].clone();
            json!({"answers": [answer]})
        }
        Some("revise") => {
            let because = [&task["findings"][0]["id"]];
            json!({"edits": [{"find": WRONG, "replace": RIGHT, "because": because}]})
        }
        _ => json!({"doubts": std::mem::take(unraised)}),
    }
}
