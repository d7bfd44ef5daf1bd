//! Text as the audits compare it. They judge the verifier, so they borrow none of its code.

/// Removes all white space.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}
