//! What a model is asked.

use serde_json::Value;

/// One question to a model.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chat {
    /// The standing instructions. They are sent first, so that providers can cache them.
    pub system: String,
    /// The question and its material.
    pub user: String,
    /// The shape that the answer must have.
    pub schema: Option<Schema>,
    /// An earlier answer to this question that could not be used.
    pub correction: Option<Correction>,
}

/// A named JSON Schema in the strict form that every provider takes: an object at the root, every
/// property required, no additional properties, and no `oneOf`, recursion or bounds.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schema {
    /// A label of ASCII letters, digits, `_` and `-`.
    pub name: String,
    /// The schema itself.
    pub schema: Value,
}

/// An unusable answer and what was wrong with it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Correction {
    /// What the model said.
    pub bad_reply: String,
    /// Why it could not be used.
    pub error: String,
}

impl Chat {
    /// A question whose answer may have any shape.
    pub fn new(system: impl Into<String>, user: impl Into<String>) -> Self {
        Self { system: system.into(), user: user.into(), schema: None, correction: None }
    }

    /// Asks for JSON that fits `schema`. Many servers enforce a schema without showing it to the
    /// model, so the prompt should still describe the answer.
    #[must_use]
    pub fn with_schema(mut self, name: impl Into<String>, schema: Value) -> Self {
        self.schema = Some(Schema { name: name.into(), schema });
        self
    }

    /// Asks once more, showing the model its answer and the error. Replaces any earlier correction.
    #[must_use]
    pub fn with_correction(
        mut self,
        bad_reply: impl Into<String>,
        error: impl Into<String>,
    ) -> Self {
        self.correction = Some(Correction { bad_reply: bad_reply.into(), error: error.into() });
        self
    }

    /// The conversation after the standing instructions, as roles and texts. The user speaks last.
    pub(crate) fn turns(&self) -> Vec<(&'static str, String)> {
        let mut turns = vec![("user", self.user.clone())];
        if let Some(correction) = &self.correction {
            turns.push(("assistant", correction.bad_reply.clone()));
            turns.push(("user", correction.request()));
        }
        turns
    }
}

impl Correction {
    /// The user's turn that follows the bad reply.
    pub fn request(&self) -> String {
        format!(
            "That reply could not be used: {}\nSend the whole reply again, corrected, and nothing else.",
            self.error
        )
    }
}
