//! Looks for all of a plan's names at once, in one pass over a text.

use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::nfa::contiguous::NFA;
use aho_corasick::{Anchored, BuildError, dfa::DFA};
use rustc_hash::FxHashMap;

use super::syntax::{self, DECLARING, LONGEST_LINE};

/// Past this many bytes of names, the table of a DFA costs more than it saves.
const MOST_DFA_BYTES: usize = 64 << 10;

/// What a text holds of one literal.
#[derive(Clone, Copy, Default)]
pub(super) struct Sighting {
    /// The line of its first declaration, else of its first occurrence as a whole word.
    pub(super) line: Option<usize>,
    pub(super) declarations: usize,
    pub(super) edges: Edges,
}

/// What stands beside a literal, in any of its occurrences.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    pub(super) space_before: bool,
    pub(super) space_after: bool,
    pub(super) bracket_after: bool,
}

impl Edges {
    pub(super) fn join(&mut self, other: Self) {
        self.space_before |= other.space_before;
        self.space_after |= other.space_after;
        self.bracket_after |= other.bracket_after;
    }
}

#[derive(Default)]
pub(super) struct Scanned {
    /// Each literal that occurs, by its index.
    pub(super) sightings: Vec<(usize, Sighting)>,
    /// Names that could be suggested, each followed by a space.
    pub(super) names: String,
}

#[derive(Clone, Copy)]
enum Pattern {
    Literal,
    /// Stands on a line that may declare something.
    Marker,
    /// The start or the end of a name that is used with no declaration, such as a flag.
    Probe,
}

pub(super) struct Scanner {
    machine: Machine,
    patterns: Vec<Pattern>,
}

enum Machine {
    Fast(Box<DFA>),
    Small(Box<NFA>),
}

impl Scanner {
    pub(super) fn new(literals: &[String], probes: &[String]) -> Result<Self, BuildError> {
        let mut markers: Vec<_> = DECLARING.iter().map(|word| format!("{word} ")).collect();
        markers.extend(
            [") {\n", ") {\r", ")\n{", "public ", "private ", "protected "].map(str::to_owned),
        );
        let all =
            [(literals, Pattern::Literal), (&markers, Pattern::Marker), (probes, Pattern::Probe)];
        let texts = || all.iter().flat_map(|(texts, _)| texts.iter());
        let machine = if texts().map(String::len).sum::<usize>() <= MOST_DFA_BYTES {
            Machine::Fast(Box::new(DFA::builder().prefilter(false).build(texts())?))
        } else {
            Machine::Small(Box::new(NFA::builder().prefilter(false).build(texts())?))
        };
        let patterns = all.iter().flat_map(|&(texts, pattern)| texts.iter().map(move |_| pattern));
        Ok(Self { machine, patterns: patterns.collect() })
    }

