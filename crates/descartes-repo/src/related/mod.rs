//! Finds the files that a plan never mentions, and probably has to change.
//!
//! [`names`] ranks the files that use what the plan names, [`companions`] those that history changes
//! along with its files, and [`twins`] finds their tests. Their scores do not compare, so they are
//! merged by rank.

mod companions;
mod mentions;
mod names;
mod noise;
mod twins;
mod why;

use std::collections::{BTreeMap, BTreeSet};

use descartes_core::evidence::{Related, RelatedFile};
use descartes_syntax::{Language, Outline, Role};
use rayon::prelude::*;

use self::companions::Companion;
pub(crate) use self::mentions::Mentions;
pub(crate) use self::names::literals;
use self::names::{Use, User};
pub(crate) use self::noise::{is_foreign, is_noise};
use crate::facts::Facts;
use crate::files::File;
use crate::git::{History, NoAnswer};
use crate::mask_secrets;
use crate::spelling::{is_source, parent};
use crate::survey::occurrences;

const MOST_FILES: usize = 20;
/// How many candidates are read, to find that many which hold up.
const MOST_READ: usize = 5 * MOST_FILES;
/// How much of the best candidates is parsed. The others are read by their lines.
const MOST_PARSED_BYTES: u64 = 64 << 10;
const MOST_LINES: usize = 3;
/// Added to each rank. The larger it is, the more two fair ranks outweigh one good one.
const RANK_DAMPING: f64 = 10.0;
/// History puts the busiest files first, whatever the plan is about.
const WEIGHT_OF_HISTORY: f64 = 0.5;
/// What a file's ties count for if it lies beside one of the plan's, and if it is no program.
const WEIGHT_OF_NEIGHBOUR: f64 = 1.3;
const WEIGHT_OF_DATA: f64 = 0.5;
/// The rank that a file earns by being the test of one of the plan's.
const RANK_OF_TWIN: usize = 10;

/// What ties one file to the plan.
#[derive(Default)]
struct Ties<'a> {
    uses: &'a [Use],
    companion: Option<&'a Companion<'a>>,
    /// The plan's file that it tests.
    twin: Option<&'a str>,
    /// It lies beside one of the plan's files.
    is_neighbour: bool,
    score: f64,
}

pub(crate) fn related(facts: Facts<'_>, history: &Result<History, NoAnswer>) -> Related {
    let mut related = Related::default();
    if facts.layout.tree.is_none() {
        related.gaps.push("there is no repository to search".to_owned());
        return related;
    }
    let mut planned = facts.named_files();
    planned.retain(|path| !noise::is_noise_by_name(path));
    let commits = history.as_ref().map_or(&[][..], |history| &history.commits);
    let mentions = Mentions::of(facts.text);
    let is_news = |path: &str| !planned.contains(path) && !mentions.has_file(path);
    let (mut users, mut companions) =
        (names::users(facts, &planned), companions::of(&planned, commits, facts.layout.listing));
    users.retain(|user| is_news(user.path));
    companions.retain(|it| is_news(&it.file.path) && !noise::is_noise_by_name(&it.file.path));
    let mut twins = twins::of(&planned, facts.layout);
    twins.retain(|test, _| is_news(test));

    let mut candidates = &merge(&users, &companions, &twins, &planned)[..];
    let mut room = MOST_PARSED_BYTES;
    for _ in 0..MOST_READ / MOST_FILES {
        let batch = candidates.split_off(..candidates.len().min(MOST_FILES - related.files.len()));
        let batch = batch.unwrap_or_default().iter().filter_map(|(path, ties)| {
            let file = facts.layout.file(path)?;
            let left = room.checked_sub(file.stamp.len);
            room = left.unwrap_or(room);
            Some((file, ties, left.and(Language::of_path(path))))
        });
        let batch = Vec::from_iter(batch).into_par_iter();
        related.files.par_extend(
            batch.filter_map(|(file, ties, language)| confirm(facts, file, ties, language)),
        );
    }
    related.left_out = candidates.len();
    match history {
        Err(why) => related.gaps.push(format!("no history was read: {why}")),
        Ok(history) if history.is_shallow => {
            related.gaps.push("the history is shallow: older commits were not read".to_owned());
        }
        Ok(_) => {}
    }
    related.gaps.extend(facts.survey.coverage().gaps().map(|gaps| format!("not read: {gaps}")));
    related
}

