//! Reads a drawn tree of files, and the remarks beside its entries.

use super::cues::{self, Cue, Verb};
use super::name::{self, Spelled};
use super::stance::{Reliance, Stance};
use super::{Deed, Order, Reader, additions};

const DEEPEST: usize = 16;

impl Reader<'_> {
    /// Notes the files that are marked as new or as changed. All are new if `is_all_new`.
    pub(super) fn read_tree(&mut self, fence: &str, offset: usize, is_all_new: bool) {
        let mut folders: Vec<(usize, &str)> = Vec::new();
        let mut next = offset;
        for line in fence.split_inclusive('\n') {
            let at = next;
            next += line.len();
            let entry =
                line.trim_start_matches(|c: char| c.is_whitespace() || "│├└─|`+-".contains(c));
            let indent = line[..line.len() - entry.len()].chars().count();
            let (name, remark) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
            let mark = mark(remark);
            let is_sentence =
                mark.is_none() && remark.trim_start().starts_with(char::is_alphanumeric);
            if at == offset || name.is_empty() || is_sentence {
                continue;
            }
            folders.retain(|&(above, _)| above < indent);
            if !name::is_file_name(name) {
                if folders.len() < DEEPEST {
                    folders.push((indent, name.trim_end_matches('/')));
                }
                continue;
            }
            let parts = folders.iter().map(|&(_, folder)| folder).filter(|folder| *folder != ".");
            let path = Vec::from_iter(parts.chain([name])).join("/");
            match mark.or(is_all_new.then_some(Stance::Creates)) {
                Some(Stance::Creates) => self.plan.made.extend(additions::paths(&path)),
                Some(stance) => {
                    if let Some(spelled) = name::path(&path, None) {
                        self.note(Spelled { written: &path, ..spelled }, at, stance, true);
                        let is_edited = matches!(first_cue(remark), Some((Cue::Verb(_), _)));
                        self.order_last(is_edited.then_some(Order::of(Deed::Change, true)));
                    }
                }
                None => {}
            }
        }
    }
}

/// What a remark such as `(NEW)` or `# modify: keep a count` says of its file.
fn mark(remark: &str) -> Option<Stance> {
    match first_cue(remark)? {
        (Cue::New, _) | (Cue::Verb(Verb::Create | Verb::Add), true) => Some(Stance::Creates),
        (Cue::Verb(Verb::Edit(_)) | Cue::Existing, true) => Some(Stance::Relies(Reliance::Edits)),
        _ => None,
    }
}

/// The cue that opens a remark, and whether it stands as a label.
fn first_cue(remark: &str) -> Option<(Cue, bool)> {
    let remark = remark.trim_start_matches(|c: char| !c.is_alphabetic());
    let (word, rest) =
        remark.split_at(remark.find(|c: char| !c.is_alphabetic()).unwrap_or(remark.len()));
    // "Update handler" tells what a file is for.
    let is_label =
        !word.contains(char::is_lowercase) || !rest.trim_start().starts_with(char::is_alphabetic);
    Some((cues::of(&word.to_lowercase())?, is_label))
}
