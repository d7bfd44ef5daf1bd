//! One order for each thing that a plan creates, changes or deletes.

use std::collections::BTreeMap;

use descartes_core::evidence::ReferenceKind as Kind;
use descartes_plan::references::{Deed, Name, Named, Order, Plan, Step, StepForm, Work};
use descartes_syntax::guess;
use rustc_hash::FxHashSet;

use crate::spelling::{file_name, is_source, is_test};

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

/// In the plan's order, and then what only its drawn trees, its patterns and its code have.
pub(super) fn of<'a>(plan: &'a Plan, text: &str) -> Vec<Due<'a>> {
    let mut dues = in_steps(plan);
    let mut known: FxHashSet<_> = dues.iter().map(|due| due.name.clone()).collect();
    let lines = Vec::from_iter(text.lines());
    let made = plan.made.iter().map(|path| Due {
        name: Name::Path(path.clone()),
        kind: Kind::Path,
        written: path,
        line: lines.iter().position(|line| line.contains(file_name(path))).map(|index| index + 1),
        order: Order::of(Deed::Create, true),
        home: None,
    });
    dues.extend(made.chain(in_code(plan, &lines)).filter(|due| known.insert(due.name.clone())));
    dues
}

fn in_steps(plan: &Plan) -> Vec<Due<'_>> {
    // Where a plan has tasks, its other sections mostly explain them.
    let with_tasks: FxHashSet<_> =
        plan.steps.iter().filter(|it| it.task.is_some()).map(|it| it.section).collect();
    let explains = |step: &Step| with_tasks.len() > 1 && !with_tasks.contains(&step.section);

    let mut dues = BTreeMap::<_, Due<'_>>::new();
    for step in plan.steps.iter().filter(|step| !step.is_aside()) {
        let step_home = home(plan, std::slice::from_ref(step));
        for &Named { claim: place, line, order } in &step.names {
            let (Some(mut order), claim) = (order, &plan.claims[place]) else { continue };
            // `func(string) bool` names nothing, and the search for it would parse every changed file.
            if matches!(
                claim.mention.written.as_str(),
                "class" | "def" | "fn" | "func" | "function"
            ) {
                continue;
            }
            let is_path = claim.kind == Kind::Path;
            // A bare word may be no name at all, such as "GitHub".
            order.is_firm &=
                claim.is_quoted || is_path || claim.kind == Kind::Function || step_home.is_some();
            order.is_firm &=
                !explains(step) || (order.is_upfront && (is_path || step.work == Work::Change));
            let home = step_home.filter(|_| !is_path);
            let due = || Due {
                name: claim.name.clone(),
                kind: claim.kind,
                written: &claim.mention.written,
                line: Some(line),
                order,
                home,
            };
            // One name may be created in two files, and a later step may go on to use it.
            let is_second = order.deed == Deed::Create
                && dues
                    .get(&(place, None))
                    .is_some_and(|first| first.home.is_some() && first.home != home);
            let known = dues.entry((place, home.filter(|_| is_second))).or_insert_with(due);
            match (known.order.deed, order.deed) {
                (Deed::Delete, Deed::Create) if order.is_firm => *known = due(),
                // What is made only to be removed again leaves no trace.
                (Deed::Create, Deed::Delete) if known.order.is_firm => {
                    known.order.is_firm = !order.is_firm
                }
                _ if (order.is_firm, order.deed) > (known.order.is_firm, known.order.deed) => {
                    *known = due()
                }
                _ => {}
            }
        }
    }
    dues.into_values().collect()
}

/// What the plan's fences declare. Most code in a plan is a sketch, unless it is given as a file's.
fn in_code<'a>(plan: &'a Plan, lines: &[&str]) -> Vec<Due<'a>> {
    let declared = plan.declared.iter().filter(|(word, _)| !plan.assumed.contains(*word));
    let due = |(word, &line): (&'a String, &usize)| {
        let above = &plan.steps[..plan.steps.partition_point(|step| step.line <= line)];
        let section = above.last().map(|fence| fence.section);
        let own = &above[above.partition_point(|step| Some(step.section) < section)..];
        let is_given = own.iter().rev().nth(1).is_some_and(|lead| {
            lead.form == StepForm::Prose && lead.work == Work::Change && !lead.is_aside()
        });
        let is_function = lines.get(line - 1).is_some_and(|text| {
            guess::is_function(text, word) && !text.starts_with([' ', '\t', '-'])
        });
        let home = home(plan, own).filter(|file| !is_test(file));
        Due {
            name: Name::Symbol { owners: Vec::new(), word: word.clone() },
            kind: if is_function { Kind::Function } else { Kind::Symbol },
            written: word,
            line: Some(line),
            order: Order::of(
                Deed::Create,
                is_given && is_function && home.is_some() && !is_test(word),
            ),
            home: None,
        }
    };
    let mut dues = Vec::from_iter(declared.map(due));
    dues.sort_by_key(|due| (due.line, due.written));
    dues
}

/// The one source file that these steps change.
fn home<'a>(plan: &'a Plan, steps: &[Step]) -> Option<&'a str> {
    let is_firm = |named: &&Named| named.order.is_some_and(|order| order.is_firm);
    let ordered = steps.iter().flat_map(|step| &step.names).filter(is_firm);
    let mut files = ordered.filter_map(|named| match &plan.claims[named.claim].name {
        Name::Path(path) if is_source(path) => Some(path.as_str()),
        _ => None,
    });
    files.next().filter(|first| files.all(|other| other == *first))
}
