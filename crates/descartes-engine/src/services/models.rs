//! The engines' clients.

use std::collections::HashMap;
use std::sync::Arc;

use descartes_backends::{
    Anthropic, ClaudeCli, Fireworks, Http, OpenAiCompatible, OpenRouter, Policy, Reasoner,
};
use descartes_core::Audience;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::Services;
use super::sampling::Bounded;
use crate::{Caller, Engine, Error, Provider, Settings};

const NO_BASE_URL: &str = "set DESCARTES_BASE_URL to the part before /chat/completions";
const NO_SAMPLING: &str = "it needs an MCP client that declares sampling, and this caller does \
    not: name another engine, or leave DESCARTES_ENGINE unset";

/// An engine's models, by seat. Empty when the program calls none.
pub(crate) type Seats = Vec<Arc<dyn Reasoner>>;

/// Runs share the clients, and so share connections, rate limits, and what a client has learnt
/// about its server.
pub(super) struct Models {
    policy: Policy,
    http: Http,
    built: Mutex<HashMap<Engine, Result<Seats, Error>>>,
    samplings: Arc<Semaphore>,
}

impl Models {
    pub(super) fn new(settings: &Settings) -> Self {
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

    /// Fails with what is missing, and where to set it.
    fn build(&self, engine: Engine, settings: &Settings) -> Result<Seats, String> {
        let key = |provider: &Provider, name: &str| {
            provider.key.clone().ok_or_else(|| format!("set {name}, or name another engine"))
        };
        let (http, cap, model) = (self.http.clone(), settings.max_tokens, settings.model.clone());
        let Settings { fireworks, openrouter, openai, anthropic, .. } = settings;

        let seats = match engine {
            Engine::FireworksPanel => {
                let url = fireworks.base_url.as_deref();
                let key = key(fireworks, "FIREWORKS_API_KEY")?;
                Fireworks::panel(http, url, key, &settings.panel_models, settings.panel_size, cap)
                    .map(|members| members.into_iter().flat_map(seat).collect())
            }
            Engine::OpenRouter => {
                let url = openrouter.base_url.as_deref();
                let key = key(openrouter, "OPENROUTER_API_KEY")?;
                OpenRouter::new(http, url, settings.openrouter_model.clone(), key, cap).map(seat)
            }
            Engine::OpenAiCompatible => {
                let url = openai.base_url.as_deref().ok_or(NO_BASE_URL)?;
                OpenAiCompatible::new(http, url, model, openai.key.clone(), cap).map(seat)
            }
            Engine::Anthropic => {
                let key = key(anthropic, "ANTHROPIC_API_KEY")?;
                Anthropic::new(http, anthropic.base_url.as_deref(), model, key, cap).map(seat)
            }
            Engine::ClaudeCli => {
                Ok(seat(ClaudeCli::new(settings.claude_program.clone(), model, &self.policy)))
            }
            Engine::ClaudeSampling => return Err(NO_SAMPLING.into()),
            Engine::HostAgent | Engine::TemplateFallback => Ok(Seats::new()),
        };
        seats.map_err(|cause| cause.to_string())
    }
}

impl Services {
    /// The names are stored and shown, so a key that was set as one by mistake is masked.
    pub(crate) fn audience(&self, engine: Engine, caller: &Caller) -> Result<Audience, Error> {
        // Asked of every engine, so that a run which could never take a step is refused.
        let seats = self.seats(engine, caller.sampler.clone())?;
        Ok(match engine {
            Engine::HostAgent => Audience::Agent,
            Engine::TemplateFallback => Audience::Nobody,
            Engine::ClaudeSampling => Audience::Models(vec!["the client's model".into()]),
            _ => Audience::Models(seats.iter().map(|seat| self.mask.text(&seat.model())).collect()),
        })
    }

    /// Built from today's settings, so that a run which failed on a wrong one can be resumed.
    pub(crate) fn seats(
        &self,
        engine: Engine,
        sampler: Option<Arc<dyn Reasoner>>,
    ) -> Result<Seats, Error> {
        if let (Engine::ClaudeSampling, Some(sampler)) = (engine, sampler) {
            let turns = Arc::clone(&self.models.samplings);
            return Ok(vec![Arc::new(Bounded { sampler, turns, deadline: self.settings.timeout })]);
        }
        let build = || {
            let seats = self.models.build(engine, &self.settings);
            seats.map_err(|cause| Error::Engine { engine, problem: self.mask.text(&cause) })
        };
        self.models.built.lock().entry(engine).or_insert_with(build).clone()
    }
}

fn seat(model: impl Reasoner + 'static) -> Seats {
    vec![Arc::new(model)]
}
