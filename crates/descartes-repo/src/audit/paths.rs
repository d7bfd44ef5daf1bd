//! Whether a planned file was created, changed or deleted.

use descartes_plan::references::{Deed, is_file_name};

use super::changed::Changed;
use super::{Auditor, Judged};
use crate::files::is_secret;
use crate::git;
use crate::spelling::{ancestors, endings, file_name, is_source};

/// Whether the plan's `written` path, which may leave out upper folders, means `real` or a folder of it.
pub(super) fn covers(written: &str, real: &str) -> bool {
    real.contains(written) && ancestors(real).any(|it| endings(it).any(|end| end == written))
}

impl<'a> Auditor<'a> {
    pub(super) fn changed_under(&self, path: &str) -> impl Iterator<Item = &'a Changed> {
        // `main.go` at the root is not `cmd/main.go`.
        let is_exact = self.layout.file(path).is_some();
        let is_meant = move |real: &str| if is_exact { real == path } else { covers(path, real) };
        self.changes.files.iter().filter(move |file| file.paths().any(is_meant))
    }

    pub(super) fn judge_path(&self, path: &str, deed: Deed) -> Option<Judged> {
        let today = self.layout.locate(path);
        let changed = self.changed_under(path).find(|file| match deed {
            Deed::Delete => {
                file.old_path != file.new_path
                    && file.old_path.as_deref().is_some_and(|it| covers(path, it))
            }
            Deed::Create | Deed::Change => file.new_path.is_some() || today.is_some(),
        });
        Some(match (changed, today, deed) {
            (Some(_), Some(real), Deed::Delete) if real == path => {
                Judged::not_built("some of it is still there")
            }
            (Some(file), _, Deed::Create | Deed::Change)
                if file.old_path.is_none() && self.is_left_empty(file) =>
            {
                Judged::unsure(format!("{}, and is empty", file.fate()))
            }
            (Some(file), ..) => Judged::built(file.fate()),
            _ if self.is_plan(today.unwrap_or(path)) => return None,
            _ if self.is_out_of_sight(today.unwrap_or(path)) => Judged::unsure(
                "it is ignored, secret or in another repository, so no change to it shows",
            ),
            (_, Some(_), Deed::Delete) => Judged::not_built("it is still there"),
            (_, Some(real), _) if self.layout.file(real).is_none() => {
                Judged::unsure("nothing in this folder has changed")
            }
            (_, Some(_), _)
                if let Some(file) =
                    self.changes.files.iter().find(|it| covers(path, it.path())) =>
            {
                Judged::unsure(format!("it has not changed, but {}", file.fate()))
            }
            (_, Some(_), Deed::Create) => {
                Judged::not_built("it was there already, and has not changed")
            }
            (_, Some(_), Deed::Change) => Judged::not_built("it has not changed"),
            (_, None, Deed::Delete) => Judged::unsure("it was not there to delete"),
            (_, None, _) => self.judge_absent(path),
        })
    }

    /// Whether it is a plan, or a folder of them. Those are no part of a build.
    pub(super) fn is_plan(&self, path: &str) -> bool {
        self.tree.is_plan(path)
            || (!is_file_name(path) && self.tree.is_plan(&format!("{path}/plan.md")))
    }

    /// A few files, such as `__init__.py`, are meant to be.
    fn is_left_empty(&self, file: &Changed) -> bool {
        is_source(file.path())
            && !file_name(file.path()).starts_with('_')
            && file.after.text.trim().is_empty()
    }

    fn judge_absent(&self, path: &str) -> Judged {
        let is_namesake = |file: &&Changed| {
            file.old_path != file.new_path && file_name(file.path()) == file_name(path)
        };
        if let Some(file) = self.changed_under(path).next() {
            Judged::unsure(file.fate())
        } else if let Some(file) = self.changes.files.iter().find(is_namesake) {
            Judged::unsure(format!("it is not there, but {}", file.fate()))
        } else if is_file_name(path) {
            Judged::not_built("there is no such file")
        } else {
            Judged::unsure("there is no such file or folder, if it is a path at all")
        }
    }

    fn is_out_of_sight(&self, path: &str) -> bool {
        let root = self.tree.root;
        let is_tracked =
            self.changes.at_base.contains_key(path) && self.layout.file(path).is_some();
        !is_tracked
            && (is_secret(path)
                || self.layout.hides(path)
                || git::top_of(&root.join(path)) != git::top_of(root)
                || self.layout.listing.skipped.iter().any(|it| it.path == path))
    }
}
