//! Finds the names in a plan's sentences, lists and tables.

use super::Reader;
use super::blocks::{Block, Form};
use super::cues::{self, Cue, Hedge, Link, Verb};
use super::stance::{Frame, Stance};
use super::tokens::{Token, tokens};

/// What introduces the block being read.
#[derive(Default)]
pub(super) struct Leads {
    /// The headings above it, each with its level.
    headings: Vec<(usize, Frame)>,
    /// The last paragraph and the list items above it, each with its depth.
    items: Vec<(usize, Frame)>,
    columns: Vec<Frame>,
}

impl Leads {
    fn frame(&self) -> Frame {
        let items = self.items.iter().rev().take(4);
        let above = items.chain(self.headings.last()).map(|&(_, frame)| frame);
        let mut frame = above.clone().find(|frame| !frame.is_blank()).unwrap_or_default();
        frame.hedge = above.filter_map(|frame| frame.hedge).max().max(self.hedge());
        frame
    }

    /// The title is left out, since it names the whole plan's subject.
    fn hedge(&self) -> Option<Hedge> {
        let sections = self.headings.iter().filter(|&&(level, _)| level > 1);
        sections.filter_map(|(_, frame)| frame.hedge).max()
    }

    /// Whether what stands above a code fence says that its content is new.
    pub(super) fn create_fence(&self) -> bool {
        self.frame().stance(true, &[]) == Stance::Creates
    }

    /// Whether the line above presents a code fence as what the plan takes to be there.
    pub(super) fn assume_fence(&self) -> bool {
        self.items.last().is_some_and(|(_, frame)| frame.hedge == Some(Hedge::Assumption))
    }
}

impl Reader<'_> {
    pub(super) fn read(&mut self, block: &Block<'_>) {
        if let Form::Fence { language } = &block.form {
            self.begin_step(block, &[]);
            return self.read_fence(block.text, block.offset, language);
        }
        self.read_bare_scripts(block.text);
        let tokens = tokens(block.text, block.offset);
        self.begin_step(block, &tokens);
        let is_verb_last = block.text.contains(cues::puts_verb_last);
        let has_name = tokens.iter().any(|token| matches!(token, Token::Code { .. }));
        match block.form {
            Form::Heading { level } => {
                self.leads.headings.retain(|&(above, _)| above < level);
                self.leads.items.clear();
                let frame = self.read_sentences(&tokens, Frame::default(), is_verb_last);
                // "Files to create" governs the list below it. "Task 3: Fix the parser" does not.
                let is_label = !has_name && tokens.len() <= 4 && !tokens.contains(&Token::Colon);
                let mut lead = if is_label { frame.as_lead() } else { Frame::default() };
                // "Later, in another project" sets all of its section aside.
                if let [Token::Cue(Cue::Hedge(_) | Cue::Foreign), ..] = tokens[..] {
                    lead.hedge = frame.hedge;
                }
                self.leads.headings.push((level, lead));
            }
            Form::Prose { depth } => {
                self.leads.items.retain(|&(above, _)| above < depth);
                let mut lead = if depth > 0 { self.leads.frame() } else { Frame::default() };
                lead.hedge = lead.hedge.max(self.leads.hedge());
                let mut frame = self.read_sentences(&tokens, lead, is_verb_last);
                // "Create a stub for each, so that it builds:" has strayed from its verb by the end.
                let creates = |token: &Token<'_>| {
                    matches!(token, Token::Cue(Cue::Verb(Verb::Create | Verb::Write)))
                };
                if frame.is_blank() && tokens.iter().any(creates) {
                    frame = frame.cleared().with_verb(Verb::Produce);
                }
                let introduces =
                    tokens.last() == Some(&Token::Colon) || (!has_name && tokens.len() <= 3);
                self.leads
                    .items
                    .push((depth, if introduces { frame.as_lead() } else { Frame::default() }));
            }
            Form::TableHead => self.leads.columns = columns(&tokens),
            Form::TableRow => self.read_row(&tokens, is_verb_last),
            Form::Fence { .. } => {}
        }
    }

    fn read_row(&mut self, tokens: &[Token<'_>], is_verb_last: bool) {
        let is_action = |cell: &&[Token<'_>]| {
            matches!(cell, [Token::Cue(Cue::Verb(_) | Cue::New | Cue::Existing)])
        };
        let action = cells(tokens).find(is_action).map(column);
        let mut start = usize::from(tokens.first() == Some(&Token::Cell));
        for (index, cell) in cells(tokens).enumerate() {
            let column = self.leads.columns.get(index).copied().filter(|frame| !frame.is_blank());
            let above = self.leads.frame();
            let mut lead =
                action.or(column).unwrap_or(if index == 0 { above } else { above.cleared() });
            lead.hedge = lead.hedge.max(above.hedge);
            match cell {
                // The next cell says what becomes of the name.
                [Token::Code { .. }] => self.read_name(&tokens[start..], 0, lead, &[]),
                _ => _ = self.read_sentences(cell, lead, is_verb_last),
            }
            start += cell.len() + 1;
        }
    }

    /// Returns the frame at the end of the last sentence. `lead` governs a name that opens the first.
    fn read_sentences(&mut self, tokens: &[Token<'_>], lead: Frame, is_verb_last: bool) -> Frame {
        let mut frame = lead;
        let sentences: Vec<_> =
            tokens.split(|token| *token == Token::Stop).filter(|s| !s.is_empty()).collect();
        for (index, sentence) in sentences.iter().enumerate() {
            let next_sentence = sentences.get(index + 1).copied().unwrap_or_default();
            let opens_with_name = sentence
                .iter()
                .find(|token| !matches!(token, Token::Dash | Token::Word("x" | "X")));
            let is_led = index == 0 && matches!(opens_with_name, Some(Token::Code { .. }));
            frame = if is_led { lead } else { lead.cleared() };
            frame.hedge = frame.hedge.max(hedge_of_all(sentence));
            let mut outside = Vec::new();
            for (at, &token) in sentence.iter().enumerate() {
                match token {
                    Token::Code { .. } => {
                        let verb = verb_after(&sentence[at + 1..], is_verb_last, frame.has_verb());
                        let frame = verb.map_or(frame, |verb| frame.with_verb(verb));
                        let frame = frame.placed_by(sentence.get(at + 1));
                        self.read_name(sentence, at, frame, next_sentence);
                    }
                    Token::Open => {
                        outside.push(frame);
                        let lists_names = matches!(sentence.get(at + 1), Some(Token::Code { .. }));
                        frame = if lists_names { frame.opened() } else { frame.cleared() };
                    }
                    Token::Close => frame = outside.pop().unwrap_or(frame),
                    _ => frame.advance(token, sentence[..at].last().copied()),
                }
            }
        }
        frame
    }
}

/// A hedge that casts doubt on what came before it too: a question, "if present", "in the SDK repo".
fn hedge_of_all(sentence: &[Token<'_>]) -> Option<Hedge> {
    let words: Vec<_> = (sentence.iter().copied())
        .filter(|token| !matches!(token, Token::Close | Token::Cue(Cue::Filler)))
        .collect();
    let is_other_tree = |words: &[Token<'_>]| {
        matches!(
            words,
            [
                Token::Cue(Cue::Link(Link::In)),
                Token::Cue(Cue::Foreign) | Token::Code { .. },
                Token::Cue(Cue::NoCode)
            ]
        )
    };
    match words[..] {
        [.., Token::Cue(Cue::Hedge(hedge))] if sentence.last() == words.last() => Some(hedge),
        [.., Token::Cue(Cue::Hedge(hedge)), Token::Word("present" | "missing" | "absent")]
        | [.., Token::Cue(Cue::Hedge(hedge)), _, Token::Cue(Cue::Exists | Cue::Absent)]
        | [.., Token::Cue(Cue::Hedge(hedge)), Token::Cue(Cue::Absent)] => Some(hedge),
        [.., Token::Cue(Cue::Link(Link::In)), Token::Cue(Cue::Foreign)] => Some(Hedge::Aside),
        _ => words.windows(3).any(is_other_tree).then_some(Hedge::Aside),
    }
}

fn cells<'a, 'b>(row: &'a [Token<'b>]) -> impl Iterator<Item = &'a [Token<'b>]> {
    row.strip_prefix(&[Token::Cell]).unwrap_or(row).split(|token| *token == Token::Cell)
}

