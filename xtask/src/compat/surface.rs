//! What a program can rely on, one line for each fact, and which changes to it are breaks.

use std::collections::{BTreeMap, BTreeSet};

const REQUIRED: &str = " required";

#[derive(Default)]
pub(super) struct Surface {
    facts: BTreeSet<String>,
    /// For each fact that demands something of a caller, the fact that says which callers.
    owners: BTreeMap<String, String>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Changes<'a> {
    pub(super) breaks: Vec<String>,
    pub(super) added: Vec<&'a str>,
}

impl Surface {
    pub(super) fn add(&mut self, fact: String) {
        self.facts.insert(fact);
    }

    /// Notes that whoever uses `owner`, which is a fact, must give `argument`.
    pub(super) fn require(&mut self, argument: &str, owner: &str) {
        let fact = format!("{argument}{REQUIRED}");
        self.owners.insert(fact.clone(), owner.to_owned());
        self.add(fact);
    }

    pub(super) fn has(&self, fact: &str) -> bool {
        self.facts.contains(fact)
    }

    pub(super) fn changes_from(&self, promised: &BTreeSet<&str>) -> Changes<'_> {
        let mut changes = Changes::default();
        // A demand that is dropped hurts no caller.
        for fact in promised.iter().filter(|fact| !self.has(fact) && !fact.ends_with(REQUIRED)) {
            changes.breaks.push(format!("gone or changed: {fact}"));
        }
        for fact in self.facts.iter().filter(|fact| !promised.contains(fact.as_str())) {
            if self.owners.get(fact).is_some_and(|owner| promised.contains(owner.as_str())) {
                changes.breaks.push(format!("a new demand: {fact}"));
            } else {
                changes.added.push(fact);
            }
        }
        changes
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::compat::{flags, tools};

    const TOOL: &str = "tool step\ntool step argument id string\ntool step argument id required";
    const COMMAND: &str = "command audit\nflag audit --base VALUE\nvalue audit --base main";

    #[track_caller]
    fn check(surface: &Surface, promised: &str, breaks: &[&str], added: &[&str]) {
        let breaks = breaks.iter().map(ToString::to_string).collect();
        let changes = surface.changes_from(&promised.lines().collect());
        assert_eq!(changes, Changes { breaks, added: added.to_vec() });
    }

    fn step(properties: Value, required: &[&str]) -> Surface {
        let mut surface = Surface::default();
        tools::read("step", &json!({"properties": properties, "required": required}), &mut surface);
        surface
    }

    fn audit(usage: &str, option: &str) -> Surface {
        let mut surface = Surface::default();
        let help = format!("Usage: descartes audit {usage}\n\nOptions:\n      {option}\n");
        flags::read("audit", &help, &mut surface);
        surface
    }

    #[test]
    fn a_fact_that_is_gone_or_changed_is_a_break() {
        let gone = ["gone or changed: tool step argument id string"];
        check(&step(json!({"id": {"type": "string"}}), &["id"]), TOOL, &[], &[]);
        check(&step(json!({}), &[]), TOOL, &gone, &[]);
        let retyped = step(json!({"id": {"type": "integer"}}), &["id"]);
        check(&retyped, TOOL, &gone, &["tool step argument id integer"]);
        let narrowed = audit("[OPTIONS]", "--base <REF>  Where it began");
        check(&narrowed, COMMAND, &["gone or changed: value audit --base main"], &[]);
    }

    #[test]
    fn a_new_demand_on_old_callers_is_a_break() {
        let both = step(json!({"id": {"type": "string"}, "n": {"type": "integer"}}), &["id", "n"]);
        let demand = ["a new demand: tool step argument n required"];
        check(&both, TOOL, &demand, &["tool step argument n integer"]);
        let needed = audit("--base <REF>", "--base <REF>  [possible values: main]");
        check(&needed, COMMAND, &["a new demand: flag audit --base required"], &[]);
    }

    #[test]
    fn a_dropped_demand_or_that_of_a_new_tool_is_no_break() {
        let id = json!({"id": {"type": "string"}});
        check(&step(id.clone(), &[]), TOOL, &[], &[]);
        let all = ["tool step", "tool step argument id required", "tool step argument id string"];
        check(&step(id, &["id"]), "", &[], &all);
    }
}
