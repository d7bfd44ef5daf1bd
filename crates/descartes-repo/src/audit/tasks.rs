//! Whether a ticked task has a change behind it.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use descartes_core::words;
use descartes_plan::references::{Name, Named, Plan, Step, Task, Work};
use rustc_hash::FxHashSet;

use super::changed::Changed;
use super::traces::{Trace, gained, lost, redefiner};
use super::{AuditFinding, AuditStatus, Auditor, Judged};
use crate::spelling::{is_prose, is_test};

const TASK_CHARS: usize = 100;
/// Every task has these, so they tie none to a change.
const BLAND: &str =
    "add create write implement update change modify handle remove delete new task step file code";
/// A shorter task, such as "Add type hints", can be done without any of its words.
const FEWEST_TERMS: usize = 3;

impl Auditor<'_> {
    /// `unbuilt` has the lines of the plan whose names were found not to be built.
    pub(super) fn judge_tasks(&self, unbuilt: &BTreeSet<usize>) -> Vec<AuditFinding> {
        let (steps, changed_terms, mut findings) = (&self.plan.steps, OnceCell::new(), Vec::new());
        for (index, step) in
            steps.iter().enumerate().filter(|(_, it)| it.work != Work::Traceless && !it.is_aside())
        {
            let Some(task) = step.task.as_ref().filter(|task| task.is_ticked) else { continue };
            let details = steps[index + 1..]
                .iter()
                .take_while(|it| it.task.is_none() && it.section == step.section);
            let named =
                Vec::from_iter(std::iter::once(step).chain(details).flat_map(|it| &it.names));
            let name = |named: &Named| &self.plan.claims[named.claim].name;
            let is_firm = |named: &Named| named.order.is_some_and(|order| order.is_firm);
            // Then its names have the findings, or it is about the plan itself.
            let speaks_for_task = |named: &&Named| match name(named) {
                Name::Path(path) => unbuilt.contains(&named.line) || self.is_plan(path),
                _ => is_firm(named),
            };
            if named.iter().any(speaks_for_task) {
                continue;
            }
            let terms = || changed_terms.get_or_init(|| self.changed_terms());
            let by_words = || self.judge_by_words(task, step.work, terms());
            let judged = match self.judge_by_subject(task, step.work) {
                Some(unbuilt) => unbuilt,
                // That its file has changed may be another task's doing.
                None if named.iter().any(|it| is_firm(it)) => match by_words() {
                    unbuilt if unbuilt.status == AuditStatus::NotBuilt => unbuilt,
                    _ => continue,
                },
                None => named
                    .iter()
                    .find_map(|it| self.touch(name(it)))
                    .map_or_else(by_words, Judged::built),
            };
            findings.push(judged.unless(task.is_optional).of(clipped(&task.text), Some(step.line)));
        }
        findings
    }

    /// What has changed of a name, in words.
    fn touch(&self, name: &Name) -> Option<String> {
        if let Name::Path(path) = name {
            return self.changed_under(path).next().map(|file| file.fate());
        }
        let files = &self.code_first;
        let on_line = gained(name, files)
            .filter(Trace::is_code)
            .or_else(|| lost(name, files).filter(Trace::is_code));
        let file = on_line.map(|it| it.file).or_else(|| redefiner(name, files))?;
        Some(format!("what it names has changed in {}", file.path()))
    }

    /// A task to write tests or docs is not built while none have changed, whatever it names.
    fn judge_by_subject(&self, task: &Task, work: Work) -> Option<Judged> {
        let opening = Vec::from_iter(task.text.split_whitespace().take(4).map(str::to_lowercase));
        let is_about =
            |subjects: &[&str]| opening.iter().any(|word| subjects.contains(&word.as_str()));
        let has_tests = |file: &Changed| {
            is_test(file.path())
                || (!is_prose(file.path())
                    && file.after.own_lines().any(|it| it.contains("assert") || is_test(it)))
        };
        let files = || self.changes.files.iter();
        if work == Work::Change && is_about(&["test", "tests"]) && !files().any(has_tests) {
            Some(Judged::not_built("it is ticked, and no test has changed"))
        } else if work == Work::Change
            && task.text.contains(" README")
            && !files().any(|file| is_prose(file.path()))
        {
            Some(Judged::not_built("it is ticked, and no document has changed"))
        } else {
            None
        }
    }

    fn judge_by_words(&self, task: &Task, work: Work, changed_terms: &FxHashSet<String>) -> Judged {
        let prose =
            Vec::from_iter(task.text.split(' ').filter(|word| !word.contains('/'))).join(" ");
        let terms = &words::terms(&prose) - &words::terms(BLAND);
        let terms =
            Vec::from_iter(terms.iter().filter(|term| term.chars().all(char::is_alphabetic)));
        let shared = terms.iter().filter(|term| changed_terms.contains(**term)).count();
        // A plan's words need not be in the language of its code.
        let is_comparable = terms.len() >= FEWEST_TERMS && terms.iter().all(|term| term.is_ascii());
        if self.changes.files.is_empty() {
            Judged::not_built("it is ticked, and nothing has changed")
        } else if work == Work::Change && is_comparable && shared * 4 < terms.len() {
            Judged::not_built("it is ticked, and no changed line or path is about it")
        } else {
            Judged::unsure("it is ticked, and nothing that it names shows its change")
        }
    }

    fn changed_terms(&self) -> FxHashSet<String> {
        let files = self.changes.files.iter();
        let texts = files
            .flat_map(|it| it.paths().chain(it.before.own_lines()).chain(it.after.own_lines()));
        // Stemming is slow, and most words come again and again.
        let distinct: FxHashSet<_> =
            texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        distinct.into_iter().flat_map(words::terms).collect()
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
