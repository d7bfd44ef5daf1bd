//! An audit as people read it. Each format lays out these same facts, in these same words.

use descartes_engine::{
    AuditFinding, AuditResult, AuditStatus, AuditedLapse, AuditedRun, LapseCause,
};

use super::digest::short_commit;
use super::page::counted;

/// Worst first, each with the title of its list.
pub(super) const STATUSES: [(AuditStatus, &str); 4] = [
    (AuditStatus::NotBuilt, "Not built"),
    (AuditStatus::Unplanned, "Unplanned"),
    (AuditStatus::Unsure, "Unsure"),
    (AuditStatus::Built, "Built"),
];

pub(super) const CHANGED_UNDER: &str = "Evidence that changed under the plan";
pub(super) const CHANGED_AS_MEANT: &str = "Evidence that the plan meant to change";
pub(super) const CHECKS: &str = "Still to check";
pub(super) const RISKS: &str = "Accepted risks";

pub(super) fn with_status(
    audit: &AuditResult,
    status: AuditStatus,
) -> impl Iterator<Item = &AuditFinding> {
    audit.findings.iter().filter(move |finding| finding.status == status)
}

pub(super) fn counts(audit: &AuditResult) -> String {
    let counts =
        STATUSES.map(|(status, title)| format!("{} {}", audit.count(status), title.to_lowercase()));
    let files = counted(audit.changed_files, "changed file");
    format!("{}, in {files} since {}", counts.join(", "), short_commit(&audit.base))
}

/// Where the plan says it: `line 3`, or `tasks.md:3`.
pub(super) fn place(finding: &AuditFinding) -> Option<String> {
    let line = finding.line?;
    Some(finding.file.as_ref().map_or(format!("line {line}"), |file| format!("{file}:{line}")))
}

/// What the run said of the plan, before the build.
pub(super) fn approval(run: &AuditedRun) -> String {
    let at = |commit| format!(" at {}", short_commit(commit));
    let commit = run.report.commit.as_deref().map(at).unwrap_or_default();
    let verdict = if run.objections.is_empty() {
        "approved this plan"
    } else {
        "is no approval of this plan"
    };
    format!("Run {}{commit} {verdict}.", run.run_id)
}

/// The receipts that changed under the plan, and those that it meant to change.
pub(super) fn lapses(run: &AuditedRun) -> (&[AuditedLapse], &[AuditedLapse]) {
    run.lapses.split_at(run.lapses.partition_point(|it| it.cause != LapseCause::Planned))
}

pub(super) fn risks(run: &AuditedRun) -> impl Iterator<Item = String> {
    run.report
        .doubt_log
        .iter()
        .filter_map(|it| Some(format!("{} ({})", it.doubt, it.accepted_risk()?)))
}

pub(super) fn describe(AuditedLapse { lapse, cause, .. }: &AuditedLapse) -> String {
    let by = match cause {
        LapseCause::Planned => "",
        LapseCause::Unplanned => "; the build did that, unasked",
        _ => "; that was not this build",
    };
    format!("{} ({}: {}{by})", lapse.claim, lapse.location, lapse.why)
}
