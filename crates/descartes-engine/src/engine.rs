//! Which engine answers a run's tasks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::caller::FrontEnd;
use crate::{Caller, Error, Settings};

/// Who answers a run's tasks. It parses from its name or its short name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Engine {
    /// Models of different families on Fireworks, which vote.
    FireworksPanel,
    /// The model of an MCP client that declares sampling. See [`Caller::with_sampler`].
    ClaudeSampling,
    /// One model through OpenRouter.
    #[serde(rename = "openrouter")]
    OpenRouter,
    /// The model at `DESCARTES_BASE_URL`: Ollama, llama.cpp, vLLM or OpenAI.
    #[serde(rename = "openai-compatible")]
    OpenAiCompatible,
    /// The calling agent, whose answers the program verifies.
    HostAgent,
    /// No model: the reference check and template questions.
    TemplateFallback,
    /// A Claude model through Anthropic's API. Used only when named.
    Anthropic,
    /// The user's own Claude Code, started once for each request. Used only when named.
    ClaudeCli,
}

impl Engine {
    /// Every engine, in order of preference.
    pub const ALL: &[Self] = &[
        Self::FireworksPanel,
        Self::ClaudeSampling,
        Self::OpenRouter,
        Self::OpenAiCompatible,
        Self::HostAgent,
        Self::TemplateFallback,
        Self::Anthropic,
        Self::ClaudeCli,
    ];

    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::FireworksPanel => "fireworks-panel",
            Self::ClaudeSampling => "claude-sampling",
            Self::OpenRouter => "openrouter",
            Self::OpenAiCompatible => "openai-compatible",
            Self::HostAgent => "host-agent",
            Self::TemplateFallback => "template-fallback",
            Self::Anthropic => "anthropic",
            Self::ClaudeCli => "claude-cli",
        }
    }

    /// Its name for typing.
    pub fn short_name(self) -> &'static str {
        match self {
            Self::FireworksPanel => "fireworks",
            Self::ClaudeSampling => "sampling",
            Self::OpenAiCompatible => "openai",
            Self::HostAgent => "host",
            Self::TemplateFallback => "template",
            Self::OpenRouter | Self::Anthropic | Self::ClaudeCli => self.name(),
        }
    }

    pub(crate) fn choose(settings: &Settings, caller: &Caller) -> Self {
        let is_available = |engine: &Self| engine.availability(settings, caller).is_some();
        let preferred = || Self::ALL.iter().copied().find(is_available);
        settings.engine.or_else(preferred).unwrap_or(Self::TemplateFallback)
    }

    /// Why this engine may be used without being named, if it may.
    pub(crate) fn availability(self, settings: &Settings, caller: &Caller) -> Option<&'static str> {
        let (holds, reason) = match self {
            Self::FireworksPanel => (settings.fireworks.key.is_some(), "FIREWORKS_API_KEY is set"),
            Self::ClaudeSampling => (caller.sampler.is_some(), "the client declares sampling"),
            Self::OpenRouter => (settings.openrouter.key.is_some(), "OPENROUTER_API_KEY is set"),
            Self::OpenAiCompatible => {
                (settings.openai.base_url.is_some(), "DESCARTES_BASE_URL is set")
            }
            Self::HostAgent => (
                caller.front_end == FrontEnd::Mcp,
                "no model is configured and the calling agent can answer",
            ),
            Self::TemplateFallback => (true, "no model is configured"),
            // A key or a login that was only inherited is never spent unasked.
            Self::Anthropic | Self::ClaudeCli => return None,
        };
        holds.then_some(reason)
    }

    pub(crate) fn choices() -> String {
        let names: Vec<_> = Self::ALL.iter().map(|engine| engine.short_name()).collect();
        format!("one of {}", names.join(", "))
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
