//! Finds every occurrence of many patterns, in a time that hardly depends on how many there are.
//!
//! An automaton takes a step for each byte, which makes a check of a large tree half as slow again.
//! So each pattern goes to the quickest search that its length allows.

use aho_corasick::{AhoCorasick, BuildError, packed};

use super::sampler::{Match, Pattern, Sampler};

/// Up to this many patterns, vector instructions outrun a sampler with a short stride.
const FEW: usize = 24;

/// The time to build an automaton grows with the square of its patterns, which shows past this many.
const MOST_FOR_AUTOMATON: usize = 512;

type Wide = Sampler<8, 4>;
type Narrow = Sampler<5, 2>;
type Dense = Sampler<3, 1>;

pub(super) struct Finder {
    long: Option<Wide>,
    middling: Option<Narrow>,
    crowded: Option<Dense>,
    short: Option<Short>,
}

struct Short {
    patterns: Vec<(usize, String)>,
    machine: Machine,
}

enum Machine {
    Packed(packed::Searcher),
    /// For more patterns than fit in the vectors, or a processor without them.
    Automaton(AhoCorasick),
}

impl Finder {
    pub(super) fn new(patterns: &[&str]) -> Result<Self, BuildError> {
        let (long, rest): (Vec<_>, Vec<_>) =
            patterns.iter().copied().enumerate().partition(|it| it.1.len() >= Wide::SHORTEST);
        let are_many = rest.len() > FEW;
        let (middling, short): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|it| are_many && it.1.len() >= Narrow::SHORTEST);
        let is_crowd = short.len() > MOST_FOR_AUTOMATON;
        let (crowded, short): (Vec<_>, Vec<_>) =
            short.into_iter().partition(|it| is_crowd && it.1.len() >= Dense::SHORTEST);
        Ok(Self {
            long: Sampler::new(&long),
            middling: Sampler::new(&middling),
            crowded: Sampler::new(&crowded),
            short: (!short.is_empty()).then(|| Short::new(&short)).transpose()?,
        })
    }

    /// The matches of one pattern come in order, unless they overlap.
    pub(super) fn find_all(&self, text: &[u8]) -> Vec<Match> {
        let mut matches = Vec::new();
        self.long.iter().for_each(|sampler| sampler.find_all(text, &mut matches));
        self.middling.iter().for_each(|sampler| sampler.find_all(text, &mut matches));
        self.crowded.iter().for_each(|sampler| sampler.find_all(text, &mut matches));
        self.short.iter().for_each(|short| short.find_all(text, &mut matches));
        matches
    }
}

impl Short {
    fn new(patterns: &[Pattern<'_>]) -> Result<Self, BuildError> {
        let texts = || patterns.iter().map(|&(_, text)| text);
        let machine = match packed::Searcher::new(texts()) {
            Some(searcher) => Machine::Packed(searcher),
            None => Machine::Automaton(AhoCorasick::new(texts())?),
        };
        let patterns = patterns.iter().map(|&(index, text)| (index, text.to_owned())).collect();
        Ok(Self { patterns, machine })
    }

    fn find_all(&self, text: &[u8], matches: &mut Vec<Match>) {
        let at = |start: usize, (pattern, text): &(usize, String)| Match {
            pattern: *pattern,
            start,
            end: start + text.len(),
        };
        match &self.machine {
            // The searcher gives one match at a place, where several patterns may start.
            Machine::Packed(searcher) => {
                let mut from = 0;
                while let Some(found) = searcher.find_in(text, (from..text.len()).into()) {
                    let (start, rest) = (found.start(), &text[found.start()..]);
                    let here = self.patterns.iter().filter(|(_, pattern)| {
                        pattern.as_bytes().first() == rest.first()
                            && rest.starts_with(pattern.as_bytes())
                    });
                    matches.extend(here.map(|pattern| at(start, pattern)));
                    from = start + 1;
                }
            }
            Machine::Automaton(automaton) => {
                for found in automaton.find_overlapping_iter(text) {
                    matches.push(at(found.start(), &self.patterns[found.pattern().as_usize()]));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_plain_search_finds() {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut long_matches = 0;
        for round in 0..200 {
            let text: String =
                (0..rng.usize(..120)).map(|_| if rng.u8(..5) == 0 { 'b' } else { 'a' }).collect();
            let patterns: Vec<_> = (0..text.len().min(1) * [12, 60, 600][round % 3])
                .map(|_| {
                    let rest = &text[rng.usize(..text.len())..];
                    &rest[..rest.len().min(rng.usize(1..24))]
                })
                .collect();
            let mut wanted = Vec::new();
            for (index, pattern) in patterns.iter().enumerate() {
                let starts = (0..text.len()).filter(|&at| text[at..].starts_with(pattern));
                wanted.extend(starts.map(|at| (index, at, at + pattern.len())));
            }
            let found = Finder::new(&patterns).unwrap().find_all(text.as_bytes());
            let mut found: Vec<_> = found.iter().map(|m| (m.pattern, m.start, m.end)).collect();
            found.sort_unstable();
            assert_eq!(found, wanted, "{patterns:?} in {text}");
            long_matches += found.iter().filter(|m| m.2 - m.1 >= Wide::SHORTEST).count();
        }
        assert!(long_matches > 200);
    }

    #[test]
    fn it_finds_each_of_a_crowd_of_short_patterns() {
        let names = Vec::from_iter((0..2000).map(|number| format!("w{number}")));
        let patterns = Vec::from_iter(names.iter().map(String::as_str));
        let (finder, text) = (Finder::new(&patterns).unwrap(), names.join(" "));
        assert!(finder.crowded.is_some());
        let found = finder.find_all(text.as_bytes());
        let mut found = Vec::from_iter(found.iter().map(|m| (m.pattern, m.start)));
        found.sort_unstable();
        let places = |(index, name)| text.match_indices(name).map(move |(at, _)| (index, at));
        assert_eq!(found, Vec::from_iter(patterns.into_iter().enumerate().flat_map(places)));
    }
}
