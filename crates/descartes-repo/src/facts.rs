//! One reading of a plan and one scan of the tree, which the check, the related files and the named
//! code all work from.

use std::collections::BTreeSet;

use descartes_core::Failure;
use descartes_core::evidence::PlanFilter;
use descartes_plan::references::Plan;

use crate::layout::Layout;
use crate::repository::Project;
use crate::survey::{Survey, needles};

/// A plan's text, and what it is held against.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub(crate) project: Option<Project<'a>>,
    pub(crate) context: Option<&'a str>,
    pub(crate) text: &'a str,
    pub(crate) filter: &'a PlanFilter,
}

#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub(crate) project: Option<Project<'a>>,
    pub(crate) text: &'a str,
    pub(crate) plan: &'a Plan,
    pub(crate) layout: &'a Layout<'a>,
    pub(crate) survey: &'a Survey<'a>,
    pub(crate) filter: &'a PlanFilter,
}

impl Inputs<'_> {
    /// Finds the facts for `conclude`. The scan also takes in the literals that `more` draws from the plan.
    pub(crate) fn with_facts<T>(
        self,
        more: fn(&Plan) -> Vec<String>,
        conclude: impl FnOnce(Facts<'_>) -> T,
    ) -> Result<T, Failure> {
        let Self { project, context, text, filter } = self;
        let tree = project.map(|project| project.tree);
        let root = tree.and_then(|tree| tree.root.to_str());
        let (mut plan, listing) = rayon::join(
            || Plan::read(text, root),
            || tree.map(|tree| tree.list()).unwrap_or_default(),
        );
        for part in tree.iter().flat_map(|tree| tree.other_parts(&listing)) {
            plan.learn_from(Plan::read(&part, root));
        }
        let mut literals = needles::of_claims(&plan);
        literals.extend(more(&plan));
        let (survey, layout) = rayon::join(
            || Survey::take(tree, &listing, context, filter, Vec::from_iter(literals)),
            || Layout::new(tree, &listing),
        );
        let mut survey = survey?;
        survey.parse_for(&plan, &layout);
        Ok(conclude(Facts { project, text, plan: &plan, layout: &layout, survey: &survey, filter }))
    }
}

impl<'a> Facts<'a> {
    /// The files that the plan's paths lead to, less any path that could mean several.
    pub(crate) fn named_files(self) -> BTreeSet<&'a str> {
        self.plan.paths().filter_map(|(_, path)| self.layout.only_file(path)).collect()
    }
}
