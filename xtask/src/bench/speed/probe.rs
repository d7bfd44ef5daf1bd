//! One job, in a process of its own so that it starts cold and its peak memory is its own.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use descartes_core::evidence::{Evidence, PlanFilter, Realm, Topic};
use descartes_repo::{Repository, Sources, UserPaths};
use serde::{Deserialize, Serialize};

use crate::bench::resident;
use crate::bench::timing::median;

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Check { plan: String },
    Search { plan: String, questions: Vec<String> },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Cost {
    pub(super) first_seconds: f64,
    /// The median of the calls after the first, or 0 if there were none.
    pub(super) later_seconds: f64,
    pub(super) peak_bytes: f64,
}

impl Cost {
    /// The shorter times, and the higher peak.
    pub(super) fn min(self, other: Self) -> Self {
        Self {
            first_seconds: self.first_seconds.min(other.first_seconds),
            later_seconds: self.later_seconds.min(other.later_seconds),
            peak_bytes: self.peak_bytes.max(other.peak_bytes),
        }
    }
}

impl Job {
    pub(super) fn run(&self, root: &Path) -> Result<Cost> {
        let mut marks = vec![Instant::now()];
        let sources = Sources::new(Some(Repository::open_with(root, UserPaths::default())?));
        match self {
            Self::Check { plan } => {
                let references = sources.examine(plan, &PlanFilter::new(plan))?.references;
                ensure!(!references.is_empty(), "the check saw no reference in the plan");
                marks.push(Instant::now());
            }
            Self::Search { plan, questions } => {
                let filter = PlanFilter::new(plan);
                for question in questions {
                    let found = sources.gather(&Topic::new(Realm::Code, question, 10), &filter)?;
                    ensure!(!found.passages.is_empty(), "nothing was found for: {question}");
                    marks.push(Instant::now());
                }
            }
        }
        let mut seconds = marks.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64());
        let first_seconds = seconds.next().context("the job is empty")?;
        let later_seconds = median(seconds.collect());
        Ok(Cost {
            first_seconds,
            later_seconds,
            peak_bytes: resident::peak_bytes(std::process::id())?,
        })
    }
}
