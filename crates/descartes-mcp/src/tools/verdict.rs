//! `verdict`: whether to go ahead.

use descartes_engine::Outcome;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Call, Response, Tool, respond};
use crate::refusal::Refusal;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Verdict {
    /// The id that `doubt` returned.
    run_id: Option<String>,
    /// A whole finished result, in place of `run_id`.
    #[schemars(with = "Option<JsonObject>")]
    result: Option<Value>,
}

impl Tool for Verdict {
    const NAME: &str = "verdict";
    const DESCRIPTION: &str = "Whether to build a doubted plan: `{proceed, blocking_questions}`. \
        True only if the run converged, nothing is open and the approval is not stale.";

    async fn call(self, call: &Call<'_>) -> Response {
        let verdict = match (self.run_id, self.result) {
            (Some(run_id), _) => call.descartes.verdict(&run_id.parse()?).await?,
            (None, Some(result)) => call.descartes.verdict_of(&result).await?,
            (None, None) => {
                let problem = "is missing: pass the id that `doubt` returned, or a whole `result`";
                return Err(Refusal::of_field("run_id", problem));
            }
        };
        respond(Outcome::verdict_json(&verdict))
    }
}
