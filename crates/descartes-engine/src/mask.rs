//! Keeps secrets out of what is sent and stored. This is best effort: it knows the configured keys
//! and the common shapes of others.

use descartes_core::{Failure, Reply};
use descartes_repo::mask_secrets;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Settings;

const MASKED: &str = "[masked]";

/// Local servers take dummy keys such as `ollama`, and masking those would mangle ordinary words.
const SHORTEST_KEY: usize = 8;

pub(crate) struct Mask {
    keys: Vec<SecretString>,
}

impl Mask {
    pub(crate) fn new(settings: &Settings) -> Self {
        let keys = settings.keys().filter(|key| key.expose_secret().len() >= SHORTEST_KEY);
        Self { keys: keys.cloned().collect() }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        mask_secrets(&self.without_keys(text)).into()
    }

    /// Masks inside the strings of a model's JSON, so that its syntax and escapes survive. Text that
    /// holds no JSON object is masked as it is, and left for the inquiry to refuse.
    pub(crate) fn reply(&self, text: String) -> String {
        let span = text.find('{').zip(text.rfind('}')).filter(|(start, end)| start < end);
        let parsed = span.and_then(|(start, end)| {
            Some((start, end, serde_json::from_str::<Value>(&text[start..=end]).ok()?))
        });
        let Some((start, end, mut json)) = parsed else { return self.text(&text) };
        let changed = rewrite_strings(&mut json, &|text| self.text(text));
        let body = if changed { json.to_string() } else { text[start..=end].to_owned() };
        [self.text(&text[..start]), body, self.text(&text[end + 1..])].concat()
    }

    /// The evidence masks key-shaped text itself, but does not know the configured keys.
    pub(crate) fn evidence(&self, reply: Reply) -> Reply {
        self.keys_within(reply).unwrap_or_else(Reply::Failed)
    }

    /// Masks the configured keys in every string of `value`.
    pub(crate) fn keys_within<T: Serialize + DeserializeOwned>(
        &self,
        value: T,
    ) -> Result<T, Failure> {
        if self.keys.is_empty() {
            return Ok(value);
        }
        let masked = serde_json::to_value(value).and_then(|mut json| {
            rewrite_strings(&mut json, &|text| self.without_keys(text));
            serde_json::from_value(json)
        });
        masked.map_err(|_| Failure::new("the evidence could not be masked"))
    }

    fn without_keys(&self, text: &str) -> String {
        let mask = |text: String, key: &SecretString| text.replace(key.expose_secret(), MASKED);
        self.keys.iter().fold(text.to_owned(), mask)
    }
}

/// Returns whether any string changed.
fn rewrite_strings(json: &mut Value, rewrite: &impl Fn(&str) -> String) -> bool {
    let visit = |changed: bool, child| rewrite_strings(child, rewrite) | changed;
    match json {
        Value::String(text) => {
            let after = rewrite(text);
            let before = std::mem::replace(text, after);
            before != *text
        }
        Value::Array(items) => items.iter_mut().fold(false, visit),
        Value::Object(fields) => fields.values_mut().fold(false, visit),
        _ => false,
    }
}
