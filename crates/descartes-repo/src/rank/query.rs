//! What a query asks for.

use descartes_core::evidence::Topic;
use descartes_syntax::guess::is_word_char;
use rustc_hash::{FxHashMap, FxHashSet};

use super::purpose::Purpose;
use super::vocabulary::{Term, Vocabulary};

/// What a term counts for in the body of a report, against one in its title.
const PROSE_STRESS: f32 = 0.25;
const PASTED_STRESS: f32 = 0.05;
/// Longer prose or pasted text counts for no more than this many terms, so the title is still heard.
const BODY_TERMS: f32 = 60.0;

/// One distinct term of a query.
pub(super) struct Wanted {
    pub(super) term: Term,
    /// How much the query dwells on it. One use in a plain question is 1.
    pub(super) stress: f32,
    /// Whether it is written as a name in code, and not only as a word.
    pub(super) is_name: bool,
}

pub(crate) struct Query {
    pub(super) terms: Vec<Wanted>,
    /// Whether the question runs to several lines: a title, then prose and pasted output.
    pub(super) is_report: bool,
    positions: FxHashMap<Term, usize>,
    /// The terms that stand side by side, by their positions.
    pairs: FxHashSet<(usize, usize)>,
    /// Each ending of each path in the query: `a/b.rs` gives itself and `b.rs`.
    path_endings: FxHashSet<String>,
    purposes: Vec<Purpose>,
}

impl Query {
    pub(crate) fn new(topic: &Topic) -> Self {
        let question = topic.question.trim();
        let (title, body) = question.split_once('\n').unwrap_or((question, ""));
        let head = format!("{title}\n{}\n{}", topic.claim, topic.terms.join("\n"));
        let text = topic.query();
        let slashed = text.replace('\\', "/");
        let paths = slashed.split(|c| !is_word_char(c) && !"./-@[]".contains(c));
        let paths = paths.map(|path| path.trim_end_matches('.')).filter(|path| path.contains('.'));
        let mut query = Self {
            terms: Vec::new(),
            is_report: !body.is_empty(),
            positions: FxHashMap::default(),
            pairs: FxHashSet::default(),
            path_endings: paths.flat_map(endings).map(str::to_owned).collect(),
            // A report of a fault speaks of tests and docs without being about them.
            purposes: if body.is_empty() { Purpose::asked_for(&head) } else { Vec::new() },
        };
        Vocabulary::with(|vocabulary| {
            head.lines().for_each(|line| query.add(line, 1.0, vocabulary));
            let (prose, pasted): (Vec<_>, Vec<_>) = body.lines().partition(|line| is_prose(line));
            for (lines, stress) in [(prose, PROSE_STRESS), (pasted, PASTED_STRESS)] {
                let mut len = 0.0;
                lines.iter().for_each(|line| vocabulary.terms(line, |_| len += 1.0));
                let stress = stress * BODY_TERMS / BODY_TERMS.max(len);
                lines.iter().for_each(|line| query.add(line, stress, vocabulary));
            }
            for name in names(&text) {
                if let Some(at) = vocabulary.name(name).and_then(|term| query.position(term)) {
                    query.terms[at].is_name = true;
                }
            }
        });
        for wanted in query.terms.iter_mut().filter(|wanted| wanted.stress > 1.0) {
            wanted.stress = 1.0 + wanted.stress.ln();
        }
        query
    }

    fn add(&mut self, line: &str, stress: f32, vocabulary: &mut Vocabulary) {
        let mut previous = None;
        vocabulary.terms(line, |term| {
            let at = *self.positions.entry(term).or_insert_with(|| {
                self.terms.push(Wanted { term, stress: 0.0, is_name: false });
                self.terms.len() - 1
            });
            self.terms[at].stress += stress;
            self.pairs.extend(previous.replace(at).map(|previous| (previous, at)));
        });
    }

    /// Whether the term at `second` follows the one at `first` somewhere in the query.
    pub(super) fn has_pair(&self, first: usize, second: usize) -> bool {
        self.pairs.contains(&(first, second))
    }

    /// Where `term` is in [`Self::terms`].
    pub(super) fn position(&self, term: Term) -> Option<usize> {
        self.positions.get(&term).copied()
    }

    /// How many of the last parts of `path` the query spells out.
    pub(super) fn named_parts(&self, path: &str) -> usize {
        endings(path).take_while(|ending| self.path_endings.contains(*ending)).count()
    }

    pub(super) fn asks_for(&self, purpose: Purpose) -> bool {
        self.purposes.contains(&purpose)
    }
}

/// The file's name, then that with its folder, and so on for as many parts as tell files apart.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    const TELLING_PARTS: usize = 3;
    path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([path]).take(TELLING_PARTS)
}

/// The words that are written as code: compound, in back-ticks, called, or alone on a line.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        line.split_inclusive(|c| !is_word_char(c)).filter_map(move |piece| {
            let word = piece.trim_end_matches(|c| !is_word_char(c));
            let is_compound = word.contains('_') || word.chars().skip(1).any(char::is_uppercase);
            (is_compound || piece.ends_with(['`', '(']) || word == line.trim()).then_some(word)
        })
    })
}

/// Tells a sentence from a line of code, of a log or of a list of versions.
fn is_prose(line: &str) -> bool {
    let is_plain = |word: &&str| word.trim_end_matches(['.', ',']).chars().all(char::is_alphabetic);
    let plain = line.split_whitespace().filter(is_plain).count();
    (plain >= 4 && plain * 2 > line.split_whitespace().count())
        || line.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count() >= 4
}