/// Best first, and in order of path among equals.
fn merge<'a>(
    users: &'a [User<'a>],
    companions: &'a [Companion<'a>],
    twins: &BTreeMap<&'a str, &'a str>,
    planned: &BTreeSet<&str>,
) -> Vec<(&'a str, Ties<'a>)> {
    let worth = |rank: usize| 1.0 / (RANK_DAMPING + rank as f64);
    let mut files = BTreeMap::<&str, Ties<'a>>::new();
    for (rank, user) in users.iter().enumerate() {
        let ties = files.entry(user.path).or_default();
        (ties.uses, ties.score) = (&user.uses, worth(rank));
    }
    for (rank, companion) in companions.iter().enumerate() {
        let ties = files.entry(&companion.file.path).or_default();
        ties.companion = Some(companion);
        ties.score += worth(rank) * WEIGHT_OF_HISTORY;
    }
    for (test, file) in twins {
        let ties = files.entry(test).or_default();
        ties.twin = Some(file);
        ties.score += worth(RANK_OF_TWIN);
    }
    let folders: BTreeSet<_> = planned.iter().map(|path| parent(path)).collect();
    for (path, ties) in &mut files {
        ties.is_neighbour = folders.contains(parent(path));
        ties.score *= if ties.is_neighbour { WEIGHT_OF_NEIGHBOUR } else { 1.0 };
        ties.score *= if is_source(path) { 1.0 } else { WEIGHT_OF_DATA };
    }
    let mut files = Vec::from_iter(files);
    files.retain(|(_, ties)| ties.hold(ties.uses));
    files.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
    files
}

impl Ties<'_> {
    /// Whether they are enough, with these uses: one strong tie, or a name and anything else.
    fn hold(&self, uses: &[Use]) -> bool {
        let has_more = uses.len() > 1 || self.is_neighbour || self.companion.is_some();
        self.twin.is_some()
            || self.companion.is_some_and(Companion::is_enough_alone)
            || uses.iter().any(|it| it.is_enough_alone || has_more)
    }
}

/// Reads a candidate as code, without its secrets and its copies of the plan, and sees what is left.
fn confirm(
    facts: Facts<'_>,
    file: &File,
    ties: &Ties<'_>,
    language: Option<Language>,
) -> Option<RelatedFile> {
    let (path, raw) = (file.path.as_str(), facts.layout.tree?.text(file).ok()?);
    if noise::is_noise(path, &raw) || mask_secrets(path) != path {
        return None;
    }
    let text = if ties.uses.is_empty() {
        "".into()
    } else {
        mask_secrets(&facts.filter.apply(&raw)).into_owned()
    };
    let outline = language.and_then(|language| Outline::of(language, &text).ok());
    let (mut uses, mut offsets) = (Vec::new(), BTreeSet::new());
    for used in ties.uses {
        let found = occurrences(&text, &used.name, outline.as_ref());
        let found: Vec<_> = found.filter(|&(_, role)| role != Role::Comment).collect();
        if uses.len() < MOST_LINES {
            offsets.extend(found.iter().map(|&(offset, role)| (role == Role::Import, offset)));
        }
        if !found.is_empty() {
            let mut used = used.clone();
            used.is_definition = found.iter().any(|&(_, role)| role == Role::Definition);
            uses.push(used);
        }
    }
    let mut lines = BTreeSet::new();
    for (_, offset) in offsets.into_iter().take(4 * MOST_LINES) {
        if lines.len() < MOST_LINES {
            lines.insert(text[..offset].matches('\n').count() + 1);
        }
    }
    let why = || why::describe(&uses, ties.companion.filter(|it| it.is_habit()), ties.twin);
    ties.hold(&uses).then(|| RelatedFile::new(path, why(), Vec::from_iter(lines)))
}
