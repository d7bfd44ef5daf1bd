//! The evidence for one plan.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs};

use descartes_core::Failure;
use descartes_core::evidence::{
    CONTEXT, Document, Evidence, Gathered, Origin, PlanFilter, Reference, Related, Search, Tally,
    Topic,
};

use crate::added::Added;
use crate::examine::{self, Examined};
use crate::facts::Inputs;
use crate::files::{Skip, Tree};
use crate::rank::Context;
use crate::repository::{Project, Repository};
use crate::{count, deps, gather, mask_secrets};

/// A repository and a `context`, either of which may be absent. Cheap to clone.
///
/// Its calls block on the disk and use all cores. Every text that they return is masked.
#[derive(Clone)]
pub struct Sources {
    repository: Option<Repository>,
    /// The `context` comes first, and then those that were added, in order.
    contexts: Vec<Arc<Context>>,
    plan_files: Vec<String>,
    added: Added,
    /// `contexts`, less any that is one of the plan's files. Worked out when it is first needed.
    citable: OnceLock<Vec<Arc<Context>>>,
}

impl Sources {
    /// Evidence from `repository`. With `None`, no file is ever read.
    pub fn new(repository: Option<Repository>) -> Self {
        Self {
            repository,
            contexts: Vec::new(),
            plan_files: Vec::new(),
            added: Added::default(),
            citable: OnceLock::new(),
        }
    }

    /// Sets the text that is cited as `context`. A blank text is none.
    #[must_use]
    pub fn with_context(mut self, text: impl Into<Arc<str>>) -> Self {
        let text = text.into();
        self.contexts.retain(|context| context.source() != CONTEXT);
        if !text.trim().is_empty() {
            self.contexts.insert(0, Arc::new(Context::new(CONTEXT, text)));
        }
        Self { citable: OnceLock::new(), ..self }
    }

    /// Sets the text that is cited as `context:NAME`. It is searched, read and counted as the
    /// `context` is, but the reference check does not look in it.
    #[must_use]
    pub fn with_named_context(mut self, name: &str, text: impl Into<Arc<str>>) -> Self {
        let source = format!("{CONTEXT}:{name}");
        self.contexts.retain(|context| context.source() != source);
        self.contexts.push(Arc::new(Context::new(&source, text.into())));
        Self { citable: OnceLock::new(), ..self }
    }

    /// Adds folders that lie beside the repository. Their files can be read and counted, as
    /// `../NAME/PATH`, and the check finds names there. They are left out of ranked search.
    #[must_use]
    pub fn with_added_folders(mut self, folders: Vec<Repository>) -> Self {
        if let Some(repository) = &self.repository {
            self.added = Added::beside(repository, folders);
        }
        self
    }

    /// Leaves the plan's own file, and the plan's other parts, out of every read and search.
    ///
    /// A relative path is taken from the working folder or, if nothing is there, from the root.
    #[must_use]
    pub fn without_file(self, plan_file: &Path) -> Self {
        self.without_files(&[plan_file.to_owned()])
    }

    /// As [`without_file`](Self::without_file), for a plan in several files.
    #[must_use]
    pub fn without_files(mut self, plan_files: &[PathBuf]) -> Self {
        let name = |file: &PathBuf| {
            let tree = self.tree()?;
            let resolved =
                fs::canonicalize(file).or_else(|_| fs::canonicalize(tree.root.join(file)));
            tree.name_of(&resolved.ok()?)
        };
        self.plan_files = plan_files.iter().filter_map(name).collect();
        Self { citable: OnceLock::new(), ..self }
    }

    /// The check, and with it the related files, for little more than the cost of one of them.
    ///
    /// # Errors
    /// If the plan has more names than can be searched for.
    pub fn examine(&self, plan: &str, filter: &PlanFilter) -> Result<Examined, Failure> {
        self.added.examine(self.inputs(plan, filter), examine::references_and_related)
    }

    /// As [`examine`](Self::examine), with no related files, which spares reading the history.
    ///
    /// # Errors
    /// If the plan has more names than can be searched for.
    pub fn examine_references(&self, plan: &str, filter: &PlanFilter) -> Result<Examined, Failure> {
        self.added.examine(self.inputs(plan, filter), examine::references)
    }

