//! Reads one name, and what the words around it say of it.

use super::cues::{Cue, Hedge, Link, Verb};
use super::name::{self, Name, Runner, Spelled};
use super::orders::Place;
use super::placing::{defining_file, home, is_cited, is_placed};
use super::stance::{Frame, Reliance, Stance};
use super::tokens::Token;
use super::{Mention, Placement, Reader, shell, syntax};
use crate::ReferenceKind as Kind;

impl Reader<'_> {
    pub(super) fn read_name(
        &mut self,
        sentence: &[Token<'_>],
        at: usize,
        mut frame: Frame,
        next_sentence: &[Token<'_>],
    ) {
        let Some(&Token::Code { text, offset, is_quoted }) = sentence.get(at) else { return };
        let (before, after) = (&sentence[at.saturating_sub(8)..at], &sentence[at + 1..]);
        if shell::is_command(text) {
            self.read_command(text);
            // "`make docs` builds the site" tells of a command, and gives no order to run it.
            let is_subject = !frame.has_verb()
                && matches!(after.first(), Some(Token::Word(_) | Token::Cue(Cue::Verb(_))));
            for (spelled, stance) in shell::names(text) {
                let stance = match (stance, frame.final_stance(false, after, next_sentence)) {
                    (Stance::Relies(Reliance::Edits), Stance::Relies(Reliance::Named))
                        if is_subject =>
                    {
                        Stance::Relies(Reliance::Leans)
                    }
                    (_, Stance::Relies(reliance)) if reliance > Reliance::Hedged => stance,
                    (Stance::Relies(Reliance::Edits), worded) => worded,
                    _ => stance,
                };
                self.note(spelled, offset, stance, true);
            }
            return;
        }
        if let Some(files) = name::several_files(text) {
            for file in files.filter_map(|file| name::path(file, None)) {
                self.note(file, offset, Stance::Relies(Reliance::Hedged), is_quoted);
            }
            return;
        }
        if is_one_of_several(before, after) {
            frame.hedge = frame.hedge.max(Some(Hedge::Guess));
        }
        if [before.last(), after.first()].contains(&Some(&Token::Cue(Cue::NoCode)))
            && !name::is_file_name(text)
        {
            return;
        }
        let noun = noun(before, after);
        let Some(spelled) = spell(text, noun, after, is_quoted) else {
            self.plan.elsewhere.extend(text.contains('/').then(|| text.to_owned()));
            return self.read_snippet(text, frame.stance(text.contains('/'), after));
        };
        let is_path = spelled.kind == Kind::Path;
        let is_foreign = !is_path && is_foreign(spelled.kind, before, after);
        let stance = match frame.final_stance(is_path, after, next_sentence) {
            Stance::Relies(_) | Stance::MayCreate
                if spelled.cited_line.is_some() && frame.hedge.is_none() =>
            {
                Stance::Relies(Reliance::Asserts)
            }
            // After "call `X`", the line may be where the call is to go.
            Stance::Relies(reliance)
                if reliance > Reliance::Hedged
                    && !is_path
                    && !frame.is_use()
                    && is_cited(after) =>
            {
                Stance::Relies(Reliance::Asserts)
            }
            Stance::Relies(_) if is_foreign => Stance::Relies(Reliance::Hedged),
            // An item that is a signature says what is to be written.
            Stance::Relies(Reliance::Named) if at == 0 && name::is_signature(text) => {
                Stance::MayCreate
            }
            Stance::Relies(Reliance::Named) if !is_path && is_placed(after) => {
                Stance::Relies(Reliance::Leans)
            }
            Stance::Relies(Reliance::Leans | Reliance::Calls) if !is_path && is_placed(after) => {
                Stance::Relies(Reliance::Edits)
            }
            Stance::Relies(Reliance::Adopts) if noun.is_some() && is_placed(after) => {
                Stance::Relies(Reliance::Edits)
            }
            Stance::Relies(Reliance::Leans) if !is_path && noun.is_some() => {
                Stance::Relies(Reliance::Calls)
            }
            stance => stance,
        };
        let called_new = (stance == Stance::Creates && frame.calls_new(after))
            .then(|| Mention { written: spelled.written.to_owned(), line: self.line_at(offset) });
        let supposition = frame.supposition(is_path, after).filter(|_| !is_foreign);
        let is_value = !is_path && !matches!(spelled.kind, Kind::Function | Kind::Type);
        let placement = match stance {
            Stance::Relies(reliance) if !is_path && reliance >= Reliance::Named => {
                defining_file(sentence, at, frame).map(|file| Placement {
                    file: file.to_owned(),
                    mention: Mention {
                        written: spelled.written.to_owned(),
                        line: self.line_at(offset),
                    },
                })
            }
            _ => None,
        };
        if is_path && let Some((file, member)) = name::member_of_file(text) {
            let mention =
                Mention { written: member.written.to_owned(), line: self.line_at(offset) };
            // Test runners address a new test in the same way.
            let stance = match stance {
                Stance::Relies(reliance) => Stance::Relies(reliance.min(Reliance::Named)),
                stance => stance,
            };
            let claim = self.note(member, offset, stance, is_quoted);
            claim.placement.get_or_insert(Placement { file: file.to_owned(), mention });
        }
        let place = Place { sentence, at, kind: spelled.kind, has_noun: noun.is_some() };
        let has_receiver = frame.is_use() && self.is_followed_by_on(offset, text);
        let is_first = !self.places.contains_key(&spelled.name);
        let claim = self.note(spelled, offset, stance, is_quoted);
        claim.is_introduced |= is_first && frame.gives_place() && !follows_name(before);
        claim.has_receiver |= has_receiver;
        claim.placement = claim.placement.take().or(placement);
        if is_value && claim.home.is_none() {
            claim.home = home(after).or_else(|| home(before)).map(str::to_owned);
        }
        claim.is_drawn_on |= follows_taking(before)
            && !frame.is_export
            && matches!(stance, Stance::Relies(reliance) if reliance >= Reliance::Leans);
        claim.is_changed |= frame.changes()
            && matches!(stance, Stance::Relies(reliance) if reliance > Reliance::Hedged);
        claim.is_term |= at == 0
            && matches!(after.first(), None | Some(Token::Dash | Token::Colon | Token::Cell));
        claim.is_called_duplicate |= is_doubled(before, after);
        claim.called_new = claim.called_new.take().or(called_new);
        claim.supposition = claim.supposition.max(supposition);
        if frame.hedge.is_none() && !is_foreign && !frame.is_negated {
            self.note_order(frame.order(stance, is_path, after), &place);
        }
    }

    /// The tokens do not tell "on" from "in", and only "call X on Y" makes X a method of Y's.
    fn is_followed_by_on(&self, offset: usize, name: &str) -> bool {
        let rest = self.text.get(offset..).and_then(|rest| rest.split_once(name));
        rest.is_some_and(|(_, rest)| rest.trim_start_matches([' ', '`']).starts_with("on "))
    }
}

/// What the plan calls a name, just after it or just before.
fn noun(before: &[Token<'_>], after: &[Token<'_>]) -> Option<Kind> {
    let kind = |token: &Token<'_>| match token {
        Token::Cue(Cue::Noun(kind)) => Some(*kind),
        _ => None,
    };
    let qualified = match (before, after) {
        (
            _,
            [
                Token::Word("config" | "configuration" | "npm" | "package" | "make" | "just"),
                noun,
                ..,
            ],
        ) => kind(noun),
        (_, [Token::Cue(Cue::Verb(Verb::Produce)), noun, ..]) => kind(noun),
        (
            _,
            [
                Token::Cue(Cue::Noun(Kind::Dependency)),
                noun @ Token::Cue(Cue::Noun(Kind::Script)),
                ..,
            ],
        ) => kind(noun),
        ([.., noun, Token::Word("var" | "variable")], _) => kind(noun),
        _ => None,
    };
    qualified.or_else(|| after.first().and_then(kind)).or_else(|| before.last().and_then(kind))
}

