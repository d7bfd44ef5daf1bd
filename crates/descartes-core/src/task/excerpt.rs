//! Lines of a source, as a task shows them.

use serde::Serialize;

use crate::evidence::Passage;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Excerpt {
    pub(crate) source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) end_line: Option<usize>,
    pub(crate) text: String,
}

impl From<Passage> for Excerpt {
    fn from(Passage { source, start_line, end_line, text }: Passage) -> Self {
        let text = text.replace("\r\n", "\n");
        Self { source, line: Some(start_line), end_line: Some(end_line), text }
    }
}

impl Excerpt {
    /// Keeps the first `room` bytes of `excerpts`, in whole lines unless the first is longer.
    pub(crate) fn fit_all(excerpts: &mut Vec<Self>, mut room: usize) {
        let fits = |it: &&Self| room.checked_sub(it.text.len()).map(|left| room = left).is_some();
        let whole = excerpts.iter().take_while(fits).count();
        excerpts.truncate(whole + 1);
        let Some(last) = excerpts.get_mut(whole) else { return };
        let end = last.text.floor_char_boundary(room);
        let end = last.text[..end].rfind('\n').unwrap_or(if whole == 0 { end } else { 0 });
        last.text.truncate(end);
        last.end_line = last.line.map(|line| line.saturating_add(last.text.matches('\n').count()));
        if end == 0 {
            excerpts.pop();
        }
    }
}
