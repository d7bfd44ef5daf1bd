//! A panel of different model families on Fireworks.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use secrecy::SecretString;

use crate::completions::{self, CapField, Completions, Dialect, SchemaPlace};
use crate::{BackendError, Chat, Endpoint, ErrorKind, Http, Meter, Reasoner, SettingNames, lock};

const BASE_URL: &str = "https://api.fireworks.ai/inference/v1";
/// One moving alias for each family, in the order in which they are seated.
const FAMILIES: [&str; 5] = [
    "accounts/fireworks/routers/glm-latest",
    "accounts/fireworks/routers/deepseek-flash-latest",
    "accounts/fireworks/routers/minimax-latest",
    "accounts/fireworks/routers/qwen-max-latest",
    "accounts/fireworks/routers/kimi-latest",
];
const SETTINGS: SettingNames = SettingNames::new("FIREWORKS_BASE_URL", "FIREWORKS_API_KEY")
    .with_model("DESCARTES_PANEL_MODELS");
/// A schema in `response_format` would turn reasoning off. A low effort keeps the thoughts from
/// using up the cap.
const DIALECT: Dialect = Dialect::new(CapField::MaxTokens, SchemaPlace::Prompt, Some("low"));

/// One seat of a panel. If its model has been retired, a spare takes the seat, and every later
/// call warns of that. No model ever holds two seats, so none votes twice.
#[derive(Debug)]
pub struct Fireworks {
    seat: Mutex<Seat>,
    spares: Arc<Mutex<VecDeque<String>>>,
}

#[derive(Debug, Clone)]
struct Seat {
    member: Arc<Completions>,
    /// The models that held the seat before.
    retired: Vec<String>,
}

impl Fireworks {
    /// Seats the first `size` of `models`, or all of them if there are fewer, and keeps the rest as
    /// spares. With no `models`, the list is one model from each of five families. A model that is
    /// not on the list is never used, and one that is listed twice counts once.
    ///
    /// `base_url` is the part before `/chat/completions`, by default Fireworks' own.
    ///
    /// # Errors
    /// When the URL, the key, the size or the cap is unusable. Nothing is sent yet.
    pub fn panel(
        http: Http,
        base_url: Option<&str>,
        key: SecretString,
        models: &[String],
        size: usize,
        max_tokens: u32,
    ) -> Result<Vec<Self>, BackendError> {
        if size == 0 {
            let (cause, remedy) = ("A panel needs a member", "Raise DESCARTES_PANEL_SIZE");
            return Err(BackendError::new(ErrorKind::Configuration, cause, remedy));
        }
        let base_url = base_url.unwrap_or(BASE_URL);
        let endpoint = Endpoint::new(base_url, completions::PATH, Some(key), SETTINGS)?;
        let server = Completions::new(http, endpoint, None, max_tokens, DIALECT)?;

        let mut seated = candidates(models);
        let spares = Arc::new(Mutex::new(seated.split_off(size.min(seated.len()))));
        let seat = |model| {
            let member = Arc::new(server.sibling(model, DIALECT));
            Self { seat: Mutex::new(Seat { member, retired: Vec::new() }), spares: spares.clone() }
        };
        Ok(seated.into_iter().map(seat).collect())
    }

    /// Whether the seat now has a member other than `gone`. Calls that meet the same retirement
    /// together use up one spare between them.
    fn replace(&self, gone: &Arc<Completions>) -> bool {
        let mut seat = lock(&self.seat);
        if Arc::ptr_eq(&seat.member, gone) {
            let Some(spare) = lock(&self.spares).pop_front() else { return false };
            seat.retired.push(gone.model());
            seat.member = Arc::new(gone.sibling(spare, DIALECT));
        }
        true
    }
}

#[async_trait]
impl Reasoner for Fireworks {
    fn model(&self) -> String {
        lock(&self.seat).member.model()
    }

    async fn complete(&self, chat: &Chat, meter: &Meter) -> Result<String, BackendError> {
        // Each turn uses up a spare, so this ends.
        loop {
            let seat = lock(&self.seat).clone();
            match seat.member.complete(chat, meter).await {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    if !self.replace(&seat.member) {
                        return Err(seat.left_empty(&error));
                    }
                }
                outcome => {
                    seat.warn_of_retirements(meter);
                    return outcome;
                }
            }
        }
    }
}

impl Seat {
    fn warn_of_retirements(&self, meter: &Meter) {
        for model in &self.retired {
            meter.warn(format!(
                "Fireworks no longer serves {model}, so {} took its seat. Set \
                 DESCARTES_PANEL_MODELS to choose the panel.",
                self.member.model()
            ));
        }
    }

    fn left_empty(mut self, error: &BackendError) -> BackendError {
        self.retired.push(self.member.model());
        let (models, why) = (self.retired.join(" or "), error.cause());
        BackendError::new(
            ErrorKind::NotFound,
            format!("Fireworks does not serve {models}, and no spare model is left ({why})"),
            "Set DESCARTES_PANEL_MODELS to models that it serves, and check FIREWORKS_BASE_URL",
        )
    }
}

fn candidates(listed: &[String]) -> VecDeque<String> {
    let mut models = VecDeque::new();
    for name in listed.iter().map(|name| name.trim().to_owned()) {
        if !name.is_empty() && !models.contains(&name) {
            models.push_back(name);
        }
    }
    if models.is_empty() { FAMILIES.map(String::from).into() } else { models }
}
