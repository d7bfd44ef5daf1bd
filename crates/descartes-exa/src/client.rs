//! The client and its caches.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use descartes_backends::{BackendError, Endpoint, Http, Meter, Policy, SecretString, SettingNames};
use moka::future::Cache;
use moka::policy::EvictionPolicy;

use crate::{Depth, Findings, Page, Question, wire};

const BASE_URL: &str = "https://api.exa.ai";
/// The most text in each of the two caches.
const CACHE_BYTES: u64 = 8 << 20;
/// About what an entry takes beside its text, so that empty results are bounded too.
const ENTRY_BYTES: usize = 512;
const HOUR: Duration = Duration::from_secs(3600);
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// The bounds on a client. Start from [`Default`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The least [confidence](Findings::confidence) at which pages are evidence.
    pub floor: f64,
    /// How long a result is used again, up to a year. Zero keeps none.
    pub cache_ttl: Duration,
    /// The deadline, the retries and the concurrency.
    pub policy: Policy,
}

impl Default for Options {
    fn default() -> Self {
        let mut policy = Policy::default();
        policy.timeout = Duration::from_secs(30);
        Self { floor: 0.45, cache_ttl: HOUR, policy }
    }
}

/// A client of Exa's search. Clones share connections and caches.
#[derive(Clone)]
pub struct Exa {
    http: Http,
    endpoint: Endpoint,
    floor: f64,
    searches: Cache<(Question, Depth), Arc<Findings>>,
    /// By URL, the pages that were returned as evidence.
    citable: Cache<String, Page>,
}

impl Exa {
    /// `base_url` is the part before `/search`; `None` is Exa's own.
    ///
    /// # Errors
    /// When the URL or the key is unusable. Nothing is sent yet.
    pub fn new(
        base_url: Option<&str>,
        key: SecretString,
        options: Options,
    ) -> Result<Self, BackendError> {
        let mut settings = SettingNames::new("EXA_BASE_URL", "EXA_API_KEY");
        settings.timeout = "DESCARTES_EXA_TIMEOUT";
        let ttl = options.cache_ttl.min(YEAR);
        Ok(Self {
            endpoint: Endpoint::new(base_url.unwrap_or(BASE_URL), "/search", Some(key), settings)?,
            http: Http::new(options.policy),
            floor: options.floor,
            searches: bounded(ttl, |(question, _): &(Question, Depth), found: &Arc<Findings>| {
                question.as_str().len() + found.bytes()
            }),
            // A reader needs time to cite a page, even where no search is to be used twice.
            citable: bounded(ttl.max(HOUR), |url: &String, page: &Page| url.len() + page.bytes()),
        })
    }

    /// Searches the web, and records on `meter` what was sent and spent. A search that is cached, or
    /// already on its way for another caller, sends nothing. A failure is never cached.
    ///
    /// # Errors
    /// When no results came. Whatever was worth retrying has already been retried.
    pub async fn search(
        &self,
        question: &Question,
        depth: Depth,
        meter: &Meter,
    ) -> Result<Arc<Findings>, BackendError> {
        let ask = async {
            let body = wire::request(question, depth);
            let (pages, notices) = self
                .http
                .post(&self.endpoint, &body, meter, |response| wire::read(response, meter))
                .await?;
            Ok(Arc::new(Findings::new(question, pages, notices, self.floor)))
        };
        let findings = self.searches.try_get_with((question.clone(), depth), ask).await;
        let findings = findings.map_err(Arc::<BackendError>::unwrap_or_clone)?;
        for page in findings.evidence() {
            self.keep_citable(page).await;
        }
        Ok(findings)
    }

    /// The text that this client's recent searches returned from `url` as
    /// [evidence](Findings::evidence). It sends nothing.
    pub async fn quotable(&self, url: &str) -> Option<String> {
        self.citable.get(url).await.map(|page| page.text())
    }

    /// Other questions get other excerpts of a page, and the earlier ones may yet be cited.
    async fn keep_citable(&self, page: &Page) {
        let entry = self.citable.entry_by_ref(&page.url);
        entry
            .and_upsert_with(async |known| {
                let mut merged = page.clone();
                let earlier = known.into_iter().flat_map(|known| known.into_value().excerpts);
                merged.excerpts.extend(earlier.filter(|text| !page.excerpts.contains(text)));
                merged.excerpts.truncate(4 * wire::EXCERPTS_PER_PAGE);
                merged
            })
            .await;
    }
}

/// Leaves out the caches, which hold the user's questions.
impl std::fmt::Debug for Exa {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Exa").field("endpoint", &self.endpoint).finish_non_exhaustive()
    }
}

fn bounded<K, V>(ttl: Duration, bytes: fn(&K, &V) -> usize) -> Cache<K, V>
where
    K: Eq + Hash + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    Cache::builder()
        .time_to_live(ttl)
        .max_capacity(CACHE_BYTES)
        // The default policy may turn away a new entry, which is the one about to be cited.
        .eviction_policy(EvictionPolicy::lru())
        .weigher(move |key, value| (ENTRY_BYTES + bytes(key, value)).try_into().unwrap_or(u32::MAX))
        .build()
}
