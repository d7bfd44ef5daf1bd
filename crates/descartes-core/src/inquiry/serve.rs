//! Answers a model's asks from the evidence, within a round's room.

use super::Inquiry;
use super::wave::{Exchange, Expected};
use crate::evidence::{Document, Gathered, Hit, Passage, Query, Realm, Search, Tally, Topic};
use crate::proposal::{Ask, Wanted};
use crate::source::{PLAN, is_url, source_name};
use crate::task::Served;
use crate::{Failure, Request, verify};

/// Each can cost a search of the whole repository.
const ASKS_PER_ROUND: usize = 16;
const PASSAGES_FOR_WORDS: usize = 4;
/// Beside the list of a name's places, these are likely to be its definition.
const PASSAGES_FOR_NAME: usize = 2;

/// The reply to one of a round's lookups.
pub(super) fn reply_to<T: Expected>(query: &Query, looked: &[Exchange]) -> Result<T, Failure> {
    let asks_it = |it: &Request| matches!(it, Request::Evidence(it) if it.query() == query);
    let found = looked.iter().find(|(request, _)| asks_it(request));
    T::of(found.ok_or_else(|| Failure::new("not looked up"))?.1.clone())
}

pub(super) fn queries(asks: &[Ask]) -> Vec<Query> {
    asks.iter().take(ASKS_PER_ROUND).flat_map(|ask| queries_for(&ask.wanted)).collect()
}

/// None of these reaches the web, so a model cannot send what it has read to another host.
fn queries_for(wanted: &Wanted) -> Vec<Query> {
    match wanted {
        Wanted::Read { read, .. } => match source_name(read) {
            source if source == PLAN || is_url(source) => Vec::new(),
            folder if folder.ends_with('/') || folder.is_empty() => {
                vec![Query::Count(Search::path(folder).listing_all())]
            }
            source => vec![Query::Read(source.to_owned())],
        },
        Wanted::Search { search, within } => {
            let places = Query::Count(Search::lines(search, within.clone()).listing_all());
            let ranked = |limit| Query::Gather(Topic::new(Realm::Code, search, limit));
            match (verify::is_literal(search), within) {
                (true, Some(_)) => vec![places],
                (true, None) if !search.contains(' ') => vec![places, ranked(PASSAGES_FOR_NAME)],
                (true, None) => vec![places, ranked(PASSAGES_FOR_WORDS)],
                (false, _) => vec![ranked(PASSAGES_FOR_WORDS)],
            }
        }
    }
}

impl Inquiry {
    pub(super) fn serve(
        &self,
        asks: Vec<Ask>,
        looked: &[Exchange],
        mut room: usize,
        may_read_plan: bool,
    ) -> Vec<Served> {
        let mut results: Vec<_> =
            asks.into_iter().take(ASKS_PER_ROUND + 1).map(Served::new).collect();
        for (index, served) in results.iter_mut().enumerate() {
            served.failed = if index < ASKS_PER_ROUND {
                self.fill(served, looked, may_read_plan).err().map(|failure| failure.to_string())
            } else {
                Some(format!("A round takes {ASKS_PER_ROUND} asks: ask again from this one on."))
            };
        }
        // The smallest go first, and leave what they do not need to the larger.
        let mut by_size: Vec<&mut Served> = results.iter_mut().collect();
        by_size.sort_by_key(|served| served.bytes());
        for (waiting, served) in (1..=by_size.len()).rev().zip(by_size) {
            served.fit(room / waiting);
            room -= served.bytes();
        }
        results
    }

    fn fill(
        &self,
        served: &mut Served,
        looked: &[Exchange],
        may_read_plan: bool,
    ) -> Result<(), Failure> {
        let wanted = served.ask.wanted.clone();
        let queries = queries_for(&wanted);
        if let (Wanted::Read { read, .. }, []) = (&wanted, &queries[..]) {
            if !may_read_plan || source_name(read) != PLAN {
                return Err(Failure::new(format!("`{read}` cannot be read here: ask for a file")));
            }
            served.passages.push(lines_of(PLAN, self.plan.body(), &wanted)?.into());
        }
        for query in &queries {
            match query {
                Query::Read(_) => {
                    let Document { source, text } = reply_to(query, looked)?;
                    let passage = lines_of(&source, &self.filter.apply(&text), &wanted)?;
                    served.passages.push(passage.into());
                }
                Query::Count(_) => {
                    let tally: Tally = reply_to(query, looked)?;
                    if tally.searched == 0 {
                        return Err(Failure::new("the search covers no file"));
                    }
                    served.cut = (tally.unread > 0).then(|| "Some files were not searched.".into());
                    served.count = Some(tally.count);
                    served.places = tally.hits.iter().map(place).collect();
                }
                _ => {
                    let Gathered { passages, .. } = reply_to(query, looked)?;
                    served.passages.extend(passages.into_iter().map(Into::into));
                }
            }
        }
        Ok(())
    }
}

fn place(Hit { source, line, text }: &Hit) -> String {
    if *line == 0 { source.clone() } else { format!("{source}:{line}: {text}") }
}

fn lines_of(source: &str, text: &str, wanted: &Wanted) -> Result<Passage, Failure> {
    let (first, last) = match *wanted {
        Wanted::Read { from_line, to_line, .. } => (from_line.unwrap_or(1).max(1), to_line),
        Wanted::Search { .. } => (1, None),
    };
    let through_last = text.lines().take(last.filter(|&last| last > 0).unwrap_or(usize::MAX));
    let lines: Vec<&str> = through_last.skip(first - 1).collect();
    if lines.is_empty() {
        let length = crate::text::counted(text.lines().count(), "line");
        return Err(Failure::new(format!("`{source}` has {length}, and none of those asked for")));
    }
    Ok(Passage::new(source, first, lines.join("\n")))
}
