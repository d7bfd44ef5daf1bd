//! The engines' clients.

use std::collections::HashMap;
use std::sync::Arc;

use descartes_backends::{
    Anthropic, BackendError, ClaudeCli, Fireworks, Http, OpenAiCompatible, OpenRouter, Policy,
    Reasoner,
};
use descartes_core::Audience;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::sampling::Bounded;
use crate::mask::Mask;
use crate::{Engine, Error, Provider, Settings};

/// An engine's models, by seat. Empty when the program calls none.
pub(crate) type Seats = Vec<Arc<dyn Reasoner>>;

/// Runs share the clients, and so share connections, rate limits, and what a client has learnt
/// about its server.
pub(crate) struct Models {
    policy: Policy,
    http: Http,
    built: Mutex<HashMap<Engine, Result<Seats, Error>>>,
    samplings: Arc<Semaphore>,
}

impl Models {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut policy = Policy::default();
        policy.timeout = settings.timeout;
        policy.concurrency = settings.concurrency;
        Self {
            http: Http::new(policy.clone()),
            built: Mutex::default(),
            samplings: Arc::new(Semaphore::new(settings.concurrency.max(1))),
            policy,
        }
    }

    /// The names are stored and shown, so a key that was set as one by mistake is masked.
    pub(crate) fn audience(&self, engine: Engine, settings: &Settings) -> Result<Audience, Error> {
        Ok(match engine {
            Engine::HostAgent => Audience::Agent,
            Engine::TemplateFallback => Audience::Nobody,
            Engine::ClaudeSampling => Audience::Models(vec!["the client's model".into()]),
            _ => {
                let (seats, mask) = (self.seats(engine, settings, None)?, Mask::new(settings));
                Audience::Models(seats.iter().map(|seat| mask.text(&seat.model())).collect())
            }
        })
    }

    /// Built from today's settings, so that a run which failed on a wrong one can be resumed.
    pub(crate) fn seats(
        &self,
        engine: Engine,
        settings: &Settings,
        sampler: Option<Arc<dyn Reasoner>>,
    ) -> Result<Seats, Error> {
        if let (Engine::ClaudeSampling, Some(sampler)) = (engine, sampler) {
            let turns = Arc::clone(&self.samplings);
            return Ok(vec![Arc::new(Bounded { sampler, turns, deadline: settings.timeout })]);
        }
        let mut built = self.built.lock();
        built.entry(engine).or_insert_with(|| self.build(engine, settings)).clone()
    }

    fn build(&self, engine: Engine, settings: &Settings) -> Result<Seats, Error> {
        let cannot_start = |problem: String| Error::Engine { engine, problem };
        let key = |provider: &Provider, name: &str| {
            let missing = || cannot_start(format!("set {name}, or name another engine"));
            provider.key.clone().ok_or_else(missing)
        };
        let (http, cap, model) = (self.http.clone(), settings.max_tokens, settings.model.clone());
        let Settings { fireworks, openrouter, openai, anthropic, .. } = settings;

        let seats: Result<Seats, BackendError> = match engine {
            Engine::FireworksPanel => {
                let (url, key) =
                    (fireworks.base_url.as_deref(), key(fireworks, "FIREWORKS_API_KEY")?);
                Fireworks::panel(http, url, key, &settings.panel_models, settings.panel_size, cap)
                    .map(|members| members.into_iter().flat_map(seat).collect())
            }
            Engine::OpenRouter => {
                let (url, key) =
                    (openrouter.base_url.as_deref(), key(openrouter, "OPENROUTER_API_KEY")?);
                OpenRouter::new(http, url, settings.openrouter_model.clone(), key, cap).map(seat)
            }
            Engine::OpenAiCompatible => {
                let url = openai.base_url.as_deref().ok_or_else(|| {
                    cannot_start(
                        "set DESCARTES_BASE_URL to the part before /chat/completions".into(),
                    )
                })?;
                OpenAiCompatible::new(http, url, model, openai.key.clone(), cap).map(seat)
            }
            Engine::Anthropic => {
                let (url, key) =
                    (anthropic.base_url.as_deref(), key(anthropic, "ANTHROPIC_API_KEY")?);
                Anthropic::new(http, url, model, key, cap).map(seat)
            }
            Engine::ClaudeCli => {
                Ok(seat(ClaudeCli::new(settings.claude_program.clone(), model, &self.policy)))
            }
            Engine::ClaudeSampling => {
                return Err(cannot_start(
                    "it needs an MCP client that declares sampling, and this caller does not: \
                     name another engine, or leave DESCARTES_ENGINE unset"
                        .into(),
                ));
            }
            Engine::HostAgent | Engine::TemplateFallback => Ok(Seats::new()),
        };
        seats.map_err(|cause| cannot_start(Mask::new(settings).text(&cause.to_string())))
    }
}

fn seat(model: impl Reasoner + 'static) -> Seats {
    vec![Arc::new(model)]
}
