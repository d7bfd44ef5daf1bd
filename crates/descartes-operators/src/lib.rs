//! The eleven ways in which Descartes doubts a plan.
//!
//! The wording lives in `operators.json`, so that it can be reviewed as prose.
//!
//! ```
//! use descartes_operators::Operator;
//!
//! assert_eq!(Operator::Reversibility.question(), "Can it be undone?");
//! ```

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// One way to doubt a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operator {
    /// Names what is taken for granted.
    Assumption,
    /// Looks for the counterexample.
    Falsify,
    /// Asks how the step could do harm.
    Inversion,
    /// Asks for the authority behind an outside fact.
    NamedSource,
    /// Looks for the input or timing that breaks the step.
    EdgeCase,
    /// Asks for the figure and its unit.
    Quantify,
    /// Tells a cause from a symptom.
    RootCause,
    /// Asks for the way back.
    Reversibility,
    /// Follows a change to those who depend on it.
    SecondOrder,
    /// Pins down a vague word.
    Define,
    /// Asks whether the step is needed.
    Deletion,
}

#[derive(Deserialize)]
struct Definition {
    id: String,
    question: String,
    applies: String,
    template: String,
    cues: Vec<String>,
    weight: u32,
}

/// In the order of the enum's variants.
static DEFINITIONS: LazyLock<[Definition; 11]> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../operators.json"))
        .expect("the file is compiled in, and a test reads all of it")
});

impl Operator {
    /// Every operator.
    pub const ALL: &[Self] = &[
        Self::Assumption,
        Self::Falsify,
        Self::Inversion,
        Self::NamedSource,
        Self::EdgeCase,
        Self::Quantify,
        Self::RootCause,
        Self::Reversibility,
        Self::SecondOrder,
        Self::Define,
        Self::Deletion,
    ];

    /// The name used in replies and reports, such as `edge_case`.
    pub fn id(self) -> &'static str {
        &self.definition().id
    }

    /// The question that the operator asks of any step.
    pub fn question(self) -> &'static str {
        &self.definition().question
    }

    /// When the question is worth asking.
    pub fn applies(self) -> &'static str {
        &self.definition().applies
    }

    /// The operator's question about one step of a plan, for use when there is no model.
    pub fn ask_about(self, step: &str) -> String {
        self.definition().template.replace("{step}", step)
    }

    /// English words which hint that the operator applies. They choose questions, never answers.
    pub fn cues(self) -> impl Iterator<Item = &'static str> {
        self.definition().cues.iter().map(String::as_str)
    }

    /// How costly the mistakes that this operator finds tend to be, from 1 to 5.
    pub fn weight(self) -> u32 {
        self.definition().weight
    }

    fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
