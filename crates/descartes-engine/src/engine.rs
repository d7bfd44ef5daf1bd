//! Which engine answers a run's tasks.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use descartes_backends::{Http, OpenAiCompatible, Policy, Reasoner};
use descartes_core::Audience;
use serde::{Deserialize, Serialize};

use crate::caller::FrontEnd;
use crate::{Error, Settings};

/// Who answers a run's tasks. It parses from its name or its short name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Engine {
    /// The model at `DESCARTES_BASE_URL`: Ollama, llama.cpp, vLLM or OpenAI.
    #[serde(rename = "openai-compatible")]
    OpenAiCompatible,
    /// The calling agent, whose answers the program verifies.
    #[serde(rename = "host-agent")]
    HostAgent,
    /// No model: the reference check and template questions.
    #[serde(rename = "template-fallback")]
    TemplateFallback,
}

impl Engine {
    /// Every engine, in order of preference.
    pub const ALL: &[Self] = &[Self::OpenAiCompatible, Self::HostAgent, Self::TemplateFallback];

    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenAiCompatible => "openai-compatible",
            Self::HostAgent => "host-agent",
            Self::TemplateFallback => "template-fallback",
        }
    }

    /// Its name for typing.
    pub fn short_name(self) -> &'static str {
        match self {
            Self::OpenAiCompatible => "openai",
            Self::HostAgent => "host",
            Self::TemplateFallback => "template",
        }
    }

    pub(crate) fn choose(settings: &Settings, caller: &crate::Caller) -> Self {
        let is_available = |engine: &Self| match engine {
            Self::OpenAiCompatible => settings.openai.base_url.is_some(),
            Self::HostAgent => caller.front_end == FrontEnd::Mcp,
            Self::TemplateFallback => true,
        };
        let preferred = || Self::ALL.iter().copied().find(is_available);
        settings.engine.or_else(preferred).unwrap_or(Self::TemplateFallback)
    }

    pub(crate) fn choices() -> String {
        let names: Vec<_> = Self::ALL.iter().map(|engine| engine.short_name()).collect();
        format!("one of {}", names.join(", "))
    }

    fn cannot_start(self, problem: impl fmt::Display) -> Error {
        Error::Engine { engine: self, problem: problem.to_string() }
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_ascii_lowercase();
        let is_named = |engine: &Self| engine.name() == text || engine.short_name() == text;
        let found = Self::ALL.iter().copied().find(is_named);
        found.ok_or_else(|| Error::invalid("engine", format!("must be {}", Self::choices())))
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An engine's models, by seat. Empty when the program calls none.
pub(crate) type Seats = Vec<Arc<dyn Reasoner>>;

/// The clients of the engines. Runs share them, and so share connections, rate limits, and what a
/// client has learnt about its server.
pub(crate) struct Models {
    http: Http,
    openai: OnceLock<Result<Seats, Error>>,
}

impl Models {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut policy = Policy::default();
        policy.timeout = settings.timeout;
        policy.concurrency = settings.concurrency;
        Self { http: Http::new(policy), openai: OnceLock::new() }
    }

    pub(crate) fn audience(&self, engine: Engine, settings: &Settings) -> Result<Audience, Error> {
        Ok(match engine {
            Engine::HostAgent => Audience::Agent,
            Engine::TemplateFallback => Audience::Nobody,
            Engine::OpenAiCompatible => {
                Audience::Models(self.seats(engine, settings)?.iter().map(|m| m.model()).collect())
            }
        })
    }

    /// Built from today's settings, so that a run which failed on a wrong one can be resumed.
    pub(crate) fn seats(&self, engine: Engine, settings: &Settings) -> Result<Seats, Error> {
        match engine {
            Engine::OpenAiCompatible => self.openai.get_or_init(|| self.openai(settings)).clone(),
            Engine::HostAgent | Engine::TemplateFallback => Ok(Seats::new()),
        }
    }

    fn openai(&self, settings: &Settings) -> Result<Seats, Error> {
        let engine = Engine::OpenAiCompatible;
        let base_url = settings.openai.base_url.as_deref().ok_or_else(|| {
            engine.cannot_start("set DESCARTES_BASE_URL to the part before /chat/completions")
        })?;
        let (model, key) = (settings.model.clone(), settings.openai.key.clone());
        let client =
            OpenAiCompatible::new(self.http.clone(), base_url, model, key, settings.max_tokens);
        Ok(vec![Arc::new(client.map_err(|cause| engine.cannot_start(cause))?)])
    }
}