fn columns(head: &[Token<'_>]) -> Vec<Frame> {
    // "From" and "To", or "Before" and "After", title the two sides of a change.
    let mut sides = [Token::Cue(Cue::Verb(Verb::Move)), Token::Arrow].into_iter();
    let frames = cells(head).map(|title| match title {
        [Token::Cue(Cue::Link(Link::To | Link::From))] => column(sides.next().as_slice()),
        _ => column(title),
    });
    frames.collect()
}

/// How a column's title, or a cell of one word, governs the names beside it.
fn column(title: &[Token<'_>]) -> Frame {
    let mut frame = Frame::default();
    title.iter().for_each(|&token| frame.advance(token, Some(Token::Cell)));
    frame.as_lead()
}

/// The verb that follows its object: always in Japanese and Korean, and last in a German clause.
fn verb_after(after: &[Token<'_>], is_verb_last: bool, has_verb: bool) -> Option<Verb> {
    let clause = &after[..after.len().min(12)];
    let (at, verb) = clause.iter().enumerate().find_map(|(at, token)| match token {
        Token::Cue(Cue::Verb(verb)) => Some((at, *verb)),
        _ => None,
    })?;
    let is_plain = |token: &Token<'_>| {
        matches!(
            token,
            Token::Code { .. }
                | Token::Word(_)
                | Token::Comma
                | Token::Cue(Cue::Filler | Cue::Or | Cue::Noun(_))
        )
    };
    let ends_clause =
        matches!(after.get(at + 1), None | Some(Token::Comma | Token::Cue(Cue::Filler)));
    let is_final =
        !has_verb && ends_clause && verb != Verb::Produce && clause[..at].iter().all(is_plain);
    // In "to A, add B" only the nearer name is new.
    let is_place =
        verb == Verb::Add && clause[..at].iter().any(|token| matches!(token, Token::Code { .. }));
    (is_verb_last || is_final).then_some(if is_place { Verb::Use } else { verb })
}
