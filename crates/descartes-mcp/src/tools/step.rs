//! `step`: takes a run further.

use descartes_engine::{NamedContext, TaskReply};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Call, Response, Tool, respond};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Step {
    /// The id that `doubt` returned.
    run_id: String,
    /// One for each task in `next.tasks`: its `id`, and the object that it asks for.
    #[serde(default)]
    #[schemars(with = "Vec<ReplyItem>")]
    replies: Value,
    /// Evidence to add, such as an RFC; cite it as `context:NAME`.
    #[serde(default)]
    #[schemars(with = "Vec<ContextItem>")]
    context: Value,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only a schema: the engine reads the value, and forgives more")]
struct ReplyItem {
    task: u32,
    reply: JsonObject,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only a schema: the engine reads the value, and forgives more")]
struct ContextItem {
    name: Option<String>,
    text: Option<String>,
}

impl Tool for Step {
    const NAME: &str = "step";
    const DESCRIPTION: &str = "Send your replies to a run's tasks, and get the next tasks or the \
        finished report. With no replies, wait for the run or resume it.";

    async fn call(self, call: &Call<'_>) -> Response {
        let replies = TaskReply::list_from_json(self.replies)?;
        let (run, context) = (self.run_id.parse()?, NamedContext::list_from_json(self.context)?);
        let outcome =
            call.descartes.step_with_context(&run, replies, context, &call.caller).await?;
        respond(outcome.to_json())
    }
}
