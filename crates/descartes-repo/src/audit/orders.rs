//! One order for each thing that a plan creates, changes or deletes.

use std::collections::BTreeMap;

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::{Deed, Name, Named, Order, Plan, Step};
use rustc_hash::FxHashSet;

use crate::spelling::is_source;

/// Something that the build should have seen to.
pub(super) struct Due<'a> {
    pub(super) name: Name,
    pub(super) kind: Kind,
    pub(super) written: &'a str,
    pub(super) line: Option<usize>,
    pub(super) order: Order,
    /// The one source file that its step changes.
    pub(super) home: Option<&'a str>,
}

/// In the plan's order, and then what only its code, its patterns and its drawn trees have.
pub(super) fn of<'a>(plan: &'a Plan, text: &str) -> Vec<Due<'a>> {
    // Where a plan has tasks, its other sections mostly explain them.
    let with_tasks: FxHashSet<_> =
        plan.steps.iter().filter(|it| it.task.is_some()).map(|it| it.section).collect();
    let is_aside = |step: &Step| with_tasks.len() > 1 && !with_tasks.contains(&step.section);
    let mut strongest = BTreeMap::<usize, (Order, Named, &Step)>::new();
    for (named, step) in
        plan.steps.iter().flat_map(|step| step.names.iter().map(move |it| (*it, step)))
    {
        let Some(mut order) = named.order else { continue };
        let is_path = plan.claims[named.claim].kind == Kind::Path;
        order.is_firm &= !is_aside(step) || (order.is_upfront && (is_path || step.orders_change));
        order.is_firm &= !step.task.as_ref().is_some_and(|task| task.is_traceless);
        let known = strongest.entry(named.claim).or_insert((order, named, step));
        // What is removed and then made again is there in the end.
        let remakes = order.is_firm && (known.0.deed, order.deed) == (Deed::Delete, Deed::Create);
        if remakes || (order.is_firm, order.deed) > (known.0.is_firm, known.0.deed) {
            *known = (order, named, step);
        }
    }
    let ordered = strongest.into_values().map(|(order, named, step)| {
        let claim = &plan.claims[named.claim];
        // A bare word may be no name at all, such as "GitHub".
        let is_name = claim.is_quoted || matches!(claim.kind, Kind::Path | Kind::Function);
        Due {
            name: claim.name.clone(),
            kind: claim.kind,
            written: &claim.mention.written,
            line: Some(named.line),
            order: Order { is_firm: order.is_firm && is_name, ..order },
            home: home(plan, step),
        }
    });
    let mut dues: Vec<_> = ordered.collect();

    let mut known: FxHashSet<_> = dues.iter().map(|due| due.name.clone()).collect();
    let made = plan.made.iter().map(|path| {
        let line = text.lines().position(|line| line.contains(crate::spelling::file_name(path)));
        (Name::Path(path.clone()), Kind::Path, path, line.map(|index| index + 1))
    });
    let mut declared =
        Vec::from_iter(plan.declared.iter().filter(|(word, _)| !plan.assumed.contains(*word)));
    declared.sort_by_key(|&(word, line)| (line, word));
    let declared = declared.into_iter().map(|(word, &line)| {
        (Name::Symbol { owners: Vec::new(), word: word.clone() }, Kind::Symbol, word, Some(line))
    });
    for (name, kind, written, line) in made.chain(declared) {
        if known.insert(name.clone()) {
            // Code in a plan is often only a sketch.
            let order = Order::of(Deed::Create, kind == Kind::Path);
            dues.push(Due { name, kind, written, line, order, home: None });
        }
    }
    dues
}

fn home<'a>(plan: &'a Plan, step: &Step) -> Option<&'a str> {
    let mut files = step.names.iter().filter_map(|named| match &plan.claims[named.claim].name {
        Name::Path(path) if named.order.is_some() && is_source(path) => Some(path.as_str()),
        _ => None,
    });
    files.next().filter(|first| files.all(|other| other == *first))
}
