//! Finds the answer in a completion. HTTP 200 alone proves nothing.

use serde_json::Value;

use super::{Completions, thinking};
use crate::{BackendError, ErrorKind};

pub(super) fn read(body: &Value, client: &Completions, cap: u32) -> Result<String, BackendError> {
    let endpoint = &client.endpoint;
    let settings = endpoint.settings;
    let fail = |kind, what: &str, remedy: &str| {
        Err(BackendError::new(kind, format!("{} {what}", client.model()), remedy))
    };
    let model_setting = settings.model.unwrap_or("the model");
    let change_model = format!("Try again, or change {model_setting}");
    let at_limit = client.cap.remedy_at_limit(cap, model_setting);
    let raise_cap = "Raise DESCARTES_MAX_TOKENS, which thinking also uses, or the model's context";
    let raise_cap = at_limit.as_deref().unwrap_or(raise_cap);

    let Some(choices) = body["choices"].as_array() else {
        let remedy = format!("Check that {} points to an OpenAI-compatible API", settings.base_url);
        return fail(ErrorKind::Malformed, "sent JSON that is not a chat completion", &remedy);
    };
    let choice = choices.first().unwrap_or(&Value::Null);
    let message = &choice["message"];
    let finish = choice["finish_reason"].as_str().unwrap_or_default();

    if finish == "error" || !choice["error"].is_null() {
        let why = choice["error"]["message"].as_str().unwrap_or("no reason given");
        let what = format!("failed while answering: {}", endpoint.quote(why));
        return fail(ErrorKind::Unavailable, &what, &change_model);
    }
    if let Some(why) = message["refusal"].as_str().filter(|why| !why.trim().is_empty()) {
        let what = format!("refused to answer: {}", endpoint.quote(why));
        return fail(ErrorKind::Refused, &what, &change_model);
    }
    match finish {
        "content_filter" => {
            return fail(ErrorKind::Refused, "was stopped by a content filter", &change_model);
        }
        "length" | "max_tokens" | "model_length" => {
            let what = format!("was cut off, with a cap of {cap} tokens");
            return fail(ErrorKind::CutOff, &what, raise_cap);
        }
        "abort" => return fail(ErrorKind::CutOff, "was cut off by its server", &change_model),
        _ => {}
    }
    match thinking::strip(&text_of(&message["content"])) {
        None => fail(ErrorKind::CutOff, "was cut off while still thinking", raise_cap),
        Some("") => fail(ErrorKind::Empty, "sent an empty message", &change_model),
        Some(answer) => Ok(answer.to_owned()),
    }
}

/// Content is a string, or on some servers a list of typed parts.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts
            .iter()
            .filter(|part| part["type"] == "text")
            .filter_map(|part| part["text"].as_str())
            .collect(),
        _ => String::new(),
    }
}