    /// Whether `source` has `quote`, secrets and all. White space is ignored.
    pub fn has_quote(&self, source: &str, quote: &str) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        self.read_unmasked(source).is_ok_and(|it| squeeze(&it.text).contains(&squeeze(quote)))
    }

    /// The repository's files, less the plan's.
    pub(crate) fn tree(&self) -> Option<Tree<'_>> {
        Some(self.project()?.tree)
    }

    fn project(&self) -> Option<Project<'_>> {
        Some(self.repository.as_ref()?.project(&self.plan_files))
    }

    fn inputs<'a>(&'a self, text: &'a str, filter: &'a PlanFilter) -> Inputs<'a> {
        Inputs { project: self.project(), context: self.context_text(), text, filter }
    }

    fn context_text(&self) -> Option<&str> {
        self.context(CONTEXT).map(Context::text)
    }

    fn citable(&self) -> &[Arc<Context>] {
        self.citable.get_or_init(|| {
            let mut citable = self.contexts.clone();
            let tree = self.tree().filter(|it| !it.plan_files.is_empty() && !citable.is_empty());
            for part in tree.iter().flat_map(Tree::part_texts) {
                citable.retain(|it| it.text().split_whitespace().ne(part.split_whitespace()));
            }
            citable
        })
    }

    fn context(&self, source: &str) -> Option<&Context> {
        self.citable().iter().map(Arc::as_ref).find(|context| context.source() == source)
    }

    fn context_names(&self) -> Vec<&str> {
        self.contexts.iter().map(|context| context.source()).collect()
    }

    fn read_unmasked(&self, source: &str) -> Result<Document, Failure> {
        let source = source.trim();
        let refuse = |why: &dyn fmt::Display| {
            Failure::new(mask_secrets(&format!("cannot read `{source}`: {why}")))
        };
        if Origin::of(source) == Origin::Context {
            let context = self.context(source).ok_or_else(|| match &*self.context_names() {
                [] => refuse(&"no context was given"),
                names if names.contains(&source) => refuse(&Skip::Plan),
                names => refuse(&format_args!("this run has only `{}`", names.join("`, `"))),
            })?;
            return Ok(Document::new(source, context.text()));
        }
        let project = self.project().ok_or_else(|| refuse(&"this run has no repository"))?;
        let file = match self.added.read(source).unwrap_or_else(|| project.tree.read(source)) {
            Ok(file) if !source.starts_with(deps::PREFIX) => file,
            Err(why) if !deps::is_address(source) => return Err(refuse(&why)),
            _ => {
                let dependencies = project.dependencies(&project.tree.list());
                let (package, path) = dependencies.resolve(source).map_err(|why| refuse(&why))?;
                package.read(&path).map_err(|why| refuse(&why))?
            }
        };
        Ok(Document::new(file.source, file.text))
    }
}

impl Evidence for Sources {
    fn check(&self, plan: &str, filter: &PlanFilter) -> Result<Vec<Reference>, Failure> {
        Ok(self.examine_references(plan, filter)?.references)
    }

    fn related(&self, plan: &str, filter: &PlanFilter) -> Result<Related, Failure> {
        examine::related(self.inputs(plan, filter))
    }

    fn named_code(
        &self,
        plan: &str,
        most_bytes: usize,
        filter: &PlanFilter,
    ) -> Result<Gathered, Failure> {
        examine::named_code(self.inputs(plan, filter), most_bytes)
    }

    fn gather(&self, topic: &Topic, filter: &PlanFilter) -> Result<Gathered, Failure> {
        Ok(gather::gather(self.project(), self.citable(), topic, filter))
    }

    fn count(&self, search: &Search, filter: &PlanFilter) -> Result<Tally, Failure> {
        self.added
            .count(search, filter, || count::count(self.project(), self.citable(), search, filter))
    }

    fn read(&self, source: &str) -> Result<Document, Failure> {
        let Document { source, text, .. } = self.read_unmasked(source)?;
        Ok(Document::new(source, mask_secrets(&text)))
    }
}

/// Shows the size of the context only, since its text may hold secrets.
impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sources")
            .field("repository", &self.repository)
            .field("context_bytes", &self.context_text().map(str::len))
            .field("contexts", &self.context_names())
            .field("plan_files", &self.plan_files)
            .finish()
    }
}
