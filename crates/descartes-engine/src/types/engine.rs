//! Which engine answers a run's tasks.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Who answers a run's tasks. It parses from its name or its short name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Engine {
    /// Models of different families on Fireworks, which vote.
    FireworksPanel,
    /// The model of an MCP client that declares sampling. See
    /// [`Caller::with_sampler`](crate::Caller::with_sampler).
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

    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_ascii_lowercase();
        Self::ALL.iter().copied().find(|it| it.name() == name || it.short_name() == name)
    }

    pub(crate) fn choices() -> String {
        let names: Vec<_> = Self::ALL.iter().map(|engine| engine.short_name()).collect();
        format!("one of {}", names.join(", "))
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
