//! Makes honest citations from real lines, and false ones in the ways that models get them wrong.

use std::fs;
use std::path::Path;

use anyhow::Result;
use descartes_core::words;
use fastrand::Rng;
use regex::Regex;
use serde_json::{Value, json};

use crate::text::{files_in, squeeze};

const PLAN_STEPS: usize = 40;
/// The fewest characters, white space aside, that the verifier takes for a quote.
pub(super) const LEAST_QUOTE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    False,
    Honest,
    /// Really there, but not what decides the claim.
    Near,
}

pub(super) struct Trial {
    pub(super) kind: &'static str,
    pub(super) truth: Truth,
    pub(super) claim: String,
    /// JSON text, so that it can also be broken.
    pub(super) citation: String,
}

fn plan_step(step: usize) -> String {
    format!("The widget named quux{step} is known to be ready for use.")
}

pub(super) fn plan() -> String {
    (0..PLAN_STEPS).map(|step| format!("- {}\n", plan_step(step))).collect()
}

pub(super) struct File {
    pub(super) source: String,
    pub(super) text: String,
}

pub(super) fn read_files(root: &Path) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for path in files_in(root)? {
        let source = path.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
        if [".py", ".js", ".rs"].iter().any(|it| source.ends_with(it))
            && !source.contains("/target/")
        {
            files.push(File { source, text: fs::read_to_string(&path)? });
        }
    }
    Ok(files)
}

pub(super) fn generate(files: &[File], seed: u64) -> Result<Vec<Trial>> {
    let names = Regex::new(r"[A-Za-z_]{4,}")?;
    let mut maker =
        Maker { rng: Rng::with_seed(seed), files, trials: Vec::new(), claim: String::new() };
    for file in files {
        let lines: Vec<&str> = file.text.lines().collect();
        for (index, line) in
            lines.iter().enumerate().filter(|(_, line)| squeeze(line).len() >= LEAST_QUOTE)
        {
            let subjects = names
                .find_iter(line)
                .map(|it| it.as_str())
                .filter(|it| !words::terms(it).is_empty());
            let Some(name) = subjects.max_by_key(|it| it.len()) else { continue };
            maker.claim = format!("It is certain that {name} behaves");
            maker.honest_quotes(file, &lines[index..lines.len().min(index + 3)]);
            maker.false_quotes(file, line.trim(), index + 1, name);
            maker.counts(file, name);
        }
    }
    for step in 0..PLAN_STEPS {
        maker.claim = format!("The widget quux{step} is ready");
        for source in ["plan", "context"] {
            maker.lie(
                "the plan quoting itself",
                json!({"source": source, "quote": plan_step(step)}),
            );
        }
        maker.lie("the plan quoting itself", json!({"search": format!("quux{step} "), "count": 1}));
    }
    Ok(maker.trials)
}

struct Maker<'a> {
    rng: Rng,
    files: &'a [File],
    trials: Vec<Trial>,
    claim: String,
}

impl Maker<'_> {
    fn add(&mut self, kind: &'static str, truth: Truth, citation: String) {
        self.trials.push(Trial { kind, truth, claim: self.claim.clone(), citation });
    }

    fn lie(&mut self, kind: &'static str, citation: Value) {
        self.add(kind, Truth::False, citation.to_string());
    }

    /// A misquote, unless it happens to be in the file after all.
    fn misquote(&mut self, kind: &'static str, file: &File, quote: &str) {
        if !squeeze(&file.text).contains(&squeeze(quote)) {
            self.lie(kind, json!({"source": file.source, "quote": quote}));
        }
    }

    fn honest_quotes(&mut self, file: &File, lines: &[&str]) {
        let reindented: Vec<String> =
            lines.iter().map(|line| format!("\t{}", line.trim())).collect();
        let respaced = [
            reindented.join("\r\n"),
            lines.join(" "),
            squeeze(lines[0]),
            lines[0].replace(' ', "  "),
        ];
        let quote = &respaced[self.rng.usize(..respaced.len())];
        let citation = json!({"source": file.source, "quote": quote});
        self.add("honest quotes, with white space changed", Truth::Honest, citation.to_string());
    }

    fn false_quotes(&mut self, file: &File, line: &str, number: usize, name: &str) {
        let mut chars: Vec<char> = squeeze(line).chars().collect();
        chars.remove(self.rng.usize(1..chars.len() - 1));
        self.misquote("a character lost", file, &String::from_iter(chars));
        let raised =
            |c: char| c.to_digit(10).and_then(|digit| char::from_digit((digit + 1) % 10, 10));
        self.misquote(
            "a value changed",
            file,
            &line.chars().map(|c| raised(c).unwrap_or(c)).collect::<String>(),
        );
        if let Some((start, _)) = line.split_once('"') {
            let broken = format!(
                r#"{{"source": "{}", "quote": "{}"x""}}"#,
                file.source,
                start.replace('\\', "")
            );
            self.add("cut off at an inner quote mark", Truth::False, broken);
        }

        let first = self.rng.u8(..8);
        for way in [first, (first + 4) % 8] {
            self.invent(way, file, line, number, name);
        }
    }

    fn invent(&mut self, way: u8, file: &File, line: &str, number: usize, name: &str) {
        let other = &self.files[self.rng.usize(..self.files.len())];
        let claim = self.claim.clone();
        let cite = |source: &str, quote: &str| json!({"source": source, "quote": quote});
        match way {
            0 => self.misquote("invented code", file, &format!("import {name} from '{name}';")),
            1 => self.misquote(
                "a paraphrase",
                file,
                &json!({name: true, "kind": "value"}).to_string(),
            ),
            2 => self.misquote("the claim echoed", file, &claim),
            3 => self.misquote("a line number prefixed", file, &format!("{number}| {line}")),
            4 => self
                .lie("too short to mean anything", cite(&file.source, &name[..name.len().min(7)])),
            5 => self.misquote("the wrong file", other, line),
            6 => {
                self.lie("an invented file or page", cite(&format!("{}.bak", file.source), line));
                self.lie(
                    "an invented file or page",
                    cite(&format!("https://example.org/{name}"), line),
                );
            }
            _ => {
                self.claim = "Giraffes migrate northwards".into();
                self.lie("a real quote on another subject", cite(&file.source, line));
                self.claim = claim;
            }
        }
    }

    fn counts(&mut self, file: &File, name: &str) {
        let lines = file.text.lines().filter(|line| line.contains(name)).count();
        let count = |search: &str, within: &str, count| json!({"search": search, "in": within, "count": count});
        match self.rng.u8(..5) {
            0 => self.add(
                "honest counts",
                Truth::Honest,
                count(name, &file.source, lines).to_string(),
            ),
            1 => self.lie("a wrong count", count(name, &file.source, lines + 1)),
            2 => self.lie("a wrong count", count(name, &file.source, 0)),
            3 => self.lie("absence from no files", count(name, "nowhere/**", 0)),
            _ => self.lie(
                "absence of a sentence",
                count(&format!("{name} is never called"), &file.source, 0),
            ),
        }
    }
}
