//! A run's questions as a form, and the user's decisions from a filled one.
//!
//! No field is required and none has a default, so a form that is sent back untouched decides
//! nothing.

use descartes_core::{Decision, DoubtId, Question, Via};
use descartes_engine::NotTaken;
use rmcp::model::{ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction};
use serde_json::{Map, Value, json};

use crate::refusal::Refusal;

const MESSAGE: &str = "The evidence cannot settle these questions about the plan. Answer those \
    that you can: any that you leave empty stay open.";
const ACCEPT_RISK: &str = "Accept the risk, and leave the plan as it is";

/// For each question, a field of choices, and one for the user's own words.
pub(crate) fn request(questions: &[Question]) -> Result<ElicitRequest, Refusal> {
    let mut fields = Map::new();
    for question in questions {
        let (choice, words) = field_names(question.id);
        let title = format!("{}. {}", question.id, question.question);
        let (description, choices) = (description(question), choices(question));
        let field = json!({
            "type": "string", "title": title, "description": description, "enum": choices,
        });
        fields.insert(choice, field);
        let title = format!("{}. In your own words", question.id);
        fields.insert(words, json!({"type": "string", "title": title}));
    }
    let schema = serde_json::from_value(json!({"type": "object", "properties": fields}));
    Ok(ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: MESSAGE.into(),
        requested_schema: schema.map_err(|cause| {
            Refusal(format!("the form cannot be built ({cause}): ask the user yourself"))
        })?,
    }))
}

/// What the user decided about these doubts. A field that is not text goes to `not_taken`.
pub(crate) fn decisions(
    result: &ElicitResult,
    doubts: impl Iterator<Item = DoubtId>,
    not_taken: &mut Vec<NotTaken>,
) -> Vec<Decision> {
    let (ElicitationAction::Accept, Some(fields)) = (&result.action, &result.content) else {
        return Vec::new();
    };
    let mut decisions = Vec::new();
    for id in doubts {
        let (choice, words) = field_names(id);
        match (text(fields.get(&choice)), text(fields.get(&words))) {
            (Some(choice), Some(words)) => decisions.extend(decision(id, choice, words)),
            _ => {
                not_taken.push(NotTaken::new(Some(id), "the client sent something other than text"))
            }
        }
    }
    decisions
}

/// Empty for a field that was left out, and `None` for one that is not text.
fn text(field: Option<&Value>) -> Option<&str> {
    field.filter(|field| !field.is_null()).map_or(Some(""), Value::as_str).map(str::trim)
}

fn decision(id: DoubtId, choice: &str, words: &str) -> Option<Decision> {
    Some(match (choice, words) {
        ("", "") => return None,
        (ACCEPT_RISK, "") => Decision::accept_risk(id, "no reason was given", Via::Direct),
        (ACCEPT_RISK, reason) => Decision::accept_risk(id, reason, Via::Direct),
        (answer, "") | ("", answer) => Decision::new(id, answer, Via::Direct),
        (choice, words) => Decision::new(id, format!("{choice} ({words})"), Via::Direct),
    })
}

fn field_names(id: DoubtId) -> (String, String) {
    (format!("q{id}"), format!("q{id}_words"))
}

fn choices(question: &Question) -> Vec<&str> {
    let advice = question.recommend.iter().filter(|_| question.options.is_empty());
    question.options.iter().chain(advice).map(String::as_str).chain([ACCEPT_RISK]).collect()
}

fn description(question: &Question) -> String {
    let advice = question.recommend.iter().map(|advice| format!("Recommended: {advice}"));
    let sides = question.sides.iter();
    let sides =
        sides.map(|side| format!("{} said {}: {}", side.member, side.said, side.resolution));
    let searched = (!question.searched.is_empty())
        .then(|| format!("Searched: {}", question.searched.join("; ")));
    let leads = question.leads.iter().map(|url| format!("Unverified lead: {url}"));
    let lines = [question.why.clone()].into_iter().chain(advice).chain(sides);
    lines.chain(searched).chain(leads).collect::<Vec<_>>().join("\n")
}