fn spell<'a>(
    text: &'a str,
    noun: Option<Kind>,
    after: &[Token<'_>],
    is_quoted: bool,
) -> Option<Spelled<'a>> {
    let version = match after {
        [Token::Code { text, .. }, ..]
        | [Token::Word("version"), Token::Code { text, .. } | Token::Word(text), ..] => {
            name::version(text)
        }
        [Token::Word(text), ..] if text.starts_with('v') => name::version(text),
        _ => None,
    };
    let is_pinned = text.rsplit_once(['@', '=']).is_some_and(|(package, version)| {
        let version = version.trim_matches([' ', '"', '^', '~']);
        let is_setting = text.contains('=') && !text.contains("==") && !text.contains('"');
        !is_setting
            && package.contains(char::is_lowercase)
            && name::version(version).is_some()
            && (version.contains('.') || text.contains('@'))
    });
    let is_package =
        is_quoted && (noun == Some(Kind::Dependency) || version.is_some()) && !text.ends_with('/');
    if (is_pinned || is_package) && !name::is_file_name(text) && !text.contains(['(', ':']) {
        return name::dependency(text, version);
    }
    if is_quoted && noun == Some(Kind::Script) && shell::is_script_name(text) {
        return Some(Spelled::new(Name::Script(Runner::Any, text.to_owned()), Kind::Script, text));
    }
    let is_member = noun == Some(Kind::Function)
        || matches!(after, [Token::Word("property" | "field" | "attribute"), ..]);
    if is_member && name::may_be_member(text) {
        return name::symbol(text, None);
    }
    let spelled = name::parse(text, noun)?;
    // Unquoted, "and/or" and "example.com" are words. Only the code can tell "GitHub" from "GitStore".
    let is_word = match &spelled.name {
        Name::Path(path) => !name::is_file_name(path) && !text.ends_with(['/', '\\']),
        Name::Symbol { owners, word } => {
            !matches!(noun, Some(Kind::Function | Kind::Type | Kind::Constant | Kind::EnvVar))
                && !owners.is_empty()
                && syntax::words(word).len() == 1
                && !text.contains(['_', '(', ':'])
        }
        _ => false,
    };
    (is_quoted || !is_word).then_some(spelled)
}

