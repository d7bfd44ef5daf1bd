//! `report`: reads a run.

use descartes_core::DoubtId;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Response, Tool, respond};
use crate::refusal::Refusal;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Report {
    /// The id that `doubt` returned.
    run_id: String,
    /// A doubt's `id`, to get only that doubt, in full.
    doubt: Option<u32>,
    /// A page number from 1, to get only that page of the revised plan.
    plan_page: Option<usize>,
    /// One of the plan's `files`, to get it revised.
    file: Option<String>,
}

impl Tool for Report {
    const NAME: &str = "report";
    const DESCRIPTION: &str = "Read a run's report, or a part that a long result left out.";

    async fn call(self, call: &Call<'_>) -> Response {
        let (descartes, run) = (call.descartes, self.run_id.parse()?);
        let not_with_doubt =
            |field| Refusal::of_field(field, "cannot go with `doubt`: ask for one");
        respond(match (self.doubt, self.file, self.plan_page) {
            (None, None, None) => descartes.report(&run).await?.to_json(),
            (None, None, Some(page)) => descartes.inspect(&run).await?.plan_page_json(page)?,
            (None, Some(file), page) => {
                descartes.inspect(&run).await?.file_page_json(&file, page.unwrap_or(1))?
            }
            (Some(id), None, None) => descartes.inspect(&run).await?.doubt_json(DoubtId(id))?,
            (Some(_), Some(_), _) => return Err(not_with_doubt("file")),
            (Some(_), None, Some(_)) => return Err(not_with_doubt("plan_page")),
        })
    }
}
