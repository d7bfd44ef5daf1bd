//! `audit`: whether the build did what its plan says.

use std::path::PathBuf;

use descartes_engine::AuditRequest;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Response, Tool, respond};
use crate::refusal::Refusal;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Audit {
    /// The branch or commit that the build began from.
    base: String,
    /// The plan's text.
    plan: Option<String>,
    /// The plan's file or folder, in place of `plan`.
    plan_path: Option<PathBuf>,
    /// Several files of one plan.
    #[serde(default)]
    plan_paths: Vec<PathBuf>,
    /// The run's id, or the path of its record.
    run_id: Option<PathBuf>,
    /// A folder of the project to read.
    root: Option<PathBuf>,
}

impl Tool for Audit {
    const NAME: &str = "audit";
    const DESCRIPTION: &str = "After a build, find what its plan ordered and is `not_built`, and \
        what is `unplanned`. It shows what was touched, not that it works.";

    async fn call(self, call: &Call<'_>) -> Response {
        let paths: Vec<_> = self.plan_path.into_iter().chain(self.plan_paths).collect();
        let mut request = match (self.plan, paths.is_empty()) {
            (None, false) => AuditRequest::plan_files(paths, self.base),
            (Some(plan), true) => AuditRequest::plan(plan, self.base),
            _ => {
                return Err(Refusal::of_field(
                    "plan",
                    "pass either the plan's text, or its file in `plan_path`",
                ));
            }
        };
        (request.root, request.run) = (self.root, self.run_id);
        respond(call.descartes.audit(request, &call.caller).await?.to_json())
    }
}
