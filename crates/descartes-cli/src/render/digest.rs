//! A run as people read it. Each format lays out these same facts, in these same words.

use descartes_core::{
    DoubtId, LogEntry, Question, Report, SetAside, Status, Stop, Verdict, without_marked_block,
};
use descartes_engine::{Engine, Outcome, State};
use descartes_plan::files::{self, File};

use super::change::{self, Change};
use super::coverage::{self, Checklist};
use super::inline;
use super::mark::Mark;
use super::page::counted;

pub(super) const RECORDING: &str = "This is a recording. Its replies were written by a model \
    beforehand, for an example that ships with Descartes. The loop, the receipts and the report \
    are real, and nothing was sent anywhere.";

pub(super) const RECEIPT_LIMIT: &str =
    "A receipt proves that the cited text is there, not that it was read correctly.";

pub(super) const BREAKS: &str = "Breaks if false";

pub(super) const NO_RECEIPT: &str = "No receipt: only the reader's word.";

pub(super) const NO_MODEL: &str = "No model looked at this plan. Descartes only checked the files \
    and names in it, and put stock questions to its riskiest steps. For a real run:";

/// The ways to get a model: where, and what to type there.
pub(super) const WAYS_TO_A_MODEL: [(&str, &str); 4] = [
    ("In Claude Code, with no key", "claude mcp add descartes -- descartes"),
    ("With a key, set", "OPENROUTER_API_KEY or FIREWORKS_API_KEY"),
    ("With your own server, set", "DESCARTES_BASE_URL and DESCARTES_MODEL"),
    ("To see one first", "descartes --demo"),
];

const SHORT_COMMIT_DIGITS: usize = 12;

/// Where a report comes from.
#[derive(Clone, Copy)]
pub(super) enum Provenance<'a> {
    /// The run with this id, which commands can name.
    Stored(&'a str),
    /// The record of the run with this id, which this store may not have.
    Record(&'a str),
    /// The demo, whose run is gone when it ends.
    Recording,
}

pub(super) struct Digest<'a> {
    pub(super) report: &'a Report,
    pub(super) verdict: Verdict,
    pub(super) changes: Vec<Change<'a>>,
    /// Those of a plan in several.
    pub(super) files: Vec<File<'a>>,
    provenance: Provenance<'a>,
    state: State,
}

/// Doubts that are not in the tree, under what became of them.
pub(super) struct Shelf<'a> {
    pub(super) title: &'static str,
    pub(super) doubts: &'a [SetAside],
}

impl<'a> Digest<'a> {
    pub(super) fn of(outcome: &'a Outcome, provenance: Provenance<'a>) -> Self {
        let (report, given) = (outcome.report(), outcome.original_plan());
        let run = if outcome.plan_files().is_empty() {
            Self::new(report, given, outcome.state(), provenance)
        } else {
            // A marked block may end any file, and the report's lines do not count it.
            let run = Self::new(report, &without_marked_block(given), outcome.state(), provenance);
            Self { files: files::split(&report.plan), ..run }
        };
        Self { verdict: outcome.verdict(), ..run }
    }

    pub(super) fn new(
        report: &'a Report,
        original: &str,
        state: State,
        provenance: Provenance<'a>,
    ) -> Self {
        let changes = change::all(original, &report.edits);
        Self { report, verdict: report.verdict(), changes, files: Vec::new(), provenance, state }
    }

