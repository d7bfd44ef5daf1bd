//! Which engine runs when a call names none.

use crate::types::caller::FrontEnd;
use crate::{Caller, Engine, Settings};

impl Engine {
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
}
