//! Where planning tools keep a plan's files, and in what order they are read. It goes by paths
//! alone, which have forward slashes.

use super::names::{is_index_name, is_text, stem};

/// Stands in an order for every file that the order does not name.
const OTHERS: &str = "*";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    SpecKit,
    OpenSpec,
    Kiro,
    Gsd,
    Bmad,
}

impl Tool {
    /// From why to how. The steps come last, since what a run adds goes at the plan's end.
    #[rustfmt::skip]
    fn order(self) -> &'static [&'static str] {
        match self {
            Self::SpecKit => &[
                "spec", "plan", "research", "data-model", "contracts", "quickstart", "checklists",
                OTHERS, "tasks",
            ],
            Self::OpenSpec => &["proposal", "specs", "design", OTHERS, "tasks"],
            Self::Kiro => &["requirements", "bugfix", "design", OTHERS, "tasks"],
            Self::Gsd => &["context", "research", OTHERS, "plan"],
            Self::Bmad => &["brief", "prd", "ux", "architecture", "epics", "tech-spec", OTHERS],
        }
    }
}

/// A file in the folder that a tool keeps for one plan.
struct Filed<'a> {
    tool: Tool,
    folder: &'a str,
    /// Its path from that folder.
    rest: &'a str,
}

impl<'a> Filed<'a> {
    fn at(path: &'a str) -> Option<Self> {
        let segments: Vec<&str> = path.split('/').collect();
        (0..segments.len()).find_map(|at| {
            let is_living = at > 0 && segments[at - 1] == "openspec";
            let (tool, depth) = match segments[at..] {
                ["openspec", "changes", "archive", _, _, ..] => (Tool::OpenSpec, 4),
                ["openspec", "changes", _, _, ..] => (Tool::OpenSpec, 3),
                [".kiro", "specs", _, _, ..] => (Tool::Kiro, 3),
                [".planning", "phases" | "quick", _, _, ..] => (Tool::Gsd, 3),
                ["specs", feature, _, ..] if is_feature(feature) && !is_living => {
                    (Tool::SpecKit, 2)
                }
                [
                    "_bmad-output" | "bmad-output",
                    "planning-artifacts" | "implementation-artifacts" | "stories",
                    _,
                    ..,
                ] => (Tool::Bmad, 1),
                ["docs", "stories" | "sprint-artifacts", name] if is_story(name) => (Tool::Bmad, 2),
                _ => return None,
            };
            let length: usize = segments[..at + depth].iter().map(|it| it.len() + 1).sum();
            Some(Self { tool, folder: &path[..length - 1], rest: &path[length..] })
        })
    }

    /// Its place in the tool's order, if that names it.
    fn named(&self) -> Option<usize> {
        let top = stem(self.rest.split('/').next().unwrap_or_default());
        let is_it = |name: &&str| match self.tool {
            Tool::Gsd => top.rsplit('-').next() == Some(name),
            // A story's title may have any of these words.
            Tool::Bmad if is_story(self.rest.rsplit('/').next().unwrap_or_default()) => false,
            Tool::Bmad => {
                let words = self.rest.to_lowercase().replace(['/', '.', '_'], "-");
                format!("-{words}-").contains(&format!("-{name}-"))
            }
            _ => top == *name,
        };
        self.tool.order().iter().position(is_it)
    }

    fn rank(&self) -> usize {
        let others = || self.tool.order().iter().position(|name| *name == OTHERS);
        self.named().or_else(others).unwrap_or_default()
    }
}

/// `003-albums`
fn is_feature(folder: &str) -> bool {
    folder.split_once('-').is_some_and(|(number, _)| number.len() >= 3 && is_number(number))
}

/// `2.3.story.md`, `2-3-upload.md` or `story-2.3.md`
fn is_story(name: &str) -> bool {
    let mut words = name.trim_start_matches("story-").split(['.', '-']);
    let mut is_short_number = || words.next().is_some_and(|it| it.len() <= 3 && is_number(it));
    is_short_number() && is_short_number()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The folder that a planning tool keeps for the plan that `path` lies in.
pub fn layout_folder(path: &str) -> Option<&str> {
    Filed::at(path).map(|filed| filed.folder)
}

/// Whether `path` is a file of some tool's plan, whichever plan is under doubt.
pub fn is_in_layout(path: &str) -> bool {
    if !is_text(path) && !path.contains("/contracts/") {
        return false;
    }
    Filed::at(path).is_some_and(|filed| match filed.tool {
        // Projects number folders of real specifications too, so the file's name must fit.
        Tool::SpecKit => filed.named().is_some(),
        _ => is_text(path),
    })
}

/// Whether `path` records finished work, and so is no part of the plan beside it.
pub fn is_record(path: &str) -> bool {
    let name = stem(path);
    Filed::at(path).is_some_and(|filed| match filed.tool {
        Tool::Gsd => matches!(name.rsplit('-').next(), Some("summary" | "verification" | "uat")),
        Tool::Bmad => name.starts_with("epic-") && name.contains("-retro"),
        _ => false,
    })
}

/// Puts files in reading order: that of their tool, or else an index first and then by number.
pub fn sort<T>(files: &mut [T], path_of: impl Fn(&T) -> String) {
    files.sort_by_cached_key(|file| {
        let path = path_of(file);
        let (folder, rank) = match Filed::at(&path) {
            Some(filed) => (filed.folder, 1 + filed.rank()),
            None => (
                path.rsplit_once('/').map_or("", |(folder, _)| folder),
                usize::from(!is_index_name(&path)),
            ),
        };
        (natural(folder), rank, natural(&path), path.clone())
    });
}

/// A key by which `part-2` comes before `part-10`.
fn natural(text: &str) -> Vec<(String, u64)> {
    let (mut key, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (words, after) =
            rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = after[..after.len() - rest.len()].parse().unwrap_or_default();
        key.push((words.to_lowercase(), number));
    }
    key
}
