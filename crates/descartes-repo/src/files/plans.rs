//! Which files are plans, and so no evidence, and which of them are parts of the plan in hand.

use std::collections::BTreeSet;
use std::fs;

use descartes_core::evidence::Origin;
use descartes_core::limits;
use descartes_plan::files::{self, MOST_FILES};

use super::{Listing, Skip, Tree};
use crate::spelling::parent;
use crate::text::{read_regular, with_line_feeds};

/// The usual spellings of an index, which spare listing a folder for each of its files.
const INDEXES: [&str; 8] = [
    "index.md",
    "INDEX.md",
    "README.md",
    "readme.md",
    "overview.md",
    "00-overview.md",
    "plan.md",
    "PLAN.md",
];

impl Tree<'_> {
    pub(crate) fn is_plan(&self, path: &str) -> bool {
        let is_filed_as_plan = || {
            let lower = path.to_ascii_lowercase();
            lower.rsplit('/').skip(1).any(is_plan_folder) || lower.ends_with(".plan.md")
        };
        self.plan_files.iter().any(|file| file == path)
            || files::is_in_layout(path)
            || (Origin::of(path) == Origin::Docs && (is_filed_as_plan() || self.is_part(path)))
    }

    /// The raw texts of the plan's files that were not given, in reading order, within a plan's
    /// limits. In a plain folder, a text that the plan links to counts as one.
    pub(crate) fn other_parts(&self, listing: &Listing) -> Vec<String> {
        let plans = listing.skipped.iter().filter(|skipped| skipped.why == Skip::Plan);
        let plans: Vec<_> = plans.map(|skipped| skipped.path.clone()).collect();
        let mut paths = BTreeSet::new();
        for given in self.plan_files {
            // The listing has nothing from a folder that git ignores.
            let near = plans.iter().cloned().chain(self.files_in(parent(given)));
            paths.extend(near.filter(|path| self.are_parts(given, path)));
            paths.extend(plans.iter().filter(|path| self.is_due_before(path, given)).cloned());
            if files::layout_folder(given).is_none() {
                paths.extend(self.linked_from(given));
                paths.extend(self.listed_with(given));
            }
        }
        let is_other = |path: &String| {
            files::is_text(path) && !files::is_record(path) && !self.plan_files.contains(path)
        };
        let mut paths: Vec<_> = paths.into_iter().filter(is_other).collect();
        files::sort(&mut paths, String::clone);

        let mut room = limits::PLAN_BYTES;
        let texts = paths.iter().filter_map(|path| {
            let text = self.plan_text(path, room)?;
            room = room.saturating_sub(text.len());
            Some(text)
        });
        texts.take(MOST_FILES).collect()
    }

    /// The raw text of each of the plan's files, given or not.
    pub(crate) fn part_texts(&self) -> impl Iterator<Item = String> {
        let plans = self.list().skipped.into_iter().filter(|skipped| skipped.why == Skip::Plan);
        let near = self.plan_files.iter().flat_map(|given| self.files_in(parent(given)));
        let parts = plans.map(|skipped| skipped.path).chain(near);
        let parts = parts.filter(|path| self.is_part(path) && self.is_plan(path));
        parts.filter_map(|path| self.plan_text(&path, limits::PLAN_BYTES))
    }

    fn is_part(&self, path: &str) -> bool {
        self.plan_files.iter().any(|given| self.are_parts(given, path))
    }

    /// GSD builds its phases in order, and writes a summary beside each plan that it has built.
    fn is_due_before(&self, path: &str, given: &str) -> bool {
        let (phase, own) = (parent(path), parent(given));
        let is_unbuilt = |name| !self.root.join(format!("{name}SUMMARY.md")).exists();
        files::is_in_layout(given)
            && phase < own
            && parent(phase) == parent(own)
            && path.strip_suffix("PLAN.md").is_some_and(is_unbuilt)
    }

    /// Whether two texts are surely parts of one plan. A link alone does not show that, since a
    /// plan links to the docs that it relies on too.
    fn are_parts(&self, given: &str, path: &str) -> bool {
        if let Some(folder) = files::layout_folder(given) {
            return files::layout_folder(path) == Some(folder);
        }
        let folder = parent(given);
        if folder != parent(path) || !files::is_numbered(given) {
            return false;
        }
        let has_index = || !holds_many_plans(folder) && self.indexes(folder).next().is_some();
        let links = |from: &str, to: &str| self.linked_from(from).iter().any(|it| it == to);
        if files::is_index_name(path) {
            has_index() && links(path, given)
        } else {
            files::is_numbered(path) && (has_index() || links(given, path))
        }
    }

    /// The index that lists `given`, and the rest of its list, in a folder kept for one plan.
    fn listed_with(&self, given: &str) -> Vec<String> {
        let folder = parent(given);
        let is_for_one_plan =
            !holds_many_plans(folder) && folder.to_ascii_lowercase().split('/').any(is_plan_folder);
        let listed = self.indexes(folder).filter(|_| is_for_one_plan).map(|index| {
            let mut paths = self.linked_from(&index);
            paths.push(index);
            paths
        });
        listed.filter(|paths| paths.iter().any(|path| path == given)).flatten().collect()
    }

    fn indexes(&self, folder: &str) -> impl Iterator<Item = String> {
        let paths = INDEXES.iter().map(move |name| within(folder, name));
        paths.filter(|path| self.root.join(path).is_file())
    }

    fn linked_from(&self, path: &str) -> Vec<String> {
        let text = self.plan_text(path, limits::PLAN_BYTES).unwrap_or_default();
        files::links(&text).iter().map(|link| within(parent(path), link)).collect()
    }

    fn files_in(&self, folder: &str) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        entries.filter_map(move |entry| Some(within(folder, entry.file_name().to_str()?)))
    }

    /// The text of a regular file that is reached by no link, and so lies inside the root.
    fn plan_text(&self, path: &str, max_bytes: usize) -> Option<String> {
        let absolute = self.root.join(path);
        let resolved = fs::canonicalize(&absolute).ok().filter(|it| *it == absolute)?;
        let metadata = fs::metadata(&resolved).ok().filter(fs::Metadata::is_file)?;
        read_regular(&resolved, metadata.len(), max_bytes).ok().map(with_line_feeds)
    }
}

