//! Chooses the code that a reader with no tools should see beside a plan.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use descartes_core::evidence::{Gathered, Passage, RelatedFile};
use descartes_plan::references::{Claim, Name};

use crate::code_text::CodeText;
use crate::facts::Facts;
use crate::mask_secrets;
use crate::spelling::{is_prose, is_test};
use crate::survey::Place;

/// One in so many bytes is kept for the related files, and no one definition takes more than that.
const SHARE: usize = 5;
/// A name that more files define, as `new` is, does not say which is meant.
const MOST_NAMESAKES: usize = 2;
const RELATED_FILES: usize = 12;
const LINES_AROUND: usize = 2;
/// What a passage's source and line numbers take, beside its text.
const LABEL_BYTES: usize = 40;
/// Reading more files than this costs more than a budget could show of them.
const MOST_FILES: usize = 200;

pub(crate) fn named_code(facts: Facts<'_>, related: &[RelatedFile], most_bytes: usize) -> Gathered {
    let mut shown = Shown { facts, files: BTreeMap::new(), order: Vec::new(), bytes: 0 };
    let (named_files, share) = (facts.named_files(), most_bytes / SHARE);
    let mut claims = Vec::from_iter(&facts.plan.claims);
    claims.sort_by_key(|claim| Reverse((claim.is_changed, claim.reliance)));
    let mut left_out = 0;
    for (source, line) in claims.into_iter().flat_map(|claim| wanted(facts, claim, &named_files)) {
        let definition = |text: &CodeText| text.head(text.definition_around(line), share);
        left_out += usize::from(!shown.add(source, definition, most_bytes - share));
    }
    for file in related.iter().take(RELATED_FILES) {
        for &line in &file.lines {
            let around = |_: &CodeText| line.saturating_sub(LINES_AROUND + 1)..line + LINES_AROUND;
            shown.add(&file.path, around, most_bytes);
        }
    }
    let mut whole = Vec::from_iter(named_files.iter().filter_map(|path| facts.layout.file(path)));
    whole.sort_by_key(|file| (is_prose(&file.path), file.stamp.len));
    for file in whole.into_iter().filter(|file| file.stamp.len <= most_bytes as u64) {
        shown.add(&file.path, |text| 0..text.line_count(), most_bytes);
    }

    let mut gathered = Gathered::default();
    gathered.passages = shown.passages();
    gathered.searched.extend(facts.layout.tree.map(|_| "the repository".to_owned()));
    if left_out > 0 {
        gathered
            .warnings
            .push(format!("{left_out} of the definitions that the plan names did not fit."));
    }
    gathered
}

/// The lines whose definitions a claim is about.
fn wanted<'a>(
    facts: Facts<'a>,
    claim: &Claim,
    named_files: &BTreeSet<&str>,
) -> Vec<(&'a str, usize)> {
    let (owners, word) = match &claim.name {
        Name::Symbol { owners, word } => (owners, word),
        Name::Path(path) => {
            let file = facts.layout.only_file(path).into_iter();
            return file
                .flat_map(|file| claim.cited_lines.iter().map(move |&line| (file, line)))
                .collect();
        }
        _ => return Vec::new(),
    };
    let owner = owners.last();
    let owned = facts
        .survey
        .definitions(word)
        .filter(|(_, it)| owner.is_some() && it.owner.as_ref() == owner);
    let all = facts.survey.trace(word).definitions();
    let choices: [Vec<Place<'a>>; 4] = [
        owned.map(|(place, _)| place).collect(),
        all.clone().filter(|place| named_files.contains(place.source)).collect(),
        all.clone().filter(|place| !is_test(place.source)).collect(),
        all.collect(),
    ];
    let places = choices.into_iter().find(|places| !places.is_empty());
    let places = places.filter(|places| places.len() <= MOST_NAMESAKES).into_iter().flatten();
    places.map(|place| (place.source, place.line)).collect()
}

/// The lines chosen so far, counted from 0.
struct Shown<'a> {
    facts: Facts<'a>,
    files: BTreeMap<&'a str, (CodeText, BTreeSet<usize>)>,
    /// The files, in the order in which they were first wanted.
    order: Vec<&'a str>,
    bytes: usize,
}

impl<'a> Shown<'a> {
    /// Adds the lines that `choose` picks, unless they would take the total past `most_bytes`.
    fn add(
        &mut self,
        source: &'a str,
        choose: impl Fn(&CodeText) -> Range<usize>,
        most_bytes: usize,
    ) -> bool {
        let Facts { layout, filter, .. } = self.facts;
        if self.bytes + LABEL_BYTES >= most_bytes {
            return false;
        }
        if !self.files.contains_key(source) && self.files.len() < MOST_FILES {
            let raw =
                layout.tree.zip(layout.file(source)).and_then(|(tree, file)| tree.text(file).ok());
            let text = mask_secrets(&filter.apply(&raw.unwrap_or_default())).into_owned();
            self.files.insert(source, (CodeText::new(source, text), BTreeSet::new()));
            self.order.push(source);
        }
        let Some((text, chosen)) = self.files.get_mut(source) else { return false };
        let lines = choose(text).take_while(|&line| line < text.line_count());
        let fresh: Vec<_> = lines.filter(|line| !chosen.contains(line)).collect();
        let label = if fresh.is_empty() { 0 } else { source.len() + LABEL_BYTES };
        let bytes =
            label + fresh.iter().map(|&line| text.lines(line..line + 1).len()).sum::<usize>();
        let fits = self.bytes + bytes <= most_bytes;
        if fits {
            self.bytes += bytes;
            chosen.extend(fresh);
        }
        fits
    }

    fn passages(&self) -> Vec<Passage> {
        let mut passages = Vec::new();
        for source in &self.order {
            let (text, chosen) = &self.files[source];
            for run in Vec::from_iter(chosen.iter().copied()).chunk_by(|a, b| a + 1 == *b) {
                let lines = text.lines(run[0]..run[0] + run.len()).trim_end().replace("\r\n", "\n");
                if !lines.is_empty() {
                    passages.push(Passage::new(*source, run[0] + 1, lines));
                }
            }
        }
        passages
    }
}
