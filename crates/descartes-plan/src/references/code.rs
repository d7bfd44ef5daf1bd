//! What a plan's code fences declare, show and call.

use descartes_syntax::{Language, Outline};

use super::name::{self, Name, Spelled};
use super::stance::{Reliance, Stance};
use super::{Reader, shell, syntax};
use crate::{Line, ReferenceKind as Kind, lines};

impl Reader<'_> {
    pub(super) fn read_fence(&mut self, text: &str, offset: usize, language: &str) {
        let is_shell =
            matches!(language, "sh" | "bash" | "shell" | "zsh" | "console" | "powershell");
        let is_plain = matches!(language, "" | "text" | "txt" | "tree" | "markdown" | "md" | "mdx");
        if matches!(language, "" | "text" | "txt" | "tree" | "plaintext") {
            self.read_tree(text, offset, self.leads.create_fence());
        }
        let is_parsed = self.read_definitions(text, offset, language);
        let mut heredoc_end = None;
        for Line { text: line, offset: start, .. } in lines(text).skip(1) {
            let at = offset + start;
            let code = line.trim().trim_start_matches(['+', '>']).trim_start();
            let is_command =
                heredoc_end.is_none() && (is_shell || (is_plain && shell::is_command(code)));
            if is_command {
                self.read_command(code);
                for (spelled, stance) in shell::names(code) {
                    self.note(spelled, at, stance, true);
                }
                heredoc_end = heredoc_mark(code);
            } else {
                heredoc_end = heredoc_end.filter(|end| *end != code);
                self.show(code);
                if !is_shell
                    && !is_plain
                    && !syntax::is_comment(code.split_inclusive(' ').next().unwrap_or(code))
                    && code.len() <= syntax::LONGEST_LINE
                {
                    self.read_uses(code, at);
                }
            }
            self.note_keys(code);
            if let Some(name) = syntax::declared_name(code).filter(|_| !is_parsed) {
                self.declare(name, at);
            }
        }
    }

    /// Notes what a fence defines, and returns whether it is whole enough to parse.
    fn read_definitions(&mut self, fence: &str, offset: usize, language: &str) -> bool {
        let Some((opening, rest)) = fence.split_once('\n') else { return false };
        let code = rest.trim_end().trim_end_matches(['`', '~']);
        let outline =
            Language::named(language).and_then(|language| Outline::of(language, code).ok());
        for definition in outline.iter().flat_map(Outline::definitions) {
            self.declare(&definition.name, offset + opening.len() + 1 + definition.offset);
        }
        // A lone method may parse as a call, and then only the guess sees it.
        outline.is_some_and(|outline| !outline.definitions().is_empty())
    }

    fn declare(&mut self, name: &str, offset: usize) {
        let line = self.line_at(offset);
        self.plan.declared.entry(name.to_owned()).or_insert(line);
        if self.leads.assume_fence() {
            self.plan.assumed.insert(name.to_owned());
        }
    }

    /// Notes what a command holds besides plain names.
    pub(super) fn read_command(&mut self, command: &str) {
        shell::makers(command).for_each(|maker| self.note_patterns(maker));
        self.plan.generated.extend(shell::generated(command).map(str::to_lowercase));
        self.plan.foreign_flags.extend(shell::foreign_flags(command).map(str::to_owned));
    }

    fn note_keys(&mut self, code: &str) {
        let key = code.split([':', '=']).next().filter(|key| key.len() < code.len());
        // A recipe of `just` may take parameters before its colon.
        let key = key.and_then(|key| key.split(' ').next()).map(|key| key.trim_matches('"'));
        let quoted_key = code.strip_prefix('"').and_then(|rest| Some(rest.split_once("\":")?.0));
        self.plan.keys.extend(key.into_iter().chain(quoted_key).map(str::to_owned));
    }

    /// Notes every word, flag and file name of a line that is not a command.
    pub(super) fn show(&mut self, code: &str) {
        let is_comment = syntax::is_comment(code);
        for piece in
            code.split_inclusive(|c| !syntax::is_word_char(c)).filter(|piece| !piece.ends_with('('))
        {
            let word = piece.trim_end_matches(|c| !syntax::is_word_char(c));
            if word.len() >= 3 && !is_comment && !self.plan.uncalled.contains(word) {
                self.plan.uncalled.insert(word.to_owned());
            }
        }
        let is_part = |c: char| syntax::is_word_char(c) || "-.".contains(c);
        for piece in code.split(|c| !is_part(c)).map(|piece| piece.trim_matches(['-', '.'])) {
            for word in piece.split(['-', '.']).chain([piece]) {
                if word.len() >= 3 && !self.plan.shown.contains(word) {
                    self.plan.shown.insert(word.to_owned());
                }
            }
        }
    }

    /// Notes the imports, calls and `crate::` paths of a line of source code.
    fn read_uses(&mut self, code: &str, at: usize) {
        let incidental = Stance::Relies(Reliance::Incidental);
        if let Some((module, words)) =
            code.strip_prefix("from ").and_then(|rest| rest.split_once(" import "))
        {
            let owners: Vec<_> = module.split('.').take(16).map(str::to_owned).collect();
            let words = words.split(',').map(str::trim);
            for word in words.filter(|word| word.len() >= 3 && syntax::is_identifier(word)) {
                let name = Name::Symbol { owners: owners.clone(), word: word.to_owned() };
                self.note(Spelled::new(name, Kind::Symbol, word), at, incidental, true);
            }
            return;
        }
        for piece in code.split_inclusive(|c: char| !syntax::is_word_char(c) && c != ':') {
            let word = piece.trim_end_matches(|c| !syntax::is_word_char(c));
            let is_call = piece.ends_with('(') && syntax::words(word).len() > 1;
            if (is_call || word.starts_with("crate::"))
                && let Some(spelled) = name::parse(word, is_call.then_some(Kind::Function))
            {
                self.note(spelled, at, incidental, true);
            }
        }
    }
}

fn heredoc_mark(command: &str) -> Option<&str> {
    let mark = command.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"']);
    mark.split(|c| !syntax::is_word_char(c)).next().filter(|mark| !mark.is_empty())
}