/// Whether the words around a name give it to another program or library.
fn is_foreign(kind: Kind, before: &[Token<'_>], after: &[Token<'_>]) -> bool {
    let names_tool = |token: &Token<'_>| match token {
        Token::Word(text) | Token::Code { text, .. } => {
            let first = text.split([' ', '\'']).next().unwrap_or(text).to_lowercase();
            shell::is_tool(&first) && !matches!(first.as_str(), "just" | "go" | "source")
        }
        _ => false,
    };
    let has_owner = match before {
        [.., Token::Word(owner) | Token::Code { text: owner, .. }] => owner.ends_with("'s"),
        [.., Token::Word(owner), Token::Cue(Cue::Existing)] => {
            owner.ends_with("'s") && owner.starts_with(char::is_uppercase)
        }
        _ => false,
    };
    let source = match after {
        [Token::Cue(Cue::Noun(_)), rest @ ..] => rest,
        _ => after,
    };
    let has_source = matches!(source.first(), Some(Token::Cue(Cue::Link(Link::From | Link::In))))
        && source
            .iter()
            .take(5)
            .any(|token| matches!(token, Token::Cue(Cue::Foreign | Cue::Noun(Kind::Dependency))));
    kind != Kind::Dependency
        && (has_owner
            || has_source
            || (kind == Kind::Flag && before.iter().chain(after.iter().take(5)).any(names_tool)))
}

/// "`parse` in", where what follows is the place of something that may well exist.
fn follows_name(before: &[Token<'_>]) -> bool {
    before.iter().rev().take(3).any(|token| matches!(token, Token::Code { .. }))
}

/// Whether the words before a path take something from it: "`parse` from", "import from".
fn follows_taking(before: &[Token<'_>]) -> bool {
    matches!(
        before,
        [
            ..,
            Token::Code { .. } | Token::Cue(Cue::Noun(_) | Cue::Verb(Verb::Use)),
            Token::Cue(Cue::Link(Link::From))
        ]
    )
}

/// "`a.rs` or `b.rs`", and "`a.rs` (if there is one)".
fn is_one_of_several(before: &[Token<'_>], after: &[Token<'_>]) -> bool {
    matches!(before, [.., Token::Code { .. }, Token::Cue(Cue::Or)])
        || matches!(
            after,
            [Token::Cue(Cue::Or), Token::Code { .. }, ..]
                | [Token::Open, Token::Cue(Cue::Hedge(_)), ..]
        )
}

/// "The duplicate `parse`", "`parse` is defined twice".
fn is_doubled(before: &[Token<'_>], after: &[Token<'_>]) -> bool {
    const DUPLICATE: Token<'_> = Token::Cue(Cue::Duplicate);
    matches!(before, [.., DUPLICATE] | [.., DUPLICATE, Token::Cue(Cue::Noun(_))])
        || matches!(after, [Token::Cue(Cue::Exists) | Token::Word("is" | "appears"), DUPLICATE, ..])
}
