//! The few files that declare one kind of thing, read whole.

use descartes_core::evidence::{Search, Tally};

use crate::files::{Skip, enter_unread};
use crate::layout::Layout;

pub(super) struct Manifests<'a> {
    glob: &'static str,
    /// Each path, with its text.
    pub(super) files: Vec<(&'a str, String)>,
    tally: Tally,
}

impl<'a> Manifests<'a> {
    pub(super) fn read(layout: &Layout<'a>, glob: &'static str) -> Self {
        let mut manifests = Self { glob, files: Vec::new(), tally: Tally::default() };
        let (Some(tree), Ok(scope)) =
            (layout.tree, Search::lines("", Some(glob.to_owned())).scope())
        else {
            return manifests;
        };
        for file in layout.listing.files.iter().filter(|file| scope.contains(&file.path)) {
            match tree.text(file) {
                Ok(text) => manifests.files.push((&file.path, text)),
                Err(_) => enter_unread(&file.path, &mut manifests.tally),
            }
        }
        manifests.tally.searched = manifests.files.len();
        let skipped = layout.listing.skipped.iter();
        for skipped in skipped.filter(|it| it.is_folder || scope.contains(&it.path)) {
            match skipped.why {
                Skip::Alias(_) if !skipped.is_folder => manifests.tally.unread += 1,
                _ => skipped.enter_in(&mut manifests.tally),
            }
        }
        manifests
    }

    /// The search for `literal` in these files, if it finds nothing.
    pub(super) fn proof(&self, literal: &str) -> Option<(Search, Tally)> {
        let is_absent = !self.files.iter().any(|(_, text)| text.contains(literal));
        is_absent.then(|| (Search::lines(literal, Some(self.glob.to_owned())), self.tally.clone()))
    }
}
