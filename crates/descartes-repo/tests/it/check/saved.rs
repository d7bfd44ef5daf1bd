//! Plans as people save them.

use descartes_core::evidence::{Evidence, PlanFilter, Presence};

use super::{check, expect, shop};

#[test]
fn the_same_plan_gives_the_same_findings_and_lines() {
    let clean =
        "# Plan\n\n\n1. Modify `src/tax.rs`.\n2. Create `src/vat.rs`.\n3. Reuse `read_config()`.\n";
    let plans = [
        clean.to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('/', "\\"),
        clean.replace("# Plan\n\n\n", "---\ntitle: Edit src/old.rs\n---\n"),
        format!("{clean}<!-- descartes:begin -->\n- [OPEN: Edit `src/old.rs`]\n<!-- descartes:end -->\n"),
        "PLAN\n\n\n    Modify src/tax.rs\n    Create src\\vat.rs\n    Reuse read_config()\n".to_owned(),
        "# Plan\n\n\n1. Modificar `src/tax.rs`.\n2. Crear `src/vat.rs`.\n3. Reutilizar `read_config()`.".to_owned(),
        "# Plan\n\n\n1. `src/tax.rs` ändern.\n2. `src/vat.rs` anlegen.\n3. Nutze `read_config()`.".to_owned(),
        "# План\n\n\n1. Изменить `src/tax.rs`.\n2. Создать `src/vat.rs`.\n3. Вызвать `read_config()`.".to_owned(),
        "# 计划\n\n\n1. 修改src/tax.rs。\n2. 创建`src/vat.rs`。\n3. 复用`read_config()`。".to_owned(),
        "# 計画\n\n\n1. `src/tax.rs`を変更する。\n2. `src/vat.rs`を作成する。\n3. `read_config()`を使う。".to_owned(),
    ];
    let project = shop();
    for plan in plans {
        let findings = check(&project.sources, &plan);
        let outcome: Vec<_> =
            findings.iter().map(|finding| (finding.line, finding.status)).collect();
        assert_eq!(
            outcome,
            [(4, Presence::Missing), (5, Presence::Planned), (6, Presence::Found)],
            "{plan}"
        );
    }
}

#[test]
fn names_may_hold_spaces_accents_and_brackets() {
    let project = shop();
    for path in ["docs/Mon résumé.md", "app/(shop)/[id]/page.tsx", "pkg/__init__.py"] {
        project.write(path, "");
    }
    expect(
        &project,
        &[
            ("Edit `docs/Mon résumé.md`.", "found docs/Mon résumé.md"),
            (
                "Edit \"docs/Mon re\u{301}sume\u{301}.md\".",
                "found docs/Mon re\u{301}sume\u{301}.md",
            ),
            ("Edit `docs/Año nuevo.md`.", "missing docs/Año nuevo.md"),
            (
                "Edit `app/(shop)/[id]/page.tsx` and pkg/__init__.py.",
                "found app/(shop)/[id]/page.tsx, found pkg/__init__.py",
            ),
        ],
    );
}

#[test]
fn any_text_gives_findings_on_its_own_lines() {
    let pieces = [
        "`",
        "```",
        "\n",
        "\n\n",
        " ",
        "- ",
        "# ",
        "|",
        "|-|\n",
        "(",
        ")",
        "é",
        "\u{301}",
        "修改",
        "を",
        "src/",
        "a.rs",
        ":",
        "::",
        "9",
        "--",
        "\\",
        "\"",
        "Edit ",
        "to ",
        "not ",
        "existing ",
        "read_config",
        "make ",
        "@",
        "=",
        ".",
        "→",
        "<<",
        "> ",
        " crate",
        "fn ",
        "\r",
        "\t",
        "İ",
        "$",
        "<",
        "*",
        "from ",
        " import ",
    ];
    let (project, mut rng) = (shop(), fastrand::Rng::with_seed(7));
    for _ in 0..60 {
        let plan: String = (0..1500).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let lines = 1..=plan.matches(['\n', '\r']).count() + 1;
        assert!(check(&project.sources, &plan).iter().all(|finding| lines.contains(&finding.line)));
    }
}

#[test]
fn a_plan_with_thousands_of_names_loses_none() {
    let plan: String = (0..5000).map(|n| format!("Call `absent_name_{n}()`, ")).collect();
    let findings = shop().sources.check(&plan, &PlanFilter::default()).unwrap();
    assert_eq!(findings.iter().filter(|finding| finding.status == Presence::Missing).count(), 5000);
}
