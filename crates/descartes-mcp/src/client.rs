//! What the client can be asked, and asking it.

use rmcp::model::{
    CancelledNotificationParam, ClientResult, InputRequest, InputRequiredResult, ProtocolVersion,
    RequestId, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::{Peer, RoleServer, ServiceError};
use tokio::runtime::Handle;

type Request = RequestContext<RoleServer>;

/// Whether the revision has sessions. From 2026-07-28 it has none, and a server sends no requests.
pub(crate) fn has_session(request: &Request) -> bool {
    is_before(request, &ProtocolVersion::V_2026_07_28)
}

/// Whether the client lends its model.
#[allow(deprecated, reason = "clients on revisions before 2026-07-28 still offer sampling")]
pub(crate) fn has_sampling(request: &Request) -> bool {
    has_session(request) && request.client_capabilities().is_some_and(|it| it.sampling.is_some())
}

/// Whether the client shows forms. One that names no mode of elicitation means forms.
pub(crate) fn has_forms(request: &Request) -> bool {
    let modes = request.client_capabilities().and_then(|declared| declared.elicitation);
    !is_before(request, &ProtocolVersion::V_2025_06_18)
        && modes.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
}

fn is_before(request: &Request, revision: &ProtocolVersion) -> bool {
    request.protocol_version().is_some_and(|spoken| spoken.as_str() < revision.as_str())
}

/// Without a session, a question is the call's result, and the client calls again with the answer.
pub(crate) fn ask_by_result(key: &str, question: InputRequest) -> InputRequiredResult {
    InputRequiredResult::from_input_requests([(key.to_owned(), question)].into())
}

/// Sends `request` and waits for its result. Dropping the future withdraws the request, so that
/// the client stops its model or closes its form.
pub(crate) async fn ask(
    peer: &Peer<RoleServer>,
    request: ServerRequest,
) -> Result<ClientResult, ServiceError> {
    let sent = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
    let mut pending = Pending { peer, id: Some(sent.id.clone()) };
    let result = sent.await_response().await;
    pending.id = None;
    result
}

struct Pending<'a> {
    peer: &'a Peer<RoleServer>,
    id: Option<RequestId>,
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id.take(), Handle::try_current()) {
            let peer = self.peer.clone();
            let withdrawal = CancelledNotificationParam::new(Some(id), None);
            runtime.spawn(async move { peer.notify_cancelled(withdrawal).await });
        }
    }
}
