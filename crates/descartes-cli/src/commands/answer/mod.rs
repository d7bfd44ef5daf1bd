//! `descartes answer`

mod interview;

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use descartes_core::{Decision, DoubtId, Via, limits};
use descartes_engine::{Caller, CancellationToken, Descartes, Outcome, RunId, answers_from_json};

use self::interview::Ending;
use crate::exit::Exit;
use crate::input::Input;
use crate::render::View;
use crate::{caller, output};

const EXAMPLES: &str = "\
Examples:
  descartes answer RUN                    ask each question in the terminal
  descartes answer RUN 3=B 5=\"keep it\"    option B for 3, your own words for 5
  descartes answer RUN 3=B --accept-rest  take the advice on the others
  descartes answer RUN answers.json       [{\"id\": 3, \"answer\": \"B\"}]
  descartes answer RUN --accept-risk 4=\"only a prototype\"

A question that you leave out stays open.";

const NO_REASON: &str = "no reason was given";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The run's id
    run: RunId,
    /// ID=ANSWER, a JSON file, or - for JSON on standard input
    #[arg(value_name = "ANSWER")]
    answers: Vec<Given>,
    /// Leave this doubt unverified and the plan as it is; may be repeated
    #[arg(long, value_name = "ID[=REASON]", value_parser = risk)]
    accept_risk: Vec<(DoubtId, String)>,
    /// Take the recommendation for each other question last shown
    #[arg(long)]
    accept_rest: bool,
    #[command(flatten)]
    view: View,
}

#[derive(Clone)]
enum Given {
    Typed(DoubtId, String),
    Json(Input),
}

pub(super) async fn run(args: Args, descartes: &Descartes) -> Result<Exit> {
    let has_terminal = io::stdin().is_terminal();
    let decisions = decisions(&args, has_terminal)?;
    let outcome = if !decisions.is_empty() || args.accept_rest {
        descartes
            .answer(&args.run, decisions, args.accept_rest, &caller::watching(descartes))
            .await?
    } else if has_terminal {
        ask(&args.run, descartes).await?
    } else {
        descartes.report(&args.run).await?
    };
    args.view.outcome(&outcome)?;
    if let ([], Some(first)) = (outcome.answered(), outcome.report().questions.first()) {
        let (run, id) = (&args.run, first.id);
        let remedy = format!("try `descartes answer {run} {id}=\"your words\"`");
        output::remark("nothing was recorded", &remedy);
    }
    Ok(Exit::from(&outcome))
}

fn decisions(args: &Args, has_terminal: bool) -> Result<Vec<Decision>> {
    // An agent's shell has no terminal, and what it passes on is not the user's own typing.
    let via = if has_terminal { Via::Direct } else { Via::Relayed };
    let piped = [Given::Json(Input::Stdin)];
    let is_piped = args.answers.is_empty() && args.accept_risk.is_empty() && !has_terminal;
    let mut decisions = Vec::new();
    for given in if is_piped { &piped[..] } else { &args.answers } {
        match given {
            Given::Typed(id, answer) => decisions.push(Decision::new(*id, answer, via)),
            Given::Json(Input::File(path)) if !path.exists() => bail!(
                "`{}` is neither ID=ANSWER nor a file: write 3=B, or 3=\"your words\" in quotes",
                path.display()
            ),
            Given::Json(input) => {
                let json = input.read("answers", limits::REPLY_BYTES)?;
                decisions.extend(answers_from_json(json.into(), via)?);
            }
        }
    }
    let risks = args.accept_risk.iter();
    decisions.extend(risks.map(|(id, reason)| Decision::accept_risk(*id, reason, via)));
    Ok(decisions)
}

async fn ask(run: &RunId, descartes: &Descartes) -> Result<Outcome> {
    let outcome = descartes.report(run).await?;
    let (decisions, ending) = interview::hold(&outcome.report().questions).await;
    if decisions.is_empty() {
        return Ok(outcome);
    }
    let caller = match ending {
        Ending::Done => caller::watching(descartes),
        // What was typed is recorded all the same. Only the work that follows is put off.
        Ending::Interrupted => {
            let token = CancellationToken::new();
            token.cancel();
            Caller::command_line().with_cancellation(token)
        }
    };
    let mut not_taken = Vec::new();
    let answered = descartes.answer_each(run, decisions, &caller, &mut not_taken).await;
    for answer in &not_taken {
        output::remark("warning", &answer.why);
    }
    match answered? {
        Some(outcome) => Ok(outcome),
        None => Ok(descartes.report(run).await?),
    }
}

impl From<OsString> for Given {
    fn from(argument: OsString) -> Self {
        let typed = argument.to_str().and_then(|text| {
            let (id, answer) = text.split_once('=')?;
            Some(Self::Typed(DoubtId(id.trim().parse().ok()?), answer.to_owned()))
        });
        typed.unwrap_or_else(|| Self::Json(argument.into()))
    }
}

fn risk(argument: &str) -> Result<(DoubtId, String), &'static str> {
    let (id, reason) = argument.split_once('=').unwrap_or((argument, ""));
    let id =
        id.trim().parse().map_err(|_| "write a question's id, as in 4 or 4=\"your reason\"")?;
    Ok((DoubtId(id), reason_or_none(reason).to_owned()))
}

fn reason_or_none(reason: &str) -> &str {
    Some(reason.trim()).filter(|reason| !reason.is_empty()).unwrap_or(NO_REASON)
}
