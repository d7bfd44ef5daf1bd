//! Whether a ticked task has a change behind it.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use descartes_core::words;
use descartes_plan::references::{Name, Plan, Step, Task};
use descartes_syntax::Role;
use rustc_hash::FxHashSet;

use super::{AuditFinding, AuditStatus, Auditor, Judged};

const TASK_CHARS: usize = 100;
/// Every task has these, so they tie none to a change.
const BLAND: &str =
    "add create write implement update change modify remove delete new task step file code";

impl Auditor<'_> {
    /// `unbuilt` has the lines of the plan whose names were found not to be built.
    pub(super) fn judge_tasks(&self, unbuilt: &BTreeSet<usize>) -> Vec<AuditFinding> {
        let changed_terms = LazyCell::new(|| self.changed_terms());
        let (steps, mut findings) = (&self.plan.steps, Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let Some(task) = step.task.as_ref().filter(|task| task.is_ticked && !task.is_traceless)
            else {
                continue;
            };
            let details = steps[index + 1..]
                .iter()
                .take_while(|it| it.task.is_none() && it.section == step.section);
            let names = || std::iter::once(step).chain(details.clone()).flat_map(|it| &it.names);
            // Its names have findings of their own.
            if names()
                .any(|it| it.order.is_some_and(|order| order.is_firm) || unbuilt.contains(&it.line))
            {
                continue;
            }
            let mut names = names().map(|it| &self.plan.claims[it.claim].name);
            if names.clone().any(|name| matches!(name, Name::Path(path) if self.is_plan(path))) {
                continue;
            }
            let traced = names.find_map(|name| self.touch(name)).map(Judged::built);
            let judged = traced
                .unwrap_or_else(|| self.judge_by_words(task, step.orders_change, &changed_terms));
            findings.push(judged.unless(task.is_optional).of(clipped(&task.text), Some(step.line)));
        }
        findings
    }

    /// What has changed of a name, in words.
    fn touch(&self, name: &Name) -> Option<String> {
        if let Name::Path(path) = name {
            return self.changed_under(path).next().map(|file| file.fate());
        }
        let on_line = self
            .gained(name)
            .into_iter()
            .chain(self.lost(name))
            .find(|it| it.seen.role > Role::Comment);
        let file = on_line.map(|it| it.file).or_else(|| self.redefiner(name))?;
        Some(format!("what it names has changed in {}", file.path()))
    }

    fn judge_by_words(
        &self,
        task: &Task,
        orders_change: bool,
        changed_terms: &FxHashSet<String>,
    ) -> Judged {
        let terms = &words::terms(&task.text) - &words::terms(BLAND);
        let terms = Vec::from_iter(terms.iter().filter(|term| term.contains(char::is_alphabetic)));
        let shared = terms.iter().filter(|term| changed_terms.contains(**term)).count();
        // A plan's words need not be in the language of its code.
        let is_comparable = !terms.is_empty() && terms.iter().all(|term| term.is_ascii());
        let is_unrelated =
            if orders_change { shared * 4 <= terms.len() } else { shared == 0 && terms.len() > 3 };
        if self.changes.files.is_empty() {
            Judged::not_built("it is ticked, and nothing has changed")
        } else if is_comparable && is_unrelated {
            Judged::not_built("it is ticked, and no changed line or path is about it")
        } else {
            Judged::unsure("it is ticked, and names nothing by which to find its change")
        }
    }

    fn changed_terms(&self) -> FxHashSet<String> {
        let mut terms = FxHashSet::default();
        for file in &self.changes.files {
            for text in file.paths().chain(file.before.own_lines()).chain(file.after.own_lines()) {
                words::for_each_term(text, |term| {
                    if !terms.contains(term) {
                        terms.insert(term.to_owned());
                    }
                });
            }
        }
        terms
    }

    /// Excuses what was ticked at the base already, if the build went on to tick more.
    pub(super) fn excuse_earlier_work(&self, findings: &mut [AuditFinding]) {
        fn ticked(step: &Step) -> Option<&str> {
            step.task.as_ref().filter(|task| task.is_ticked).map(|task| task.text.as_str())
        }
        let (before, steps) = (Plan::read(&self.changes.plan_before, None), &self.plan.steps);
        let earlier: FxHashSet<_> = before.steps.iter().filter_map(ticked).collect();
        if steps.iter().filter_map(ticked).all(|task| earlier.contains(task)) {
            return;
        }
        let is_earlier = |step: &Step| ticked(step).is_some_and(|task| earlier.contains(task));
        for finding in findings.iter_mut().filter(|it| it.status == AuditStatus::NotBuilt) {
            let Some(own) = steps.iter().rfind(|step| Some(step.line) <= finding.line) else {
                continue;
            };
            let mut tasks =
                steps.iter().filter(|it| it.section == own.section && it.task.is_some()).peekable();
            if is_earlier(own) || (tasks.peek().is_some() && tasks.all(is_earlier)) {
                finding.status = AuditStatus::Unsure;
                finding.why += ", but its task was ticked before the base";
            }
        }
    }
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(TASK_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
