//! `ground`: one question to the web.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Response, Tool, respond};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Ground {
    /// One question in words, with no code or secrets: it is sent to Exa.
    query: String,
}

impl Tool for Ground {
    const NAME: &str = "ground";
    const DESCRIPTION: &str = "Look up an outside fact on the web, if EXA_API_KEY is set. Returns \
        quoted `facts` with URLs. CONFIRMED means that they bear on the question, whichever way; \
        UNKNOWN that they settle nothing.";

    async fn call(self, call: &Call<'_>) -> Response {
        respond(call.descartes.ground(&self.query, &call.caller).await?.to_json())
    }
}
