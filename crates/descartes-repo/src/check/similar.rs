//! Finds the real name that a wrong one was meant for.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::words;

/// How many candidates each of `names` may be compared with, so that a plan's total is bounded.
pub(super) fn allowance(names: usize) -> usize {
    (40_000 / names.max(1)).clamp(8, 4000)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// One word of several differs. New names often do.
    Loose,
    /// One word more or fewer.
    Near,
    /// A slip of the pen, another order or style, or a synonym.
    Close,
}

/// Words that people remember as one another.
#[rustfmt::skip]
const SYNONYMS: [&str; 26] = [
    "get fetch load read retrieve find lookup query resolve", "create make build new generate init construct",
    "delete remove drop clear purge", "update set edit modify change", "save store write persist put",
    "parse decode extract read", "check validate verify ensure", "run execute exec start launch invoke",
    "handle process", "format render print display show", "add insert append register", "send emit post publish",
    "stop close shutdown", "compute calculate", "config configuration settings options conf cfg",
    "util utils helper helpers common", "manager service handler controller", "error exception failure",
    "dir directory folder path", "db database storage store", "list all", "max maximum limit", "test spec",
    "auth login authentication", "types models schema", "main app index",
];

pub(super) fn likeness(wrong: &str, real: &str) -> Option<Likeness> {
    let (ours, theirs) = (words(wrong), words(real));
    let only_ours: Vec<_> = ours.iter().filter(|word| !theirs.contains(word)).collect();
    let only_theirs: Vec<_> = theirs.iter().filter(|word| !ours.contains(word)).collect();
    let shared = ours.len() - only_ours.len();
    match (&only_ours[..], &only_theirs[..]) {
        _ if ours.concat() == theirs.concat() => Some(Likeness::Close),
        ([], []) => Some(Likeness::Close),
        ([ours], [theirs]) if is_same_word(ours, theirs) => Some(Likeness::Close),
        ([_], [_]) if shared >= 3 => Some(Likeness::Near),
        ([_], [_]) if shared >= 1 => Some(Likeness::Loose),
        ([_], []) | ([], [_]) if shared >= 1 => Some(Likeness::Near),
        _ => None,
    }
}

fn is_same_word(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    // `v2` and `v3` are two things.
    if long.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let slips = if short.len() >= 8 { 2 } else { usize::from(long.len() >= 4) };
    // Short words differ by one letter all the time, so only a lost or misplaced letter counts.
    let is_garbled = long.len() == 3
        && short.len() >= 2
        && short.bytes().next() == long.bytes().next()
        && short.chars().all(|letter| long.contains(letter))
        && strsim::osa_distance(a, b) == 1;
    is_garbled
        || (short.len() >= 3 && long.starts_with(short))
        || (long.len() - short.len() <= slips && strsim::osa_distance(a, b) <= slips)
        || SYNONYMS
            .iter()
            .any(|group| group.split(' ').any(|w| w == a) && group.split(' ').any(|w| w == b))
}

/// The likest of `candidates`, each given with the part of it that is compared.
pub(super) fn likest<'a>(
    wrong: &str,
    candidates: impl Iterator<Item = (&'a str, &'a str)>,
) -> Option<(&'a str, Likeness)> {
    // Splitting a name into words is dear, and most candidates hold too few of ours to need it.
    let ours = words(wrong);
    let holds = |name: &str, word: &str| {
        name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    let is_akin = |name: &str| ours.iter().filter(|word| !holds(name, word)).nth(1).is_none();
    let candidates = candidates.filter(|(_, part)| is_akin(part));
    let alike = candidates.filter_map(|(whole, part)| {
        let likeness = likeness(wrong, part)?;
        Some((likeness, Reverse(strsim::osa_distance(wrong, part)), Reverse(whole)))
    });
    alike.max().map(|(likeness, _, Reverse(whole))| (whole, likeness))
}

/// Names, filed by how they start and end. A near miss keeps one or the other.
#[derive(Default)]
pub(super) struct Lexicon<'a>(FxHashMap<[u8; 3], Vec<&'a str>>);

impl<'a> Lexicon<'a> {
    /// Files those of `names` that may resemble one of `wanted`.
    pub(super) fn new<'w>(
        names: impl Iterator<Item = &'a str>,
        wanted: impl Iterator<Item = &'w str>,
    ) -> Self {
        let wanted: Vec<_> = wanted.collect();
        let most = allowance(wanted.len());
        let mut files: FxHashMap<_, Vec<_>> =
            wanted.into_iter().flat_map(keys).map(|key| (key, Vec::new())).collect();
        let mut seen = FxHashSet::default();
        for name in names.take(if files.is_empty() { 0 } else { usize::MAX }) {
            for key in ends(name) {
                if let Some(file) = files.get_mut(&key).filter(|file| file.len() < most)
                    && seen.insert((key, name))
                {
                    file.push(name);
                }
            }
        }
        Self(files)
    }

    /// What [`Self::new`] makes of the runs one after another, but on all cores.
    pub(super) fn of_runs<'w>(
        runs: Vec<impl Iterator<Item = &'a str> + Send>,
        wanted: impl Iterator<Item = &'w str>,
    ) -> Self {
        let wanted: Vec<_> = wanted.collect();
        let most = allowance(wanted.len());
        let parts = runs.into_par_iter().map(|run| Self::new(run, wanted.iter().copied()));
        let join = |mut first: Self, second: Self| {
            for (key, names) in second.0 {
                let file = first.0.entry(key).or_default();
                let known: FxHashSet<_> = file.iter().copied().collect();
                let room = most - file.len();
                file.extend(names.into_iter().filter(|name| !known.contains(name)).take(room));
            }
            first
        };
        parts.reduce_with(join).unwrap_or_default()
    }

    /// The likest name that `admits` lets through.
    pub(super) fn likest(
        &self,
        wrong: &str,
        admits: impl Fn(&str) -> bool,
    ) -> Option<(&'a str, Likeness)> {
        let near = keys(wrong).into_iter().filter_map(|key| self.0.get(&key)).flatten();
        let near = near.filter(|name| **name != wrong && admits(name));
        likest(wrong, near.map(|name| (*name, *name)))
    }
}

fn ends(name: &str) -> impl Iterator<Item = [u8; 3]> {
    let bytes = name.trim_matches(['_', '-']).as_bytes();
    let ends = [bytes.first_chunk::<3>(), bytes.last_chunk::<3>()];
    ends.into_iter().flatten().map(|end| end.map(|byte| byte.to_ascii_lowercase()))
}

/// The ends of a name, and those that it would have with its words in another order.
fn keys(name: &str) -> Vec<[u8; 3]> {
    let words = words(name);
    let inner = words.first().into_iter().chain(words.last()).flat_map(|word| ends(word));
    let mut keys: Vec<_> = ends(name).chain(inner).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}