    /// What commands call it.
    pub(super) fn run_id(&self) -> Option<&'a str> {
        match self.provenance {
            Provenance::Stored(id) => Some(id),
            Provenance::Record(_) => Some("FILE"),
            Provenance::Recording => None,
        }
    }

    /// Its id, if it can be answered.
    pub(super) fn stored_id(&self) -> Option<&'a str> {
        self.run_id().filter(|_| matches!(self.provenance, Provenance::Stored(_)))
    }

    pub(super) fn is_recording(&self) -> bool {
        self.run_id().is_none()
    }

    /// Whether the run ended because nothing was set up to doubt the plan.
    pub(super) fn has_no_model(&self) -> bool {
        self.state == State::Finished && self.report.stop.is_none() && is_floor(self.report)
    }

    pub(super) fn headline(&self) -> &'static str {
        headline(&self.verdict)
    }

    /// The plan's first heading.
    pub(super) fn title(&self) -> Option<&'a str> {
        let text = self.files.first().map_or(&*self.report.plan, |file| file.text);
        let first = text.lines().find(|line| !line.trim().is_empty())?;
        Some(first.strip_prefix('#')?.trim_start_matches('#').trim()).filter(|it| !it.is_empty())
    }

    /// What goes before the title: nothing, if that calls itself a plan.
    pub(super) fn title_label(&self) -> &'static str {
        let lead = self.title().and_then(|title| title.split(':').next()).unwrap_or_default();
        let mut words = lead.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let ends = [words.next(), words.next_back()];
        if ends.iter().flatten().any(|it| it.eq_ignore_ascii_case("plan")) { "" } else { "Plan: " }
    }

    /// A line of the report's plan as `tasks.md:3`, if the plan is in several files.
    pub(super) fn place_in_file(&self, line: Option<usize>) -> Option<String> {
        files::locate(&self.files, line?).map(|(file, line)| format!("{file}:{line}"))
    }

    /// A line of the report's plan, in words.
    pub(super) fn place(&self, line: usize) -> String {
        self.place_in_file(Some(line)).unwrap_or_else(|| format!("line {line}"))
    }

    /// What opens the reason for a change: "Line 3, because".
    pub(super) fn because(&self, change: &Change) -> String {
        match (self.place_in_file(change.line), change.line, self.files.last()) {
            (Some(place), ..) => format!("{place}, because"),
            (None, Some(line), _) => format!("Line {line}, because"),
            (None, None, Some(last)) => format!("At the end of {}, because", last.name),
            (None, None, None) => "Because".into(),
        }
    }

    /// Why the run ended, in a word or three.
    pub(super) fn ending(&self) -> &'static str {
        match self.report.stop {
            Some(Stop::Converged) => "Converged",
            Some(Stop::Ceiling) => "Stopped at the last pass",
            Some(Stop::Budget) => "Stopped at the budget",
            Some(Stop::Failed) => "Failed",
            Some(Stop::Unrevised) => "Not revised to follow an answer",
            Some(_) => "Stopped",
            None if self.has_no_model() => "No model",
            None => "Not finished",
        }
    }

    /// How little was examined, if anything was left out. Each format sets it beside the verdict.
    pub(super) fn shortfall(&self) -> Option<String> {
        self.report.coverage.shortfall()
    }

    /// How the run went, less the shortfall, which has its own place.
    pub(super) fn summary(&self) -> String {
        match self.shortfall() {
            Some(shortfall) => inline::one_line(&self.report.note.replace(&shortfall, "")),
            None => self.report.note.clone(),
        }
    }

    pub(super) fn checklists(&self) -> Vec<Checklist<'a>> {
        coverage::checklists(&self.report.coverage)
    }

    /// What stands in the way. The questions are only counted, since they are shown in full.
    pub(super) fn obstacles(&self) -> Vec<String> {
        let Report { questions, note, open_doubts, .. } = self.report;
        let mut obstacles = Vec::new();
        if self.has_no_model() {
            obstacles.push("No model has doubted the plan.".into());
        } else if !self.report.converged {
            obstacles.push("The run did not converge.".into());
        }
        match questions.len() {
            0 => {}
            1 => obstacles.push("1 question needs your answer.".into()),
            asked => obstacles.push(format!("{asked} questions need your answer.")),
        }
        let open = self.report.doubt_log.iter().filter(|entry| entry.status.is_open());
        let unasked = open.clone().filter(|entry| self.question(entry.id).is_none()).count();
        if unasked > 0 {
            obstacles.push(format!("Open doubts not asked yet: {unasked} of {open_doubts}."));
        }
        let shortfall = self.shortfall();
        let is_told = |reason: &String| {
            reason == note
                || Some(reason) == shortfall.as_ref()
                || self.report.needs_user.contains(reason)
                || open.clone().any(|entry| entry.doubt == *reason)
        };
        obstacles.extend(self.verdict.blocking_questions.iter().filter(|it| !is_told(it)).cloned());
        obstacles
    }

    /// How many doubts have each mark, where any do.
    pub(super) fn tally(&self) -> Vec<(Mark, usize)> {
        let marks = || self.report.doubt_log.iter().map(|entry| Mark::of(entry.status));
        let count = |mark| (mark, marks().filter(|other| *other == mark).count());
        Mark::ALL.into_iter().map(count).filter(|(_, count)| *count > 0).collect()
    }

    pub(super) fn entry(&self, id: DoubtId) -> Option<&'a LogEntry> {
        self.report.doubt_log.iter().find(|entry| entry.id == id)
    }

    pub(super) fn question(&self, id: DoubtId) -> Option<&'a Question> {
        self.report.questions.iter().find(|question| question.id == id)
    }

    /// The doubts that called for a change.
    pub(super) fn causes(&self, change: &Change) -> Vec<&'a LogEntry> {
        change.because.iter().filter_map(|&id| self.entry(id)).collect()
    }

    pub(super) fn has_edit_for(&self, entry: &LogEntry) -> bool {
        self.changes.iter().any(|change| change.because.contains(&entry.id))
    }

    /// The doubts that still call for action, though none was examined.
    pub(super) fn shelves(&self) -> Vec<Shelf<'a>> {
        let lists = [
            ("Not examined", &self.report.unexamined),
            ("To check once it is built", &self.report.deferred),
        ];
        let filled = lists.into_iter().filter(|(_, doubts)| !doubts.is_empty());
        filled.map(|(title, doubts)| Shelf { title, doubts }).collect()
    }

    /// The commands that lead on from here, each after its purpose.
    pub(super) fn next_steps(&self) -> Vec<(&'static str, String)> {
        let Some(run) = self.run_id() else {
            return vec![("Doubt your own plan", "descartes doubt PLAN.md".into())];
        };
        let mut steps = Vec::new();
        if let Provenance::Record(_) = self.provenance {
            let has_decisions =
                self.report.doubt_log.iter().any(|it| it.status == Status::Answered);
            steps.extend(
                has_decisions
                    .then(|| ("Take its decisions", format!("descartes memory import {run}"))),
            );
        } else if self.report.stop == Some(Stop::Failed) {
            steps.push(("Try again", format!("descartes step {run}")));
        } else if self.state != State::Finished {
            steps.push(("Go on", format!("descartes step {run}")));
        } else if !self.report.questions.is_empty() {
            steps.push(("Answer", format!("descartes answer {run}")));
        }
        if !self.changes.is_empty() && !self.files.is_empty() {
            steps.push(("A revised file", format!("descartes report {run} --file NAME")));
        } else if !self.changes.is_empty() {
            steps.push(("The revised plan", format!("descartes report {run} --plan")));
        }
        steps
    }

    /// Which run this was, what it read, what it cost and where its text went.
    pub(super) fn colophon(&self) -> String {
        let Report { engine, commit, usage, sent_to, .. } = self.report;
        let run = match self.provenance {
            Provenance::Stored(id) => format!("run {id}"),
            Provenance::Record(id) => format!("the record of run {id}"),
            Provenance::Recording => return "a recorded run".into(),
        };
        let mut parts = vec![run, engine.clone()];
        if let Some(commit) = commit {
            parts.push(format!("commit {}", short_commit(commit)));
        }
        if usage.requests > 0 {
            parts.push(counted(usage.requests, "request"));
        }
        let tokens = usage.input_tokens.saturating_add(usage.output_tokens);
        parts.extend((tokens > 0).then(|| counted(tokens, "token")));
        parts.extend(usage.cost.map(|dollars| format!("${dollars:.4}")));
        parts.extend((!sent_to.is_empty()).then(|| format!("sent to {}", sent_to.join(", "))));
        parts.join(" · ")
    }
}

