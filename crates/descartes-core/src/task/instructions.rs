//! Assembles each task's instructions from the files in `prompts/`.

use super::{Body, Task};
use crate::Operator;

macro_rules! prompt {
    ($name:literal) => {
        include_str!(concat!("../../prompts/", $name, ".md"))
    };
}

const DOUBT: &str = prompt!("doubt");
const ANSWER: &str = prompt!("answer");
const EDIT: &str = prompt!("edit");

pub(super) fn for_task(task: &Task) -> String {
    let list = |describe: fn(Operator) -> String, separator| {
        let described: Vec<String> = Operator::ALL.iter().copied().map(describe).collect();
        format!("operator: {}\n", described.join(separator))
    };
    let names = || list(|operator| operator.id().to_owned(), ", ");
    let questions = || list(|operator| format!("{operator} ({})", operator.question()), ", ");
    let in_full = || list(|it| format!("{it}: {} {}", it.question(), it.applies()), "\n");

    let parts: &[&str] = match (&*task.body, task.is_for_agent) {
        (Body::Draft { .. }, _) => &[prompt!("draft")],
        (Body::Raise(raise), true) if raise.pass == 1 => {
            &[prompt!("raise"), prompt!("raise-agent"), DOUBT, &questions(), ANSWER, EDIT]
        }
        (Body::Raise(_), true) => &[prompt!("raise-again"), prompt!("raise-again-agent"), &names()],
        (Body::Raise(raise), false) => {
            let again = if raise.pass == 1 { "" } else { prompt!("raise-again") };
            &[prompt!("raise"), prompt!("raise-model"), DOUBT, &in_full(), again]
        }
        (Body::Prune { .. }, _) => &[prompt!("prune")],
        (Body::Judge(_), true) => {
            &[prompt!("judge"), prompt!("judge-agent"), &names(), ANSWER, EDIT]
        }
        (Body::Judge(_), false) => {
            &[prompt!("judge"), prompt!("judge-model"), ANSWER, DOUBT, &names()]
        }
        (Body::Revise { .. }, _) => &[prompt!("revise"), EDIT],
    };
    let (opening, closing) = if task.is_for_agent {
        ("", prompt!("data"))
    } else {
        (concat!(prompt!("model"), prompt!("data")), "")
    };
    [opening, &parts.concat(), closing].concat().trim_end().to_owned()
}
