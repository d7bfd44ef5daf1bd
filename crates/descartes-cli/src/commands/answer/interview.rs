//! Asking a run's questions in the terminal. Saying nothing leaves a question open.

use std::io::{self, BufRead, Write};

use descartes_core::{Decision, Question, Via};

use super::reason_or_none;
use crate::render::page::{BOLD, CAUTION, DIM, GOOD, PLAIN, Page};

const KEYS: &str = "Type a letter or your own words, + to take the recommendation, or ! and a \
    reason to accept the risk. An empty line leaves the question open.";

pub(super) enum Ending {
    Done,
    Interrupted,
}

/// Asks until the questions or the input end, or Ctrl-C is pressed.
pub(super) async fn hold(questions: &[Question]) -> (Vec<Decision>, Ending) {
    let mut decisions = Vec::new();
    if questions.is_empty() {
        return (decisions, Ending::Done);
    }
    let ending = tokio::select! {
        // First, so that the signal is being watched before a question is shown.
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Ending::Interrupted,
        () = ask_each(questions, &mut decisions) => Ending::Done,
    };
    say("\n");
    (decisions, ending)
}

async fn ask_each(questions: &[Question], decisions: &mut Vec<Decision>) {
    let mut page = Page::for_output();
    page.paragraph(DIM, KEYS);
    say(&String::from(page));
    for (index, question) in questions.iter().enumerate() {
        say(&format!("\n{}", describe(question, index + 1, questions.len())));
        loop {
            say("> ");
            let Some(line) = read_line().await else { return };
            match understand(question, &line) {
                Ok(decision) => break decisions.extend(decision),
                Err(problem) => say(&format!("{problem}\n")),
            }
        }
    }
}

fn understand(question: &Question, line: &str) -> Result<Option<Decision>, &'static str> {
    let (id, line) = (question.id, line.trim());
    // A terminal without line editing sends the arrow keys as text.
    if line.contains(|typed: char| typed.is_control() && typed != '\t') {
        return Err("That line holds keys that are not text. Type it again.");
    }
    if let Some(reason) = line.strip_prefix('!') {
        return Ok(Some(Decision::accept_risk(id, reason_or_none(reason), Via::Direct)));
    }
    match line.to_ascii_lowercase().as_bytes() {
        [] => Ok(None),
        [b'+'] => match &question.recommend {
            Some(advice) => Ok(Some(Decision::new(id, advice, Via::AcceptedAdvice))),
            None => Err("This question has no recommendation."),
        },
        [letter @ b'a'..=b'z'] if usize::from(letter - b'a') >= question.options.len() => {
            Err("No option has that letter. Choose one that is listed, or use words.")
        }
        _ => Ok(Some(Decision::new(id, line, Via::Direct))),
    }
}

fn describe(question: &Question, position: usize, count: usize) -> String {
    let mut page = Page::for_output();
    let Question { id, question: text, .. } = question;
    page.heading(&format!("[{position}/{count}] {text} #{id}"));
    page.item(PLAIN, "  ", &question.why);
    for side in &question.sides {
        page.item(PLAIN, "  ", &format!("{} said {}: {}", side.member, side.said, side.resolution));
    }
    if !question.searched.is_empty() {
        page.item(DIM, "  searched: ", &question.searched.join("; "));
    }
    for url in &question.leads {
        page.item(CAUTION, "  unverified lead: ", url);
    }
    for (letter, option) in ('A'..='Z').zip(&question.options) {
        page.item(BOLD, &format!("  {letter}) "), option);
    }
    if let Some(advice) = &question.recommend {
        page.item(GOOD, "  +) ", &format!("Recommended: {advice}"));
    }
    String::from(page)
}

/// `None` at the end of input.
async fn read_line() -> Option<String> {
    let read = tokio::task::spawn_blocking(|| {
        let mut line = Vec::new();
        let size = io::stdin().lock().read_until(b'\n', &mut line).ok()?;
        (size > 0).then(|| String::from_utf8_lossy(&line).into_owned())
    });
    read.await.ok().flatten()
}

/// The dialogue goes to standard error, which keeps standard output for the result.
fn say(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
