//! Evidence that a caller adds to a run, under a name.

/// A text from outside the repository, such as a saved RFC, which is cited as `context:NAME`.
#[derive(Clone, PartialEq, Eq)]
pub struct NamedContext {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl NamedContext {
    /// A name has up to 64 ASCII letters, digits, `.`, `_` and `-`, and is not a number.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// Shows the size of the text only, since it may hold secrets.
impl std::fmt::Debug for NamedContext {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("NamedContext");
        fields.field("name", &self.name).field("bytes", &self.text.len()).finish()
    }
}
