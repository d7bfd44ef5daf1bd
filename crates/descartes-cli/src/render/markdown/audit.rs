//! An audit, for a pull request.

use descartes_engine::{AuditFinding, AuditResult, AuditStatus};

use super::blocks::{Blocks, folded_list};
use super::escape::{code, prose};
use super::opening::Opening;
use crate::render::audited;

pub(crate) fn report(audit: &AuditResult) -> String {
    let findings = |status| Vec::from_iter(audited::with_status(audit, status).map(finding));
    let mut opening = Opening::default();
    opening.line(match audit.count(AuditStatus::NotBuilt) {
        0 if audit.count(AuditStatus::Built) == 0 => {
            "## Descartes audit: nothing could be shown to be built".into()
        }
        0 => "## Descartes audit: nothing planned was found missing".to_owned(),
        count => format!("## Descartes audit: {count} not built"),
    });
    opening.line(format!("{}. {}", audited::counts(audit), AuditResult::LIMIT));
    let [(worst, title), rest @ ..] = audited::STATUSES;
    opening.list(title, findings(worst));

    let mut folds = Blocks::new();
    let mut fold = |title: &str, items: Vec<String>| folded_list(&mut folds, title, items);
    fold("Warnings", audit.warnings.iter().map(|it| prose(it)).collect());
    if let Some(run) = &audit.run {
        let (under, meant) = audited::lapses(run);
        let (approval, checks) = (audited::approval(run), &run.report.deferred);
        let first = run.objections.first().map(|it| format!(" {}", prose(it))).unwrap_or_default();
        let left = [(audited::CHANGED_UNDER, under.len()), (audited::CHECKS, checks.len())];
        let left = left.map(|(title, count)| format!("{title}: {count}.")).join(" ");
        opening.line(format!("**{approval}**{first} {left}"));
        opening.answers(&run.report);
        opening.coverage(&run.report);
        fold("Why the run is no approval", run.objections.iter().map(|it| prose(it)).collect());
        fold(audited::CHECKS, checks.iter().map(|it| prose(&it.claim)).collect());
        for (title, lapses) in [(audited::CHANGED_UNDER, under), (audited::CHANGED_AS_MEANT, meant)]
        {
            fold(title, lapses.iter().map(|it| prose(&audited::describe(it))).collect());
        }
    }
    rest.into_iter().for_each(|(status, title)| fold(title, findings(status)));
    [opening.into_blocks(), folds].concat().join("\n\n") + "\n"
}

fn finding(finding: &AuditFinding) -> String {
    let place =
        audited::place(finding).map(|place| format!(" ({})", prose(&place))).unwrap_or_default();
    format!("{}{place}: {}", code(&finding.reference), prose(&finding.why))
}
