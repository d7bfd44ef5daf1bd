//! Ranked search and literal counts in a generated repository.

use std::fs;

use anyhow::{Result, ensure};
use criterion::Criterion;
use descartes_core::evidence::{Evidence, PlanFilter, Realm, Search, Topic};
use descartes_repo::{Repository, Sources};

const FILES: usize = 500;
const FUNCTIONS_PER_FILE: usize = 100;

pub(crate) fn bench(criterion: &mut Criterion) -> Result<()> {
    let root = tempfile::tempdir()?;
    for file in 0..FILES {
        let function = |n| {
            format!(
                "pub fn load_{file}_part_{n}(store: &Store) -> Row {{\n    store.get({n})\n}}\n\n"
            )
        };
        fs::write(
            root.path().join(format!("part_{file}.rs")),
            (0..FUNCTIONS_PER_FILE).map(function).collect::<String>(),
        )?;
    }
    let open = || anyhow::Ok(Sources::new(Some(Repository::open(root.path())?)));
    let (topic, filter) =
        (Topic::new(Realm::Code, "What does load_321_part_7 return?", 5), PlanFilter::default());
    let (sources, search) = (open()?, Search::lines("load_321_part_7(", None));
    ensure!(
        sources.gather(&topic, &filter)?.passages[0].source == "part_321.rs",
        "the definition is not first"
    );

    let mut group = criterion.benchmark_group("search");
    group.sample_size(20);
    group.bench_function("first", |bencher| {
        bencher.iter(|| anyhow::Ok(open()?.gather(&topic, &filter)?))
    });
    group.bench_function("later", |bencher| bencher.iter(|| sources.gather(&topic, &filter)));
    group.bench_function("count", |bencher| bencher.iter(|| sources.count(&search, &filter)));
    group.finish();
    Ok(())
}
