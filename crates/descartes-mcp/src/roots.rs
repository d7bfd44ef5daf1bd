//! The folders that the client has opened, such as those of Claude Code's `--add-dir`.
//!
//! Up to 2025-11-25 the server asks for them with a request. From 2026-07-28 it returns the question
//! as the call's result, and the client calls again with the answer.

#![expect(deprecated, reason = "clients still declare roots, and have no other way to")]

use std::path::PathBuf;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, ClientResult, InputRequest, InputRequiredResult, ListRootsRequest,
    ListRootsResult, ServerRequest,
};
use rmcp::service::RequestContext;
use serde::Deserialize;
use url::Url;

use crate::client;

/// The question's name among a result's input requests.
const KEY: &str = "roots";
/// A client that does not answer still has its call taken.
const PATIENCE: Duration = Duration::from_secs(2);

/// The client's last answer, if it has been asked.
#[derive(Default)]
pub(crate) struct Roots(Mutex<Option<Vec<PathBuf>>>);

impl Roots {
    /// The roots for this call, or the result by which to ask for them.
    pub(crate) async fn for_call(
        &self,
        call: &mut CallToolRequestParams,
        request: &RequestContext<RoleServer>,
    ) -> Result<Vec<PathBuf>, InputRequiredResult> {
        let known = self.0.lock().clone();
        // The user may add a folder at any time, which matters when a plan is first read.
        let is_due = match &*call.name {
            "doubt" | "check" | "audit" => true,
            "step" | "answer" => known.is_none(),
            _ => false,
        };
        if request.client_capabilities().is_none_or(|declared| declared.roots.is_none()) {
            return Ok(Vec::new());
        }
        let listed = match call.input_responses.take_if(|it| it.contains_key(KEY)) {
            Some(responses) => {
                responses.get(KEY).and_then(|it| ListRootsResult::deserialize(it).ok())
            }
            None if !is_due || call.input_responses.is_some() => {
                return Ok(known.unwrap_or_default());
            }
            None if client::has_session(request) => {
                let question = ServerRequest::ListRootsRequest(ListRootsRequest::default());
                match tokio::time::timeout(PATIENCE, client::ask(&request.peer, question)).await {
                    Ok(Ok(ClientResult::ListRootsResult(listed))) => Some(listed),
                    _ => None,
                }
            }
            None => {
                let question = InputRequest::ListRoots(ListRootsRequest::default());
                return Err(client::ask_by_result(KEY, question));
            }
        };
        let roots = listed.map(|it| folders(&it)).or(known).unwrap_or_default();
        *self.0.lock() = Some(roots.clone());
        Ok(roots)
    }
}

fn folders(listed: &ListRootsResult) -> Vec<PathBuf> {
    let urls = listed.roots.iter().filter_map(|root| Url::parse(&root.uri).ok());
    urls.filter(|url| url.scheme() == "file").filter_map(|url| url.to_file_path().ok()).collect()
}
