//! What a run is asked to do.

use serde::{Deserialize, Serialize};

use crate::{limits, plan};

/// Who answers a run's tasks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// Models that see only their prompts, by name. Several names make a panel that votes.
    Models(Vec<String>),
    /// A coding agent that holds the plan and reads the repository itself.
    Agent,
    /// No model: the run holds the reference check and template questions, and never converges.
    Nobody,
}

/// The inputs of an [`Inquiry`](crate::Inquiry). With its replies, they replay the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brief {
    pub(crate) text: String,
    pub(crate) is_plan: bool,
    pub(crate) engine: String,
    pub(crate) audience: Audience,
    pub(crate) max_passes: u32,
    pub(crate) max_depth: u32,
    pub(crate) budget: u32,
    pub(crate) has_memory: bool,
    #[serde(default)]
    pub(crate) is_strict: bool,
    /// Whether the run looks up related files and what earlier runs left. A brief that was stored
    /// without this field does not, so that its requests and doubts keep their ids on replay.
    #[serde(default)]
    pub(crate) looks_around: bool,
    #[serde(default = "default_code_bytes")]
    pub(crate) code_bytes: usize,
}

fn default_code_bytes() -> usize {
    limits::CODE_BYTES
}

/// Why a run cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BriefError {
    /// There is nothing to doubt.
    #[error("the plan is empty: pass the plan's text, or a task to draft one for")]
    Empty,
    /// The text is past [`limits::PLAN_BYTES`].
    #[error("the plan has {0} bytes and the limit is 1 MiB: split it, or move material to context")]
    TooLarge(usize),
    /// [`Audience::Models`] names no model.
    #[error("the panel is empty: name at least one model")]
    EmptyPanel,
    /// A [`Snapshot`](crate::Snapshot) lacks a doubt, or has one twice.
    #[error("the run's snapshot is damaged: start a new run")]
    BrokenSnapshot,
}

impl Brief {
    /// A plan, kept byte for byte.
    pub fn plan(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_plan: true,
            engine: "embedded".into(),
            audience: Audience::Models(vec!["model".into()]),
            max_passes: limits::PASSES,
            max_depth: limits::DEPTH,
            budget: limits::BUDGET,
            has_memory: false,
            is_strict: false,
            looks_around: true,
            code_bytes: limits::CODE_BYTES,
        }
    }

    /// A plan if `text` has two or more list items or headings, else a task to draft a plan for.
    pub fn prompt(text: impl Into<String>) -> Self {
        let brief = Self::plan(text);
        Self { is_plan: descartes_plan::looks_like_plan(&brief.text), ..brief }
    }

    /// Sets who answers the tasks, and the engine's name in the report. The default is one model.
    #[must_use]
    pub fn engine(self, name: impl Into<String>, audience: Audience) -> Self {
        Self { engine: name.into(), audience, ..self }
    }

    /// Sets the ceiling on passes. Zero, or more than [`limits::PASSES`], means that limit.
    #[must_use]
    pub fn max_passes(self, passes: u32) -> Self {
        let max_passes = if passes == 0 { limits::PASSES } else { passes.min(limits::PASSES) };
        Self { max_passes, ..self }
    }

    /// Sets the depth of the deepest follow-up. Zero allows none.
    #[must_use]
    pub fn max_depth(self, max_depth: u32) -> Self {
        Self { max_depth, ..self }
    }

    /// Sets how many doubts are examined. The overflow is reported, and blocks.
    #[must_use]
    pub fn budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// Sets how much code a model is shown with the plan. What it asks to see may add twice as much,
    /// and a plan of more than a fifth as much is shared among several requests.
    #[must_use]
    pub fn code_bytes(self, code_bytes: usize) -> Self {
        Self { code_bytes, ..self }
    }

    /// Makes the run ask for what earlier runs left. See [`Inquiry::memos`](crate::Inquiry::memos).
    #[must_use]
    pub fn with_memory(self) -> Self {
        Self { has_memory: true, ..self }
    }

    /// Makes every part and related file that stays unaccounted for `unexamined`, which blocks.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// The plan or task as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Who answers the tasks.
    pub fn audience(&self) -> &Audience {
        &self.audience
    }

    pub(crate) fn validate(&self) -> Result<(), BriefError> {
        if self.text.len() > limits::PLAN_BYTES {
            Err(BriefError::TooLarge(self.text.len()))
        } else if plan::is_blank(&self.text) {
            Err(BriefError::Empty)
        } else if matches!(&self.audience, Audience::Models(names) if names.is_empty()) {
            Err(BriefError::EmptyPanel)
        } else {
            Ok(())
        }
    }

    /// How many members raise and judge.
    pub(crate) fn seats(&self) -> usize {
        match &self.audience {
            Audience::Models(names) => names.len(),
            Audience::Agent | Audience::Nobody => 1,
        }
    }

    pub(crate) fn seat_name(&self, seat: usize) -> &str {
        match &self.audience {
            Audience::Models(names) => names.get(seat).map_or("model", String::as_str),
            Audience::Agent | Audience::Nobody => "the agent",
        }
    }

    pub(crate) fn has_model(&self) -> bool {
        self.audience != Audience::Nobody
    }

    pub(crate) fn is_for_agent(&self) -> bool {
        self.audience == Audience::Agent
    }
}
