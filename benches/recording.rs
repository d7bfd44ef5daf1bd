//! A run's replies, kept so that the core can be timed with no model and no search.

use anyhow::Result;
use descartes_core::evidence::Corpus;
use descartes_core::{Brief, Inquiry, Reply, Report, Request};
use serde_json::Value;

pub(crate) struct Recording {
    brief: Brief,
    replies: Vec<Reply>,
}

impl Recording {
    /// Plays a run once. `model` gets each task as JSON.
    pub(crate) fn new(
        brief: Brief,
        evidence: &Corpus,
        model: impl Fn(&Value) -> Value,
    ) -> Result<Self> {
        let mut inquiry = Inquiry::new(brief.clone())?;
        let mut replies = Vec::new();
        while !inquiry.is_finished() {
            for request in inquiry.pending() {
                let reply = match &request {
                    Request::Evidence(lookup) => lookup.answer_from(evidence),
                    Request::Model(task) => {
                        Reply::Model(model(&serde_json::to_value(task)?).to_string())
                    }
                };
                inquiry.handle_reply(request.id(), &reply)?;
                replies.push(reply);
            }
        }
        Ok(Self { brief, replies })
    }

    pub(crate) fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(&(&self.brief, &self.replies))?)
    }

    pub(crate) fn from_json(json: &str) -> Result<Self> {
        let (brief, replies) = serde_json::from_str(json)?;
        Ok(Self { brief, replies })
    }

    /// All that the core does in a run: prompts, decoding, verifying and the report.
    pub(crate) fn replay(&self) -> Result<Report> {
        let mut inquiry = Inquiry::new(self.brief.clone())?;
        let mut replies = self.replies.iter();
        while !inquiry.is_finished() {
            for (request, reply) in inquiry.pending().iter().zip(&mut replies) {
                if let Request::Model(task) = request {
                    std::hint::black_box(task.prompt());
                }
                inquiry.handle_reply(request.id(), reply)?;
            }
        }
        Ok(inquiry.report())
    }
}
