//! The protocol's requests.

#![expect(deprecated, reason = "clients on revisions before 2026-07-28 still use logging")]

use std::sync::Arc;

use descartes_engine::Descartes;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, SetLevelRequestParams,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::client;
use crate::form::Forms;
use crate::notifier::{Notifier, SessionLog};
use crate::roots::Roots;
use crate::sampling::Sampler;
use crate::tools::{self, Call};

const INSTRUCTIONS: &str = include_str!("instructions.md");

pub(crate) struct Server {
    descartes: Descartes,
    log: SessionLog,
    forms: Forms,
    roots: Roots,
}

impl Server {
    pub(crate) fn new(descartes: Descartes) -> Self {
        Self {
            descartes,
            log: SessionLog::default(),
            forms: Forms::default(),
            roots: Roots::default(),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let identity = Implementation::new("descartes", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_logging().enable_tools().build())
            .with_server_info(identity.with_title("Descartes"))
            .with_instructions(INSTRUCTIONS.trim_end())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::find(&request.name)?;
        let settings = self.descartes.settings();
        let roots = match self.roots.for_call(&mut request, &context).await {
            Ok(roots) => roots,
            Err(question) => return Ok(question.into()),
        };
        let (notifier, caller) = Notifier::new(&context, &self.log);
        let mut caller = caller.with_roots(roots);
        if client::has_sampling(&context) {
            caller = caller.with_sampler(Arc::new(Sampler::new(context.peer.clone(), settings)));
        }
        let call = Call {
            descartes: &self.descartes,
            caller,
            request: &context,
            input_responses: request.input_responses.as_ref(),
            forms: &self.forms,
            log: &self.log,
        };
        Ok(notifier.during(tool.call(request.arguments.unwrap_or_default(), &call)).await)
    }

    async fn set_level(
        &self,
        request: SetLevelRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.log.set_level(request.level);
        Ok(())
    }
}
