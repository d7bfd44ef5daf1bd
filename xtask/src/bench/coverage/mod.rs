//! What each way of reviewing finds in labelled plans.

mod case;
mod methods;
mod score;

use anyhow::{Context, Result};

use self::case::Case;
use self::methods::Method;
use self::score::Score;
use super::table::{Figure, Table};
use crate::cargo::{self, Profile};

#[derive(Default, clap::Args)]
pub(super) struct Args {
    /// Also run the loop live with this engine, whose key is taken from the environment
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Say which points were matched to each assumption
    #[arg(long)]
    explain: bool,
}

pub(super) fn run(args: Args) -> Result<Vec<Table>> {
    let descartes = cargo::build_descartes(Profile::Test)?;
    let cases = Case::load_all(&cargo::root().join("fixtures/coverage"))?;
    let mut methods =
        vec![Method::Nothing, Method::Check, Method::Template, Method::SinglePass, Method::Loop];
    methods.extend(args.engine.map(Method::Live));
    let mut tables = Vec::new();
    for method in methods {
        let mut score = Score::default();
        for case in &cases {
            let points = method
                .review(case, &descartes)
                .with_context(|| format!("{method}, on {}", case.name))?;
            if args.explain {
                eprintln!("{method}, on {}\n{}", case.name, score::explain(case, &points));
            }
            score.add(case, &points);
        }
        tables.push(table(&method, &score, &cases));
    }
    Ok(tables)
}

fn table(method: &Method, score: &Score, cases: &[Case]) -> Table {
    let labels = || cases.iter().flat_map(|case| &case.assumptions);
    let with_truth = |truth| labels().filter(|label| label.truth == truth).count();
    // Each target is the figure that the recordings give, so that any step back fails.
    let floor = method.floor();
    let at_least = |name: &str, of: fn(&Score) -> u32| {
        let figure = Figure::counted(name, of(score).into(), "");
        floor.iter().fold(figure, |figure, floor| figure.target(f64::from(of(floor))..))
    };
    let at_most = |name: &str, of: fn(&Score) -> u32| {
        let figure = Figure::counted(name, of(score).into(), "");
        floor.iter().fold(figure, |figure, floor| figure.target(..=f64::from(of(floor))))
    };
    let figures = vec![
        at_least("examined", |it| it.examined),
        at_least("grounded", |it| it.grounded),
        at_least("false ones caught", |it| it.caught),
        at_most("wrongly settled", |it| it.wrongly_settled),
        at_least("asked", |it| it.asked),
        at_most("needless questions", |it| it.needless),
        at_most("unexamined", |it| it.unexamined),
        at_most("blockers on sound plans", |it| it.blockers),
    ];
    let method_text = format!(
        "{} plans with {} model-labelled assumptions: {} true, {} false, {} for the user.{}",
        cases.len(),
        labels().count(),
        with_truth(case::Truth::True),
        with_truth(case::Truth::False),
        with_truth(case::Truth::User),
        method.caveat(),
    );
    Table { title: format!("Coverage: {method}"), method: method_text, figures }
}
