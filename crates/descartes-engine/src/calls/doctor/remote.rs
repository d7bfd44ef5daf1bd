//! The checks that ask a provider. Nothing of the user's is sent.

use descartes_backends::{BackendError, Chat, Meter, Reasoner};
use descartes_exa::{Depth, Question};
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Area, Health, SetupCheck, problem};
use crate::services::Services;
use crate::{Caller, Engine};

/// Asks every model that a run could use without a change of settings.
pub(super) async fn models(services: &Services, caller: &Caller) -> Vec<SetupCheck> {
    let settings = &services.settings;
    let (mut checks, mut members) = (Vec::new(), Vec::new());
    for &engine in Engine::ALL {
        let is_chosen = engine == Engine::choose(settings, caller);
        if !is_chosen && engine.availability(settings, caller).is_none() {
            continue;
        }
        match services.seats(engine, caller.sampler.clone()) {
            Ok(seats) => members.extend(seats.into_iter().map(|seat| (engine, seat))),
            // The check of the engine has said so.
            Err(_) if is_chosen => {}
            Err(cause) => {
                let remedy = problem(cause.to_string());
                checks.push(Area::Model.check(engine.name(), remedy, "cannot be asked"));
            }
        }
    }
    checks.extend(join_all(members.iter().map(|(engine, seat)| model(*engine, &**seat))).await);
    checks
}

async fn model(engine: Engine, model: &dyn Reasoner) -> SetupCheck {
    let schema = json!({
        "type": "object",
        "properties": {"ok": {"type": "boolean"}},
        "required": ["ok"],
        "additionalProperties": false,
    });
    let chat = Chat::new("Answer with one JSON object.", r#"Reply with {"ok": true}."#)
        .with_schema("reply", schema);
    // Named before it is asked, since a spare may then take its seat.
    let (name, meter) = (format!("{engine}: {}", model.model()), Meter::default());
    match model.complete(&chat, &meter).await {
        Ok(text) if holds_object(&text) => {
            let detail = [vec!["answers".to_owned()], meter.take().warnings].concat().join(". ");
            Area::Model.check(name, Health::Ok, detail)
        }
        Ok(_) => {
            let remedy = problem("Use a model that follows a JSON schema");
            Area::Model.check(name, remedy, "answers, but not with the JSON that it was asked for")
        }
        Err(error) => failed(Area::Model, name, &error),
    }
}

pub(super) async fn web(services: &Services) -> SetupCheck {
    let question = Question::new("When was the Discourse on the Method published?");
    let Some(question) = question.filter(|_| services.web.is_configured()) else {
        return Area::Web.check("Exa", Health::Off, "no web search: set EXA_API_KEY for one");
    };
    match services.web.search(&question, Depth::Quick, &Meter::default()).await {
        Ok(_) => Area::Web.check("Exa", Health::Ok, "answers"),
        Err(error) => failed(Area::Web, "Exa".into(), &error),
    }
}

fn failed(area: Area, name: String, error: &BackendError) -> SetupCheck {
    area.check(name, problem(error.remedy()), error.cause())
}

/// Bare, or inside a code fence.
fn holds_object(text: &str) -> bool {
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    object.is_some_and(|object| object.parse::<Value>().is_ok())
}
