//! Plans as planning tools write them.

use super::{check, expect, expect_nothing_missing};
use crate::project::Project;

fn shop() -> Project {
    Project::with(&[
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
        ("src/cart.js", "export function cartTotal() {}\n"),
        ("src/views/OrderRowView.swift", "struct OrderRowView {}\nstruct MenuView {}\n"),
        ("src/app/[id]/page.tsx", ""),
        ("specs/001-cart/plan.md", "# An earlier plan\n"),
    ])
}

#[test]
fn xml_tasks_say_what_is_read_touched_and_run() {
    let plan = "<task type=\"auto\">\n  <name>Round it</name>\n  <files>src/round.js</files>\n  \
        <read_first>\n    src/tax.js\n    - src/cart.js (the total)\n  </read_first>\n  \
        <action>\n    Modify `cartTotal`.\n  </action>\n  \
        <verify><automated>cd . &amp;&amp; npm run types</automated></verify>\n</task>\n";
    let project = shop();
    expect(
        &project,
        &[(
            plan,
            "planned src/round.js, missing src/tax.js, found src/cart.js, found cartTotal, missing types",
        )],
    );
    assert_eq!(
        Vec::from_iter(check(&project.sources, plan).iter().map(|it| it.line)),
        [3, 5, 6, 9, 11]
    );
}

#[test]
fn a_tilde_in_backticks_opens_no_fence() {
    let plan = "`~` is the home folder.\n\n<task>\n<read_first>src/tax.js</read_first>\n</task>\n";
    expect(&shop(), &[(plan, "missing src/tax.js")]);
}

#[test]
fn a_box_is_ticked_in_either_case() {
    for tick in ["x", "X"] {
        let plan = format!("Files to create:\n\n- [{tick}] `src/tax.js`\n");
        expect(&shop(), &[(&plan, "planned src/tax.js")]);
    }
}

#[test]
fn a_fence_is_code_however_far_a_tag_indents_it() {
    let rows = "        Text(\"row\")\n".repeat(60);
    let plan = format!(
        "<action>\n    Change it.\n\n    ```kotlin\n    Row(\n\n        rowSpacing = 4\n{rows}    )\n    ```\n</action>\n"
    );
    expect(&shop(), &[(&plan, "")]);
}

#[test]
fn front_matter_gives_files_and_steps() {
    expect(
        &shop(),
        &[
            (
                "---\nphase: 01\nfiles_modified:\n  - src/carts.js\n  - src/round.js\nwave: 1\n---\nUse `src/round.js`.",
                "unsure src/carts.js, planned src/round.js",
            ),
            (
                "---\nname: x\ntodos:\n  - id: a\n    content: \"Modify src/tax.js\"\n    status: pending\n---\n",
                "missing src/tax.js",
            ),
        ],
    );
}

#[test]
fn a_tree_marks_files_as_changed_or_new() {
    let tree = "```\nsrc/\n├── api/\n│   └── users.js (UPDATE: add a name)\n├── tax.js   # modify\n\
        ├── cart.js  (MODIFIED)\n├── sync.js  # Update handler\n└── round.js (NEW)\n```\nEdit `src/round.js`.";
    expect(
        &shop(),
        &[(
            tree,
            "missing src/api/users.js, missing src/tax.js, found src/cart.js, planned src/round.js",
        )],
    );
}

#[test]
fn names_need_no_backticks_but_products_are_no_names() {
    expect(
        &shop(),
        &[
            (
                "- Update the existing OrderItemView to show a badge",
                "missing OrderItemView -> OrderRowView",
            ),
            ("- Modify MenuPanelView to pass the count", "missing MenuPanelView -> MenuView"),
            ("- Modify OrderRowView", "found OrderRowView"),
            ("Update the existing GitHub workflow, and modify PostgreSQL's limits.", ""),
            (
                "Edit src/app/[id]/page.tsx and src/app/(shop)/[slug].tsx.",
                "found src/app/[id]/page.tsx, missing src/app/(shop)/[slug].tsx",
            ),
        ],
    );
}

#[test]
fn a_new_file_brings_its_name() {
    expect(
        &shop(),
        &[
            (
                "Create `com.acme.DateUtils.java`.\n\nCall `DateUtils`.",
                "planned com.acme.DateUtils.java, planned DateUtils",
            ),
            (
                "Create `web/useBasket.ts`.\n\nCall `useBasket()`.",
                "planned web/useBasket.ts, planned useBasket()",
            ),
            (
                "- Create a provider in src/state/Locale.tsx\n- Add comments on it in Locale.tsx",
                "planned src/state/Locale.tsx",
            ),
        ],
    );
}

#[test]
fn a_fence_declares_fields_and_an_adjective_keeps_to_its_noun() {
    let plan =
        "```python\nrefund_state: str = column()\n```\n- Old orders get `refund_state=NULL`.";
    expect(&shop(), &[(plan, "planned refund_state")]);
}

#[test]
fn a_page_that_a_template_points_to_does_not_block() {
    expect_nothing_missing(
        &shop().sources,
        &["See `.specify/templates/commands/plan.md` for the steps."],
    );
}

#[test]
fn adding_in_chinese_does_not_cover_what_is_called_the_former() {
    let plan = "在 `src/cart.js` 中增加方法 `findAll()`，并将原来 `searchInvoices()` 的逻辑迁入。";
    expect(&shop(), &[(plan, "found src/cart.js, planned findAll(), missing searchInvoices()")]);
}

#[test]
fn what_another_part_of_the_plan_creates_is_planned() {
    let (project, second) =
        (shop(), "Modify `src/round.js`. Call `roundDown()`. Modify `src/tax.js`.");
    project.write(
        "openspec/changes/round/design.md",
        "Create `src/round.js` with a new `roundDown()`.",
    );
    project.write("openspec/changes/tax/design.md", "Create `src/tax.js`.");
    project.write("openspec/changes/round/tasks.md", second);
    let sources =
        project.sources.clone().without_file(&project.path("openspec/changes/round/tasks.md"));
    assert_eq!(
        super::summary(&sources, second),
        "planned src/round.js, planned roundDown(), missing src/tax.js"
    );
}

#[test]
fn a_fence_left_open_ends_with_its_file() {
    let plan = "<!-- descartes:file a.md -->\n```rust\nfn a() {\n<!-- descartes:file b.md -->\nModify `src/tax.js`.\n";
    let findings = check(&shop().sources, plan);
    assert_eq!((&*findings[0].reference, findings[0].line), ("src/tax.js", 5));
}
