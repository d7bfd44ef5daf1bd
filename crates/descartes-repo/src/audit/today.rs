//! Where the plan's names stand in today's code, changed or not.

use aho_corasick::AhoCorasick;
use descartes_plan::references::Name;
use descartes_syntax::Role;
use descartes_syntax::guess::is_whole_word;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Auditor;
use super::changed::role_by_line;
use super::traces::spellings;
use crate::related::is_foreign;
use crate::spelling::{is_prose, is_test};

/// For each word, the file that says most for its being real.
pub(super) type Today<'a> = FxHashMap<String, (&'a str, Role)>;

impl<'a> Auditor<'a> {
    /// A file whose code has the name, and one that defines it if any does. The first call scans the tree.
    pub(super) fn today(&self, name: &Name) -> Option<(&'a str, Role)> {
        let today = self.today.get_or_init(|| self.scan());
        spellings(name).iter().filter_map(|word| today.get(word).copied()).max_by_key(|it| it.1)
    }

    fn scan(&self) -> Today<'a> {
        let words = Vec::from_iter(&self.planned_words);
        let finder = AhoCorasick::new(&words).expect("a plan's names fit in an automaton");
        let files = self.layout.listing.files.par_iter();
        let files = files.filter(|file| !is_prose(&file.path) && !is_foreign(&file.path));
        let sightings = files.map(|file| {
            let (text, mut roles) =
                (self.tree.text(file).unwrap_or_default(), FxHashMap::default());
            let hits = finder.find_overlapping_iter(&text);
            for hit in hits.filter(|it| is_whole_word(&text, it.range())) {
                let known = roles.entry(hit.pattern()).or_insert(Role::Comment);
                if *known < Role::Definition {
                    *known = role_by_line(&text, hit.start(), words[hit.pattern()]).max(*known);
                }
            }
            (file.path.as_str(), roles)
        });
        let mut today = Today::default();
        for (path, roles) in sightings.collect::<Vec<_>>() {
            for (word, role) in roles.into_iter().filter(|(_, role)| *role > Role::Comment) {
                let known = today.entry(words[word].clone()).or_insert((path, role));
                if (role, is_test(known.0)) > (known.1, is_test(path)) {
                    *known = (path, role);
                }
            }
        }
        today
    }
}