    pub(super) fn scan(&self, text: &str) -> Scanned {
        let mut matches = Vec::new();
        match &self.machine {
            Machine::Fast(machine) => find_all(&**machine, text.as_bytes(), &mut matches),
            Machine::Small(machine) => find_all(&**machine, text.as_bytes(), &mut matches),
        }
        let mut names = String::new();
        let mut sightings: FxHashMap<usize, Sighting> = FxHashMap::default();
        let mut lines = Lines::new(text);
        let mut last_marked = 0;
        for Match { pattern, start, end } in matches {
            let (before, after) = (text.as_bytes()[..start].last(), text.as_bytes().get(end));
            let name = match self.patterns[pattern] {
                Pattern::Literal => {
                    let sighting = sightings.entry(pattern).or_default();
                    sighting.edges.join(Edges {
                        space_before: before == Some(&b' '),
                        space_after: after == Some(&b' '),
                        bracket_after: after == Some(&b'('),
                    });
                    let literal = &text[start..end];
                    let joins =
                        |byte: &u8| is_word_byte(*byte) || (*byte == b'-' && literal.contains('-'));
                    let is_whole = !before.is_some_and(|byte| is_word_byte(*byte))
                        && !after.is_some_and(joins);
                    if is_whole && (sighting.line.is_none() || may_be_declared(text, start, end)) {
                        lines.go_to(start);
                        let declares = lines.declared() == Some(literal);
                        if sighting.line.is_none() || (declares && sighting.declarations == 0) {
                            sighting.line = Some(lines.number);
                        }
                        sighting.declarations += usize::from(declares);
                    }
                    None
                }
                Pattern::Marker
                    if before.is_some_and(|byte| is_word_byte(*byte))
                        && !text[start..].starts_with(')') =>
                {
                    None
                }
                Pattern::Marker => {
                    lines.go_to(start);
                    let is_new_line =
                        std::mem::replace(&mut last_marked, lines.number) != lines.number;
                    is_new_line.then(|| lines.declared()).flatten()
                }
                Pattern::Probe => Some(word_around(text, start, end)),
            };
            if let Some(name) = name {
                names.push_str(name);
                names.push(' ');
            }
        }
        Scanned { sightings: sightings.into_iter().collect(), names }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A quick test that spares most uses of a name the reading of their line.
fn may_be_declared(text: &str, start: usize, end: usize) -> bool {
    matches!(text.as_bytes()[..start].last(), None | Some(b' ' | b'\t' | b'\n' | b'*'))
        && !matches!(text.as_bytes().get(end), Some(b'.' | b',' | b')'))
}

fn word_around(text: &str, start: usize, end: usize) -> &str {
    let is_part = |byte: &&u8| is_word_byte(**byte) || **byte == b'-';
    let bytes = text.as_bytes();
    let left = bytes[..start].iter().rev().take(60).take_while(is_part).count();
    let right = bytes[end..].iter().take(60).take_while(is_part).count();
    &text[start - left..end + right]
}

/// A place in a text that only moves on, so that its lines are counted once.
struct Lines<'a> {
    text: &'a str,
    number: usize,
    start: usize,
    end: usize,
    /// What the line declares, once that has been asked.
    declared: Option<Option<&'a str>>,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        let end = memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len());
        Self { text, number: 1, start: 0, end, declared: None }
    }

    fn go_to(&mut self, offset: usize) {
        if offset <= self.end {
            return;
        }
        let bytes = self.text.as_bytes();
        let passed = &bytes[self.end..offset];
        self.number += memchr::memchr_iter(b'\n', passed).count();
        self.start = self.end + memchr::memrchr(b'\n', passed).map_or(0, |at| at + 1);
        self.end = memchr::memchr(b'\n', &bytes[offset..]).map_or(bytes.len(), |at| offset + at);
        self.declared = None;
    }

    fn declared(&mut self) -> Option<&'a str> {
        let line = &self.text[self.start..self.end];
        *self.declared.get_or_insert_with(|| {
            (line.len() <= LONGEST_LINE).then(|| syntax::declared_name(line)).flatten()
        })
    }
}

struct Match {
    pattern: usize,
    start: usize,
    end: usize,
}

/// Finds every occurrence of every pattern, in order of their ends.
///
/// Each step of an automaton waits for the one before, so four parts of the text are walked abreast.
fn find_all(machine: &impl Automaton, text: &[u8], matches: &mut Vec<Match>) {
    const LANES: usize = 4;
    let Ok(start) = machine.start_state(Anchored::No) else { return };
    let step = |state, byte| machine.next_state(Anchored::No, state, byte);
    let len = text.len() / LANES;
    let lanes: [&[u8]; LANES] = std::array::from_fn(|lane| &text[lane * len..][..len]);
    // A lane starts in the state that the bytes just before it lead to.
    let mut states: [StateID; LANES] = std::array::from_fn(|lane| {
        let lead = &text[(lane * len).saturating_sub(machine.max_pattern_len())..lane * len];
        lead.iter().fold(start, |state, &byte| step(state, byte))
    });
    let mut ends: [Vec<(usize, StateID)>; LANES] = Default::default();
    for at in 0..len {
        for (lane, bytes) in lanes.iter().enumerate() {
            states[lane] = step(states[lane], bytes[at]);
            if machine.is_special(states[lane]) {
                ends[lane].push((lane * len + at + 1, states[lane]));
            }
        }
    }
    let mut state = states[LANES - 1];
    for (at, &byte) in text.iter().enumerate().skip(LANES * len) {
        state = step(state, byte);
        ends[LANES - 1].push((at + 1, state));
    }
    for (end, state) in ends.into_iter().flatten().filter(|&(_, state)| machine.is_match(state)) {
        for pattern in
            (0..machine.match_len(state)).map(|index| machine.match_pattern(state, index))
        {
            matches.push(Match {
                pattern: pattern.as_usize(),
                start: end - machine.pattern_len(pattern),
                end,
            });
        }
    }
}