/// The start of a hash. Anything else stays whole.
pub(super) fn short_commit(commit: &str) -> &str {
    let is_hash = commit.bytes().all(|byte| byte.is_ascii_hexdigit());
    commit.get(..SHORT_COMMIT_DIGITS).filter(|_| is_hash).unwrap_or(commit)
}

pub(super) fn headline(verdict: &Verdict) -> &'static str {
    if verdict.proceed { "Proceed" } else { "Do not proceed" }
}

/// Whether no model has raised a doubt yet, so that the open ones are stock questions.
pub(super) fn is_floor(report: &Report) -> bool {
    report.engine == Engine::TemplateFallback.name()
}

/// What a settled claim is called, so that a false one is never read as a fact.
pub(super) fn claim_label(status: Status) -> &'static str {
    match status {
        Status::Confirmed => "True",
        Status::Refuted => "False",
        _ => "Assumed",
    }
}

/// One of a question's options.
pub(super) struct Choice<'a> {
    pub(super) letter: char,
    pub(super) text: &'a str,
    pub(super) is_recommended: bool,
}

pub(super) fn choices(question: &Question) -> Vec<Choice<'_>> {
    let advice = question.recommend.as_deref().map(str::trim);
    let choice = |(letter, text): (char, _)| {
        let is_recommended = advice.is_some_and(|it| it == text || it.chars().eq([letter]));
        Choice { letter, text, is_recommended }
    };
    ('A'..='Z').zip(question.options.iter().map(|option| option.trim())).map(choice).collect()
}

/// The recommendation, if it is not simply one of the options.
pub(super) fn advice(question: &Question) -> Option<&str> {
    let is_an_option = choices(question).iter().any(|choice| choice.is_recommended);
    question.recommend.as_deref().filter(|_| !is_an_option)
}
