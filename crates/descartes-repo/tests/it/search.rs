//! Ranked search over the repository and the context.

use descartes_core::evidence::{Evidence, PlanFilter, Realm, Topic};
use descartes_repo::Sources;

use crate::project::{PLAN, Project, gather};

#[test]
fn a_definition_ranks_above_200_mentions() {
    let definitions = [
        ("z.rs", "pub(crate) async fn load_quota(id: u32) {"),
        ("z.py", "    def load_quota(self):"),
        ("z.go", "func (s *Store) LoadQuota(id int) error {"),
        ("z.ts", "export const loadQuota = async (id) => {"),
        ("z.js", "  loadQuota(id) {"),
        ("Z.java", "  public static List<Quota> loadQuota(int id) {"),
        ("z.c", "struct quota *load_quota(int id)"),
        ("z.ini", "LOAD_QUOTA = 3"),
    ];
    let project = Project::with(&[]);
    for n in 0..200 {
        project
            .write(&format!("use{n}.rs"), "    let quota = load_quota(1);\n    load_quota(2);\n");
    }
    for (path, line) in definitions {
        project.write(path, format!("{}{line}\n", "    other(load_quota);\n".repeat(200)));
        let best = project.gather("What does load_quota return?").passages.remove(0);
        assert_eq!((&*best.source, best.end_line), (path, 201));
        assert_eq!(project.count("load_quota(2)", None).count, 200);
        std::fs::remove_file(project.path(path)).unwrap();
    }
}

#[test]
fn a_line_deep_in_the_context_is_found_however_it_is_wrapped() {
    let deciding = "The webhook timeout is 45 seconds.";
    for filler in ["the webhook was sent\n", "the webhook was sent ", "{\"é\":1},", "数据"] {
        // The offsets put the line on each side of a section's edge, and across it.
        for offset in [100_000, 14_300, 14_320, 16_340, 16_367, 16_390] {
            let before = filler.repeat(offset / filler.len());
            let context = format!("{before}{deciding}{}", filler.repeat(500));
            let sources = Sources::new(None).with_context(context);
            let passages = gather(&sources, "How long is the webhook timeout?").passages;
            let best = &passages[0];
            let at =
                best.text.find(deciding).unwrap_or_else(|| panic!("{filler} {offset} {best:?}"));
            let line = best.start_line + best.text[..at].matches('\n').count();
            assert_eq!(line, 1 + before.matches('\n').count());
            assert!(passages.iter().all(|passage| passage.text.len() <= 1600));
        }
    }
}

#[test]
fn a_crowded_tree_gives_few_passages_and_counts_what_it_left_out() {
    let project = Project::with(&[("inner/.git", "gitdir: elsewhere"), ("inner/a.rs", "cache")]);
    project.write("cache.bin", [0, 1, 2, 3]);
    for n in 0..300 {
        project.write(&format!("new/{n}.js"), "cache.get(name);".repeat(120));
    }
    let gathered = project.gather("cache");
    assert_eq!(gathered.passages.len(), 6);
    assert!(gathered.passages.iter().all(|passage| passage.text.len() <= 1600));
    let summary = "the repository (300 files; left out: binary 1, nested repository 1)";
    assert_eq!(gathered.searched, [summary]);
}

