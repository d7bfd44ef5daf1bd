//! The web as evidence. It is read only through Exa: no page is ever fetched.

use std::sync::{Arc, OnceLock};

use descartes_backends::{BackendError, ErrorKind, Meter};
use descartes_core::evidence::{Document, Gathered, Passage, Topic};
use descartes_core::{Failure, Reply};
use descartes_exa::{Depth, Exa, Findings, Options, Question};

use crate::mask::Mask;
use crate::{Provider, Settings};

pub(crate) struct Web {
    provider: Provider,
    options: Options,
    client: OnceLock<Result<Exa, BackendError>>,
}

impl Web {
    pub(super) fn new(settings: &Settings) -> Self {
        let mut options = Options::default();
        options.floor = settings.exa_floor;
        options.cache_ttl = settings.exa_cache_ttl;
        options.policy.timeout = settings.exa_timeout;
        options.policy.concurrency = settings.concurrency;
        Self { provider: settings.exa.clone(), options, client: OnceLock::new() }
    }

    pub(crate) fn is_configured(&self) -> bool {
        self.provider.key.is_some()
    }

    pub(crate) async fn search(
        &self,
        question: &Question,
        depth: Depth,
        meter: &Meter,
    ) -> Result<Arc<Findings>, BackendError> {
        self.client()?.search(question, depth, meter).await
    }

    /// Adds the web's passages to those that were found on this computer.
    pub(crate) async fn extend(
        &self,
        mut gathered: Gathered,
        topic: &Topic,
        mask: &Mask,
        meter: &Meter,
    ) -> Result<Gathered, Failure> {
        let question = Question::new(&mask.text(&topic.question));
        let Some(question) = question.filter(|_| self.is_configured()) else {
            return Ok(gathered);
        };
        gathered.searched.push("the web".into());
        match self.search(&question, Depth::Quick, meter).await {
            Ok(findings) => {
                let pages = (findings.evidence().iter())
                    .map(|page| Passage::new(mask.text(&page.url), 1, mask.text(&page.text())));
                gathered.passages = alternate(gathered.passages, pages);
                gathered.passages.truncate(topic.limit);
                let notices = findings.notices().iter();
                gathered.warnings.extend(notices.map(|text| format!("Exa: {}", mask.text(text))));
            }
            Err(cause) if gathered.passages.is_empty() => return Err(Failure::new(cause)),
            Err(cause) => {
                gathered.warnings.push(mask.text(&format!("The web search failed: {cause}")));
            }
        }
        Ok(gathered)
    }

    /// A page can be quoted only as far as a search in this process returned it as evidence.
    pub(crate) async fn read(&self, url: &str, mask: &Mask) -> Result<Reply, Failure> {
        let text = match self.client() {
            Ok(exa) => exa.quotable(url).await,
            Err(_) => None,
        };
        let text = text.ok_or_else(|| Failure::new("no web search returned this page"))?;
        Ok(Reply::Read(Document::new(mask.text(url), mask.text(&text))))
    }

    fn client(&self) -> Result<&Exa, BackendError> {
        let Provider { base_url, key } = &self.provider;
        let client = self.client.get_or_init(|| match key {
            Some(key) => Exa::new(base_url.as_deref(), key.clone(), self.options.clone()),
            None => Err(BackendError::new(
                ErrorKind::Configuration,
                "No web search is configured",
                "Set EXA_API_KEY",
            )),
        });
        client.as_ref().map_err(Clone::clone)
    }
}

/// The two rankings cannot be compared, so they take turns. What is installed goes first, since it
/// is the version in use.
fn alternate(local: Vec<Passage>, mut web: impl Iterator<Item = Passage>) -> Vec<Passage> {
    let mut merged = Vec::new();
    for passage in local {
        merged.push(passage);
        merged.extend(web.next());
    }
    merged.extend(web);
    merged
}
