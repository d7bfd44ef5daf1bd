//! Questions that need no model. Keywords choose them and never settle them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use descartes_plan::{Block, BlockKind};

use super::Inquiry;
use crate::ledger::{Event, Open, Place, Raiser, State, Subject};
use crate::{Kind, Operator, limits, text, words};

/// With a model on its way, the template questions are only a stopgap.
const STOPGAP_QUESTIONS: usize = 3;
const STEP_CHARS: usize = 140;
/// A shorter sentence is a label, such as `Schema.`
const FEWEST_STEP_CHARS: usize = 20;

/// An operator's question on one step of the plan.
pub(super) struct Template {
    pub(super) question: String,
    operator: Operator,
    step: String,
    offset: usize,
}

impl Inquiry {
    /// Enters the questions that stand until a model has raised its own.
    pub(super) fn enter_templates(&mut self) {
        let limit = if self.brief.has_model() { STOPGAP_QUESTIONS } else { limits::QUESTIONS };
        for Template { question, operator, step, offset } in questions(self.plan.body(), limit) {
            let mut subject = Subject::new(operator, Kind::User, &question, &step);
            subject.place = Place::at(Some(self.plan.span(offset..offset)));
            subject.why = Some(operator.applies().to_owned());
            let open = Open::ForUser("A template question: no model has looked.".into());
            self.ledger.add(Raiser::Template, subject, 1, State::Open(open));
        }
    }

    pub(super) fn drop_templates(&mut self) {
        for id in self.ledger.ids_where(|it| it.raiser == Raiser::Template && it.waits_for_user()) {
            let why = "A template question, replaced by a model's doubts.";
            self.ledger.apply(id, Event::Dropped(why.into()));
        }
    }
}

/// Up to `limit` questions on the riskiest sentences, each on another step, with varied operators.
pub(super) fn questions(plan: &str, limit: usize) -> Vec<Template> {
    let cues: Vec<(Operator, BTreeSet<String>)> = Operator::ALL
        .iter()
        .map(|&operator| (operator, operator.cues().flat_map(words::terms).collect()))
        .collect();
    let blocks = descartes_plan::blocks(plan);
    let mut candidates = Vec::new();
    for Block { kind, text, offset } in &blocks {
        for sentence in text.split(". ").filter(|it| it.contains(char::is_alphanumeric)) {
            let standing = match kind {
                _ if sentence.len() < FEWEST_STEP_CHARS && sentence.len() < text.len() => 0,
                BlockKind::Item => 2,
                BlockKind::Paragraph => 1,
                BlockKind::Heading | BlockKind::Code => 0,
            };
            // A cue inside a name, as in `MIGRATIONS`, is not what the sentence does.
            let prose: Vec<&str> =
                sentence.split('`').step_by(2).filter(|_| standing > 0).collect();
            let terms = words::terms(&prose.join(" "));
            for (operator, cues) in &cues {
                let hits = terms.intersection(cues).count() as u32;
                if hits > 0 || *operator == Operator::Assumption {
                    let risk = standing + hits.min(2) * operator.weight();
                    candidates.push((risk, *operator, sentence, *offset));
                }
            }
        }
    }
    candidates.sort_by_key(|&(risk, _, _, offset)| (Reverse(risk), offset));

    let mut chosen: Vec<Template> = Vec::new();
    for (risk, operator, sentence, offset) in candidates {
        if chosen.len() == limit || (risk == 0 && !chosen.is_empty()) {
            break;
        }
        let unmarked = sentence.replace("**", "");
        let step =
            text::clip(unmarked.trim().trim_end_matches(['.', ':']), STEP_CHARS).into_owned();
        let asked = chosen.iter().filter(|question| question.operator == operator).count();
        let is_new_step = chosen.iter().all(|it| it.offset != offset && it.step != step);
        if asked < 2 && is_new_step {
            chosen.push(Template { question: operator.ask_about(&step), operator, step, offset });
        }
    }
    chosen
}
