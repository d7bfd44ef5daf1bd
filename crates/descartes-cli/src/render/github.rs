//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use std::path::{Path, PathBuf};

use descartes_core::evidence::Presence;
use descartes_engine::{AuditFinding, AuditResult, AuditStatus, CheckResult};

use super::audited;
use crate::output::inert;

pub(crate) fn check(checked: &CheckResult) -> String {
    let mut annotations = Annotations::new(&checked.root, checked.plan_file.as_deref());
    for finding in &checked.findings {
        let (level, title) = match finding.status {
            Presence::Missing => ("error", "Missing"),
            Presence::Unsure => ("warning", "Unsure"),
            _ => continue,
        };
        let help = finding.suggestion.iter().map(|real| format!("; did you mean `{real}`?"));
        let message =
            format!("`{}`: {}{}", finding.reference, finding.why, String::from_iter(help));
        let file = annotations.plan_file(finding.file.as_deref());
        annotations.add(level, title, file.map(|it| (it, finding.line)), &message);
    }
    annotations.warnings(&checked.warnings);
    let [missing, unsure] = [Presence::Missing, Presence::Unsure].map(|it| checked.count(it));
    format!("{}{missing} missing, {unsure} unsure\n", annotations.text)
}

pub(crate) fn audit(audit: &AuditResult) -> String {
    let mut annotations = Annotations::new(&audit.root, audit.plan_file.as_deref());
    for finding in &audit.findings {
        let AuditFinding { reference, why, .. } = finding;
        let (level, title, file) = match finding.status {
            AuditStatus::NotBuilt => {
                ("error", "Not built", annotations.plan_file(finding.file.as_deref()))
            }
            AuditStatus::Unplanned => ("warning", "Unplanned", Some(audit.root.join(reference))),
            _ => continue,
        };
        let place = file.map(|file| (file, finding.line.unwrap_or(1)));
        annotations.add(level, title, place, &format!("`{reference}`: {why}"));
    }
    if let Some(run) = &audit.run {
        run.objections.iter().for_each(|it| annotations.add("warning", "Not approved", None, it));
        for lapse in audited::lapses(run).0 {
            annotations.add("warning", audited::CHANGED_UNDER, None, &audited::describe(lapse));
        }
        for check in &run.report.deferred {
            annotations.add("notice", audited::CHECKS, None, &check.claim);
        }
        audited::risks(run).for_each(|it| annotations.add("notice", audited::RISKS, None, &it));
    }
    annotations.warnings(&audit.warnings);
    format!("{}{}. {}\n", annotations.text, audited::counts(audit), AuditResult::LIMIT)
}

struct Annotations<'a> {
    root: &'a Path,
    plan_file: Option<&'a Path>,
    text: String,
}

impl<'a> Annotations<'a> {
    fn new(root: &'a Path, plan_file: Option<&'a Path>) -> Self {
        Self { root, plan_file, text: String::new() }
    }

    /// The one file of the plan, or the one of several that has this name.
    fn plan_file(&self, name: Option<&str>) -> Option<PathBuf> {
        name.map_or(self.plan_file.map(Path::to_owned), |name| {
            self.root.join(name).canonicalize().ok()
        })
    }

    /// A file is named from the top of its repository, and one outside that cannot be pointed to.
    fn add(&mut self, level: &str, title: &str, place: Option<(PathBuf, usize)>, message: &str) {
        let place = place.and_then(|(file, line)| {
            let file =
                file.strip_prefix(descartes_repo::project_of(self.root)).ok()?.to_string_lossy();
            let file = escape(&file.replace(std::path::MAIN_SEPARATOR, "/"));
            Some(format!("file={},line={line},", file.replace(':', "%3A").replace(',', "%2C")))
        });
        self.text +=
            &format!("::{level} {}title={title}::{}\n", place.unwrap_or_default(), escape(message));
    }

    fn warnings(&mut self, warnings: &[String]) {
        warnings.iter().for_each(|warning| self.add("warning", "Descartes", None, warning));
    }
}

/// A line of its own would be obeyed as a command.
fn escape(text: &str) -> String {
    inert::text(text).replace('%', "%25").replace('\n', "%0A")
}
