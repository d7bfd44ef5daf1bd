//! Finds the real name that a wrong one was meant for.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::spelling::words;

/// How many candidates each of `names` may be compared with, so that a plan's total is bounded.
pub(crate) fn allowance(names: usize) -> usize {
    (40_000 / names.max(1)).clamp(8, 4000)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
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

pub(crate) fn likeness(wrong: &str, real: &str) -> Option<Likeness> {
    compare(&words(wrong), real)
}

fn compare(ours: &[String], real: &str) -> Option<Likeness> {
    let theirs = words(real);
    let only_ours: Vec<_> = ours.iter().filter(|word| !theirs.contains(word)).collect();
    let only_theirs: Vec<_> = theirs.iter().filter(|word| !ours.contains(word)).collect();
    let shared = ours.len() - only_ours.len();
    match (&only_ours[..], &only_theirs[..]) {
        _ if ours.concat() == theirs.concat() => Some(Likeness::Close),
        ([], []) => Some(Likeness::Close),
        ([ours], [theirs]) if is_same_word(ours, theirs) => Some(Likeness::Close),
        ([_], [_]) if shared >= 3 => Some(Likeness::Near),
        ([_], [_]) if shared >= 1 => Some(Likeness::Loose),
        ([_], []) | ([], [_]) if shared >= 1 => {
            let common = |words: &[String], other: &[String]| -> Vec<String> {
                words.iter().filter(|word| other.contains(word)).cloned().collect()
            };
            let keeps_order = common(ours, &theirs) == common(&theirs, ours);
            Some(if keeps_order { Likeness::Near } else { Likeness::Loose })
        }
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

/// The likest of `candidates`, each given with the part of it that is compared. The first wins a tie.
pub(crate) fn likest<'a, T>(
    wrong: &str,
    candidates: impl Iterator<Item = (T, &'a str)>,
) -> Option<(T, Likeness)> {
    // Splitting a name into words is dear, and most candidates hold too few of ours to need it.
    let ours = words(wrong);
    let holds = |name: &str, word: &str| {
        name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    let is_akin = |name: &str| ours.iter().filter(|word| !holds(name, word)).nth(1).is_none();
    let candidates = candidates.filter(|(_, part)| is_akin(part));
    let alike = candidates.filter_map(|(whole, part)| Some((whole, compare(&ours, part)?, part)));
    let likest = alike
        .min_by_key(|(_, likeness, part)| (Reverse(*likeness), strsim::osa_distance(wrong, part)));
    likest.map(|(whole, likeness, _)| (whole, likeness))
}

/// Named things, filed by how their names start and end. A near miss keeps one or the other.
pub(crate) struct Lexicon<T> {
    files: FxHashMap<[u8; 3], Vec<usize>>,
    things: Vec<T>,
    names: FxHashSet<String>,
    most_in_a_file: usize,
}

impl<T: AsRef<str>> Lexicon<T> {
    /// An empty one, with room for what may resemble one of `wanted`.
    pub(crate) fn for_names<'w>(wanted: impl Iterator<Item = &'w str>) -> Self {
        let wanted: Vec<_> = wanted.collect();
        Self {
            most_in_a_file: allowance(wanted.len()),
            files: wanted.into_iter().flat_map(keys).map(|key| (key, Vec::new())).collect(),
            things: Vec::new(),
            names: FxHashSet::default(),
        }
    }

    /// Whether [`Self::with`] would keep a thing of this name.
    pub(crate) fn has_room_for(&self, name: &str) -> bool {
        let has_room = |file: &Vec<usize>| file.len() < self.most_in_a_file;
        ends(name).any(|key| self.files.get(&key).is_some_and(has_room))
            && !self.names.contains(name)
    }

    /// Files the first thing of each name.
    pub(crate) fn with(mut self, things: impl IntoIterator<Item = T>) -> Self {
        for thing in things {
            if self.has_room_for(thing.as_ref()) {
                for key in ends(thing.as_ref()) {
                    let file = self.files.get_mut(&key).filter(|it| it.len() < self.most_in_a_file);
                    if let Some(file) = file {
                        file.push(self.things.len());
                    }
                }
                self.names.insert(thing.as_ref().to_owned());
                self.things.push(thing);
            }
        }
        self
    }

    /// The likest thing that `admits` lets through.
    pub(crate) fn likest(
        &self,
        wrong: &str,
        admits: impl Fn(&T) -> bool,
    ) -> Option<(&T, Likeness)> {
        let filed = keys(wrong).into_iter().filter_map(|key| self.files.get(&key)).flatten();
        let near = BTreeSet::from_iter(filed).into_iter().map(|&index| &self.things[index]);
        let near = near.filter(|thing| thing.as_ref() != wrong && admits(thing));
        likest(wrong, near.map(|thing| (thing, thing.as_ref())))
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
