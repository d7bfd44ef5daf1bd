//! Turns the members' answers on one claim into one outcome. A single model is a panel of one.

use crate::proposal::{Answer, Opinion};
use crate::verify::{Checked, Finding, Rejection};
use crate::{Brief, Failure, Side};

/// What one member did with one doubt.
#[derive(Clone, Debug)]
pub(crate) enum Ballot {
    Cast(Answer),
    /// The member replied, but left this doubt out.
    Blank,
    Failed(Failure),
}

impl Ballot {
    pub(crate) fn answer(&self) -> Option<&Answer> {
        match self {
            Self::Cast(answer) => Some(answer),
            Self::Blank | Self::Failed(_) => None,
        }
    }
}

pub(crate) enum Outcome {
    Settled(Finding),
    /// Some say CONFIRMED and some REFUTED.
    Split(Vec<Side>),
    /// Too few members replied for any majority.
    Failed(String),
    /// Too few members answered this doubt for any majority.
    Skipped,
    Unsettled(Unsettled),
}

pub(crate) struct Unsettled {
    /// What the members said, for the user.
    pub(crate) resolution: String,
    /// Why their verdicts did not stand.
    pub(crate) rejections: Vec<Rejection>,
    /// Further terms to search for.
    pub(crate) search: Vec<String>,
    /// Whether most of the panel says that the user must decide.
    pub(crate) is_for_user: bool,
}

pub(crate) fn is_majority(members: usize, brief: &Brief) -> bool {
    2 * members > brief.seats()
}

/// Names each member that failed, with its cause.
pub(crate) fn name_failures<'a>(
    failures: impl Iterator<Item = (usize, &'a Failure)>,
    brief: &Brief,
) -> String {
    let name = |(seat, failure): (usize, &Failure)| match brief.seats() {
        1 => failure.to_string(),
        _ => format!("{}: {failure}", brief.seat_name(seat)),
    };
    failures.map(name).collect::<Vec<_>>().join("; ")
}

/// Counts `ballots`, one for each seat. Settling takes a majority of all seats, each with a receipt.
pub(crate) fn vote(
    ballots: &[Ballot],
    brief: &Brief,
    check: impl Fn(&Answer) -> Checked,
) -> Outcome {
    let seats = || ballots.iter().enumerate();
    let cast: Vec<(usize, &Answer, Checked)> = seats()
        .filter_map(|(seat, ballot)| ballot.answer().map(|answer| (seat, answer, check(answer))))
        .collect();
    let saying = |opinion| cast.iter().filter(|(_, answer, _)| answer.status == opinion).count();

    if saying(Opinion::Confirmed) > 0 && saying(Opinion::Refuted) > 0 {
        let sides = cast.iter().filter(|(_, answer, _)| answer.status.is_verdict());
        return Outcome::Split(sides.map(|cast| side(cast, brief)).collect());
    }
    if !is_majority(cast.len(), brief) {
        let failures = || {
            seats().filter_map(|(seat, ballot)| match ballot {
                Ballot::Failed(failure) => Some((seat, failure)),
                Ballot::Cast(_) | Ballot::Blank => None,
            })
        };
        return if is_majority(ballots.len() - failures().count(), brief) {
            Outcome::Skipped
        } else {
            Outcome::Failed(name_failures(failures(), brief))
        };
    }

    let is_for_user = is_majority(saying(Opinion::NeedsHuman), brief);
    let search = cast.iter().flat_map(|(_, answer, _)| answer.search.clone()).collect();
    let (mut findings, mut rejections, mut said) = (Vec::new(), Vec::new(), None);
    for (_, answer, checked) in cast {
        match checked {
            Ok(finding) => findings.push(finding),
            Err(reasons) => {
                said.get_or_insert_with(|| unverified(answer, &reasons));
                rejections.extend(reasons);
            }
        }
    }
    let verified = findings.len();
    let resolution = match findings.into_iter().reduce(Finding::join) {
        Some(finding) if is_majority(verified, brief) => return Outcome::Settled(finding),
        Some(finding) => format!(
            "Only {verified} of {} members showed it {} ({}): {}",
            brief.seats(),
            finding.status(),
            finding.source(),
            finding.resolution()
        ),
        None => said.unwrap_or_default(),
    };
    Outcome::Unsettled(Unsettled { resolution, rejections, search, is_for_user })
}

fn side((seat, answer, checked): &(usize, &Answer, Checked), brief: &Brief) -> Side {
    Side {
        member: brief.seat_name(*seat).to_owned(),
        said: answer.status.status(),
        resolution: answer.resolution.clone(),
        receipts: checked.as_ref().map(Finding::receipts).unwrap_or_default().to_vec(),
    }
}

/// What an answer said, and why its verdict did not stand if it gave one.
fn unverified(answer: &Answer, reasons: &[Rejection]) -> String {
    let (status, resolution) = (answer.status.status(), answer.resolution.trim());
    let Some(reason) = reasons.first() else { return resolution.to_owned() };
    format!("A model said {status} without a receipt ({reason}). {resolution}").trim_end().into()
}
