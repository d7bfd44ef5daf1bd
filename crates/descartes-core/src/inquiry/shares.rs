//! Divides a long plan among several requests, so that each has room for its code and its doubts.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::Inquiry;
use super::rounds::Reader;
use crate::task::{Body, CheckedName, Raise};
use crate::{text, words};

/// A request has room for about this many bytes of code for each byte of the plan.
const CODE_PER_PLAN: usize = 5;
/// Less of a plan than this is not worth a request of its own.
const FEWEST_SHARE_BYTES: usize = 6000;
const MOST_SHARES: usize = 32;
const HEADING_CHARS: usize = 100;

impl Inquiry {
    /// A reader for each of `seats` at each share of the plan, share by share.
    pub(super) fn readers_of(&self, task: Raise, seats: Range<usize>) -> Vec<Reader> {
        let (plan, is_for_agent) = (self.plan.body(), self.brief.is_for_agent());
        let sees_code = self.brief.looks_around && !is_for_agent;
        let shares = if sees_code { self.shares() } else { Vec::from_iter(Some(0..plan.len())) };
        let terms_of = |share: &Range<usize>| words::terms(&plan[share.clone()]);
        let terms = LazyCell::new(|| Vec::from_iter(shares.iter().map(terms_of)));
        let closest_share = |why: &str| {
            let wanted = words::terms(why);
            (0..shares.len()).min_by_key(|&at| Reverse(terms[at].intersection(&wanted).count()))
        };
        let mut readers = Vec::new();
        for (index, share) in shares.iter().enumerate() {
            let mut task = task.clone();
            if shares.len() > 1 {
                self.narrow(&mut task, share);
                task.related.retain(|file| closest_share(&file.why) == Some(index));
            }
            if task.retry.is_some() && task.parts.is_empty() && task.related.is_empty() {
                continue;
            }
            let task =
                Raise { plan: (!is_for_agent).then(|| plan[share.clone()].to_owned()), ..task };
            let named_in = sees_code.then(|| Arc::from(&plan[share.clone()]));
            let body = Arc::new(Body::Raise(Box::new(task.fitted(is_for_agent))));
            readers.extend(seats.clone().map(|seat| Reader::new(seat, &body, named_in.clone())));
        }
        readers
    }

    /// Stretches of about equal size that make up the plan. Each starts a part if one is near, and
    /// otherwise a line.
    fn shares(&self) -> Vec<Range<usize>> {
        let plan = self.plan.body();
        let most_bytes = (self.brief.code_bytes / CODE_PER_PLAN).max(FEWEST_SHARE_BYTES);
        let count = plan.len().div_ceil(most_bytes).clamp(1, MOST_SHARES);
        let size = plan.len() / count;
        let mut cuts = vec![0];
        for even in (1..count).map(|number| number * size) {
            let part = self.part_starts().min_by_key(|start| start.abs_diff(even));
            let near = part.filter(|start| start.abs_diff(even) < size / 2).unwrap_or(even);
            cuts.extend(plan[..plan.floor_char_boundary(near)].rfind('\n').map(|at| at + 1));
        }
        cuts.push(plan.len());
        cuts.dedup();
        cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// Leaves a task what lies in `share`, and gives it the rest of the plan as background.
    fn narrow(&self, task: &mut Raise, share: &Range<usize>) {
        let plan = self.plan.body();
        let first_line = self.plan.line_at(share.start);
        let lines = first_line..=first_line + plan[share.clone()].lines().count().saturating_sub(1);
        task.parts.retain(|part| lines.contains(&part.line));
        let is_in_share = |name: &CheckedName| lines.contains(&name.line);
        task.check.missing.retain(is_in_share);
        task.check.unsure.retain(is_in_share);

        let (before, after) = (&plan[..share.start], &plan[share.end..]);
        let room = self.brief.code_bytes;
        let (before, after) = if plan.len() <= room {
            (before.to_owned(), after.to_owned())
        } else {
            // A plan's opening gives its goal and its scope.
            let opening =
                before[..before.floor_char_boundary(room / 8)].rfind('\n').map_or(0, |at| at + 1);
            let outline = self.outline(opening..share.start);
            (before[..opening].to_owned() + &outline, self.outline(share.end..plan.len()))
        };
        (task.plan_before, task.plan_after) = (Some(before), Some(after));
    }

    fn part_starts(&self) -> impl Iterator<Item = usize> {
        self.ledger.items().iter().filter_map(|item| Some(self.plan.range(item.span()?).start))
    }

    /// Where each part starts within `range`, so that a reader can ask for its lines.
    fn outline(&self, range: Range<usize>) -> String {
        let plan = self.plan.body();
        let mut starts: Vec<_> = std::iter::once(range.start).chain(self.part_starts()).collect();
        starts.retain(|start| range.contains(start));
        starts.dedup();
        let heading = |start: usize| {
            let first_line = plan[start..].lines().next().unwrap_or_default();
            let heading = text::clip(first_line, HEADING_CHARS);
            format!("[from line {}] {heading} […]\n", self.plan.line_at(start))
        };
        starts.into_iter().map(heading).collect()
    }
}