#[test]
fn source_ranks_first_unless_the_query_asks_otherwise() {
    let others = ["CHANGELOG.md", "docs/a.md", "tests/a.py", "vendor/a.py"];
    let project = Project::with(&others.map(|path| (path, "session expiry")));
    project.write("web/a.py", "session expiry");
    assert_eq!(project.ranking("session expiry")[0], "web/a.py");
    assert_eq!(project.ranking("Do tests cover session expiry?")[0], "tests/a.py");
    assert_eq!(project.ranking(r#"File "C:\app\vendor\a.py", line 1: session"#)[0], "vendor/a.py");
}

#[test]
fn finds_chinese_text() {
    let project = Project::with(&[("a.py", "# 请求失败后重试三次"), ("b.py", "# 保存用户设置")]);
    assert_eq!(project.ranking("会重试几次？"), ["a.py"]);
}

#[test]
fn sees_edits_between_calls() {
    let project = Project::with(&[("a.rs", "apple"), ("b.rs", "mango")]);
    // Only files that have been at rest are kept in the index.
    std::thread::sleep(std::time::Duration::from_millis(80));
    assert_eq!(project.ranking("apple"), ["a.rs"]);
    for fruit in ["lemon", "melon", "peach"] {
        project.write("a.rs", fruit);
        assert_eq!(project.ranking(fruit), ["a.rs"]);
    }
    std::fs::rename(project.path("b.rs"), project.path("c.rs")).unwrap();
    assert_eq!(project.ranking("apple mango"), ["c.rs"]);
    project.write(".gitignore", "c.rs");
    assert!(project.ranking("mango").is_empty());
}

#[test]
fn copies_of_the_plan_neither_show_nor_crowd_out_code() {
    let project = Project::with(&[("bill.rs", "    pay(invoice);")]);
    for n in 0..40 {
        project.write(&format!("notes/{n}.md"), PLAN);
    }
    let sources = project.sources.clone().with_context(PLAN);
    let topic = Topic::new(Realm::Code, "Is there a settle_invoice helper on payment?", 3);
    let found = |filter| sources.gather(&topic, &filter).unwrap().passages;
    assert_eq!(found(PlanFilter::default())[0].source, "context");
    let passages = found(PlanFilter::new(PLAN));
    assert_eq!(Vec::from_iter(passages.iter().map(|passage| &passage.source)), ["bill.rs"]);
}

#[test]
fn the_context_is_shown_for_the_world_but_is_no_place_to_look() {
    let project = Project::with(&[("a.rs", "quota")]);
    let topic = Topic::new(Realm::World, "quota", 3);
    let world = |sources: &Sources| sources.gather(&topic, &PlanFilter::default()).unwrap();
    assert!(world(&project.sources).searched.is_empty());
    let gathered = world(&project.sources.clone().with_context("The quota is 5."));
    assert_eq!((gathered.searched, gathered.passages.len()), (vec![], 1));
    assert!(gather(&Sources::new(None).with_context(" \n"), "quota").searched.is_empty());
    assert!(Project::with(&[]).gather("quota").searched.is_empty());
}

#[test]
fn a_file_gives_the_same_passage_however_it_was_saved() {
    let clean = "# Réglages du café, déjà vérifiés\nimport os\n\ndef load_quota():\n    return 42";
    let utf16 = clean.encode_utf16().flat_map(u16::to_le_bytes);
    let saved = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{clean}").into_bytes(),
        [0xFF, 0xFE].into_iter().chain(utf16).collect(),
        clean.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    ];
    let project = Project::with(&[]);
    for bytes in saved {
        project.write("mes réglages.py", bytes);
        let best = project.gather("load_quota").passages.remove(0);
        assert_eq!((&*best.source, best.end_line, &*best.text), ("mes réglages.py", 5, clean));
        assert_eq!(project.count("return 42", None).hits[0].line, 5);
    }
    project.write("mes réglages.py", format!("{clean}\0"));
    assert_eq!(project.count("return 42", None).count, 1);
}

#[test]
fn the_first_passages_come_from_different_files() {
    let rich = format!("fn evict_stale() {{ cache }}\n{}", "//\n".repeat(30)).repeat(8);
    let project = Project::with(&[("a.rs", &rich), ("b.rs", "stale"), ("c.rs", "cache")]);
    assert_eq!(
        project.ranking("evict_stale cache"),
        ["a.rs", "b.rs", "c.rs", "a.rs", "a.rs", "a.rs"]
    );
}

#[test]
fn a_quoted_message_finds_its_source() {
    let project = Project::with(&[
        ("a.go", "// range: the invoice total is negative"),
        ("b.go", "panic(\"negative invoice total: range\")"),
    ]);
    assert_eq!(project.ranking("Who says negative invoice total?")[0], "b.go");
}

#[test]
fn the_title_of_a_report_outweighs_what_is_pasted_below() {
    let versions = "python: 3.9\nlibc: 2.3\nbyteorder: little\nmachine: x86";
    let project = Project::with(&[
        ("a.py", versions),
        ("b.py", "rolling = 1"),
        ("tests/c.py", "rolling = 1"),
    ]);
    let report = format!("Rolling fails in my tests\n\n{versions}");
    assert_eq!(project.ranking(&report)[0], "b.py");
}

#[test]
fn a_long_paste_counts_for_no_more_than_a_short_one() {
    let project = Project::with(&[("a.py", "def expire(session):")]);
    for lines in [100, 3000] {
        let dump: String = (10..10 + lines).map(|n| format!("    {n},\n")).collect();
        project.write("b.py", &dump);
        assert_eq!(
            project.ranking(&format!("Sessions never expire\n{dump}"))[..2],
            ["a.py", "b.py"]
        );
    }
}
