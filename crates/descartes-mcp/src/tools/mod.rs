//! The tools. Each is a module with a type that implements [`Tool`], and a line in [`TOOLS`].

mod answer;
mod arguments;
mod ask_user;
mod audit;
mod check;
mod doubt;
mod ground;
mod report;
mod schema;
mod step;
mod verdict;

use std::panic::AssertUnwindSafe;

use descartes_engine::{Caller, Descartes};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{
    self, CallToolResponse, CallToolResult, InputResponses, JsonObject, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::form::Forms;
use crate::notifier::SessionLog;
use crate::refusal::Refusal;

static TOOLS: &[Entry] = &[
    Entry::of::<doubt::Doubt>(),
    Entry::of::<step::Step>(),
    Entry::of::<answer::Answer>(),
    Entry::of::<verdict::Verdict>(),
    Entry::of::<check::Check>(),
    Entry::of::<ground::Ground>(),
    Entry::of::<report::Report>(),
    Entry::of::<audit::Audit>(),
];

/// What a tool works with.
pub(crate) struct Call<'a> {
    pub(crate) descartes: &'a Descartes,
    pub(crate) caller: Caller,
    pub(crate) request: &'a RequestContext<RoleServer>,
    /// What the user entered, when the client repeats a call that returned a form.
    pub(crate) input_responses: Option<&'a InputResponses>,
    pub(crate) forms: &'a Forms,
    pub(crate) log: &'a SessionLog,
}

type Response = Result<CallToolResponse, Refusal>;

/// A tool, as the type of its arguments. The model reads each field's doc comment, in the schema
/// and again as the remedy for a bad value.
trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// Plan mode runs only read-only tools. Keeping a run in the store changes nothing of the user's.
    const IS_READ_ONLY: bool = true;

    fn call(self, call: &Call<'_>) -> impl Future<Output = Response> + Send;
}

/// A result that carries `json` as text and as structured content.
fn respond(json: Value) -> Response {
    Ok(CallToolResult::structured(json).into())
}

/// A [`Tool`] with its type erased.
pub(crate) struct Entry {
    name: &'static str,
    describe: fn() -> model::Tool,
    run: for<'a> fn(JsonObject, &'a Call<'a>) -> BoxFuture<'a, Response>,
}

impl Entry {
    const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            describe: || {
                let hints = ToolAnnotations::new().read_only(T::IS_READ_ONLY).destructive(false);
                model::Tool::new(T::NAME, T::DESCRIPTION, schema::of::<T>()).with_annotations(hints)
            },
            run: |given, call| {
                Box::pin(async move { arguments::read::<T>(given)?.call(call).await })
            },
        }
    }

    /// Always responds: a client would wait for ever on a call that panicked.
    pub(crate) async fn call(&self, arguments: JsonObject, call: &Call<'_>) -> CallToolResponse {
        match AssertUnwindSafe((self.run)(arguments, call)).catch_unwind().await {
            Ok(Ok(response)) => response,
            Ok(Err(refusal)) => refusal.into(),
            Err(_) => Refusal::of_bug().into(),
        }
    }
}

pub(crate) fn list() -> Vec<model::Tool> {
    TOOLS.iter().map(|tool| (tool.describe)()).collect()
}

pub(crate) fn find(name: &str) -> Result<&'static Entry, ErrorData> {
    TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| {
        let names = TOOLS.iter().map(|tool| tool.name).collect::<Vec<_>>().join(", ");
        ErrorData::invalid_params(format!("there is no tool `{name:.64}`: use {names}"), None)
    })
}