fn within(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// `plans`, `.plans`, `planning`, `exec-plans` and the like.
fn is_plan_folder(name: &str) -> bool {
    says_plans(name) || matches!(name.trim_start_matches(['.', '_']), "plan" | "planning")
}

fn says_plans(name: &str) -> bool {
    name.rsplit(['.', '-', '_', ' ']).next() == Some("plans")
}

/// Whether the files in `folder` are each a plan, whatever numbers or lists them.
fn holds_many_plans(folder: &str) -> bool {
    let lower = folder.to_ascii_lowercase();
    let mut names = lower.rsplit('/');
    let is_stage = |name| matches!(name, "active" | "archive" | "completed" | "done" | "todo");
    names.find(|name| !is_stage(*name)).is_some_and(says_plans)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::{Repository, UserPaths};

    /// The first lines of the other parts of `given`, among files that each start with their path.
    fn others(given: &str, files: &[(&str, &str)]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let file = folder.path().join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{path}\n\n{text}")).unwrap();
        }
        let repository = Repository::open_with(folder.path(), UserPaths::default()).unwrap();
        let given = [given.to_owned()];
        let tree = repository.tree(&given);
        let texts = tree.other_parts(&tree.list());
        texts.iter().map(|text| text.lines().next().unwrap().to_owned()).collect()
    }

    #[test]
    fn a_layout_gives_the_rest_of_its_folder_even_if_git_ignores_it() {
        let [first, second, summary, next] = [
            ".planning/phases/01-mail/01-01-PLAN.md",
            ".planning/phases/01-mail/01-02-PLAN.md",
            ".planning/phases/01-mail/01-01-SUMMARY.md",
            ".planning/phases/02-sms/02-01-PLAN.md",
        ];
        for ignored in ["", ".planning/"] {
            let files =
                [(first, ""), (second, ""), (summary, ""), (next, ""), (".gitignore", ignored)];
            assert_eq!(others(second, &files), [first]);
        }
    }

    #[test]
    fn a_plain_folder_gives_what_is_linked_or_numbered_under_an_index() {
        let index = ("work/index.md", "- [Send](2-send.md)");
        let parts = [("work/1-queue.md", ""), ("work/2-send.md", ""), ("work/ideas.md", "")];
        assert!(others("work/2-send.md", &parts).is_empty());
        let indexed = [&parts[..], &[index]].concat();
        assert_eq!(others("work/2-send.md", &indexed), ["work/index.md", "work/1-queue.md"]);
        let linked = [("work/queue.md", ""), ("work/send.md", "After [the queue](queue.md).")];
        assert_eq!(others("work/send.md", &linked), ["work/queue.md"]);
    }

    #[test]
    fn plans_that_only_share_a_folder_are_not_parts() {
        let files = [
            ("docs/plans/README.md", "- [Mail](01-mail.md)\n- [Search](02-search.md)"),
            ("docs/plans/01-mail.md", ""),
            ("docs/plans/02-search.md", ""),
        ];
        assert!(others("docs/plans/02-search.md", &files).is_empty());
    }

    #[test]
    fn the_texts_stay_within_the_size_of_a_plan() {
        let long = "word ".repeat(150_000);
        let [requirements, design, tasks] =
            ["requirements", "design", "tasks"].map(|it| format!(".kiro/specs/mail/{it}.md"));
        let files = [(&*requirements, &*long), (&*design, &*long), (&*tasks, "")];
        assert_eq!(others(&tasks, &files), [&*requirements]);
    }
}
