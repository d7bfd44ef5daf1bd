//! What the gate has against a plan, in words.

use descartes_core::evidence::Reference;

use super::runs::deciding_run;
use crate::approval::Standing;
use crate::run::View;
use crate::services::Services;
use crate::types::fingerprint::essence;
use crate::types::words::one_line;
use crate::{CheckResult, Error};

/// Hosts cut long messages, and an agent mends a few faults at a time.
const MOST_LISTED: usize = 20;
const ITEM_CHARS: usize = 300;

const DOUBT_IT: &str =
    "Call the Descartes tool `doubt` on it with `strict: true`, and go on until `proceed` is true.";
const LOOK_THEM_UP: &str = "Look each one up and correct it, or say in the plan that it is new. If \
    one does exist, `doubt` the plan and cite its definition. If it is in an added folder, name its \
    file by its absolute path.";

pub(super) struct Objection {
    headline: String,
    items: Vec<String>,
    /// What the agent should do about it.
    remedy: String,
}

impl Objection {
    pub(super) fn to_references(missing: &[&Reference]) -> Option<Self> {
        (!missing.is_empty()).then(|| Self {
            headline: "The plan relies on names that are not in the repository:".into(),
            items: missing.iter().copied().map(missing_reference).collect(),
            remedy: LOOK_THEM_UP.into(),
        })
    }

    pub(super) fn to_verdict(
        services: &Services,
        checked: &CheckResult,
    ) -> Result<Option<Self>, Error> {
        let object = |headline: String, items, remedy| Ok(Some(Self { headline, items, remedy }));
        let Some(run) = deciding_run(services, checked)? else {
            return object("This plan has not been doubted.".into(), Vec::new(), DOUBT_IT.into());
        };
        let id = &run.run_id;
        if !run.finished {
            let remedy = format!("Call `step` with `run_id` \"{id}\" until it is.");
            return object(format!("Run {id} on this plan is not finished."), Vec::new(), remedy);
        }

        let run = View::load(&services.store, id)?;
        if essence(&run.report.plan) != essence(&checked.plan) {
            let headline =
                format!("Run {id} corrected this plan, and this is the uncorrected one.");
            let remedy = format!("Take the revised plan from `report` with `run_id` \"{id}\".");
            return object(headline, Vec::new(), remedy);
        }
        let verdict = Standing::of_run(services, &run)?.verdict;
        if verdict.proceed {
            if run.report.coverage.parts == 0 || run.report.receipts().next().is_some() {
                return Ok(None);
            }
            let headline = format!("Run {id} has no receipt for any part of this plan.");
            return object(headline, Vec::new(), DOUBT_IT.into());
        }
        let remedy = format!(
            "`report` with `run_id` \"{id}\" has the details. Put its questions to the user and \
             pass their words to `answer`; if it has none, `doubt` the plan again with \
             `strict: true`."
        );
        let headline = format!("Run {id} does not let this plan proceed:");
        object(headline, verdict.blocking_questions, remedy)
    }

    /// Names what the check could not read, ahead of what may be cut.
    pub(super) fn despite(mut self, gaps: Option<&str>) -> Self {
        if let Some(gaps) = gaps {
            self.headline =
                format!("Not read: {}. {}", one_line(gaps, 2 * ITEM_CHARS), self.headline);
        }
        self
    }

    pub(super) fn fault(&self) -> String {
        let listed = self.items.iter().take(MOST_LISTED);
        let mut lines = vec![self.headline.clone()];
        lines.extend(listed.map(|item| format!("- {}", one_line(item, ITEM_CHARS))));
        if self.items.len() > MOST_LISTED {
            lines.push(format!("- and {} more", self.items.len() - MOST_LISTED));
        }
        lines.join("\n")
    }

    pub(super) fn for_agent(&self) -> String {
        let (fault, remedy) = (self.fault(), &self.remedy);
        format!("Descartes sent this plan back. {fault}\n{remedy} Then present the plan again.")
    }
}

fn missing_reference(Reference { reference, line, why, suggestion, .. }: &Reference) -> String {
    let guess = suggestion.as_ref().map(|name| format!(" Did you mean `{name}`?"));
    format!("line {line}: `{reference}`.{} ({why})", guess.unwrap_or_default())
}
