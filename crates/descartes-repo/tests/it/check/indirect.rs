//! Names that a plan makes, or the code holds, under another spelling or out of sight.

use super::{check, expect, shop};
use crate::project::Project;

fn app() -> Project {
    Project::with(&[
        ("package.json", r#"{"scripts": {"start": "node ."}}"#),
        (".env", "STRIPE_SECRET=1\n"),
        ("src/api/client.ts", "export function createLimiter() {}\n"),
        ("crates/core/src/lib.rs", "\n"),
        ("config.py", "class Settings(Base):\n    database_url: str\n    def load_file(self):\n"),
    ])
}

#[test]
fn a_snippet_or_bare_words_add_a_script_or_a_field() {
    expect(
        &app(),
        &[
            (
                "Add `\"typecheck\": \"tsc\"` to the scripts. Run `npm run typecheck`.",
                "planned typecheck",
            ),
            (
                "Add to the scripts: `\"test:e2e\":\"x\"`. Run `npm run test:e2e`.",
                "planned test:e2e",
            ),
            (
                "Add a lint script to package.json. Run `npm run lint`.",
                "found package.json, planned lint",
            ),
            ("Add build and test scripts. Run `npm run build`.", "planned build"),
            ("Add a script called lint. Run `npm run lint`.", "planned lint"),
            ("Add a step to the lint script. Run `npm run lint`.", "missing lint"),
            ("Add a lint script. Run `npm run deploy`.", "missing deploy"),
            (
                "Add `maxRetryDelay?: number` to it. Update `maxRetryDelay`.",
                "planned maxRetryDelay",
            ),
            ("Add `long maxRetryDelay` to it. Update `maxRetryDelay`.", "planned maxRetryDelay"),
            (
                "Add `{ delay: maxRetryDelay }` to it. Update `maxRetryDelay`.",
                "missing maxRetryDelay",
            ),
        ],
    );
}

#[test]
fn a_member_may_be_inherited_unless_it_is_a_near_miss() {
    expect(
        &app(),
        &[
            ("Use `Settings.model_dump()`.", "unsure Settings.model_dump()"),
            ("Call `self.model_dump()`.", "unsure self.model_dump()"),
            ("Use `Settings.load_files()`.", "missing Settings.load_files() -> load_file"),
        ],
    );
}

#[test]
fn a_variable_may_be_in_an_unsearched_file_or_fill_a_field() {
    expect(
        &app(),
        &[
            ("Change `STRIPE_SECRET` in `.env`.", "unsure STRIPE_SECRET, found .env"),
            ("In `.env`, change `STRIPE_SECRET`.", "found .env, unsure STRIPE_SECRET"),
            ("Change `STRIPE_SECRET` in `~/shop/keys.toml`.", "unsure STRIPE_SECRET"),
            ("Change `STRIPE_SECRET` in `config.py`.", "missing STRIPE_SECRET, found config.py"),
            ("Change `DATABASE_URL`.", "unsure DATABASE_URL"),
            ("Change `APP_DATABASE_URL`.", "unsure APP_DATABASE_URL"),
        ],
    );
}

#[test]
fn only_an_import_names_typescript_by_its_compiled_name() {
    expect(
        &app(),
        &[
            ("Import it from `./api/client.js`.", "found ./api/client.js"),
            ("Import from `src/api/client.js`.", "found src/api/client.js"),
            ("Edit `src/api/client.js`.", "missing src/api/client.js -> src/api/client.ts"),
        ],
    );
}

#[test]
fn patterns_trees_and_generators_create_files() {
    let tree = "```\nsrc/\n├── api/\n│   ├── users.ts  # new\n│   └── orders.ts\n└── tax.ts\n```\n";
    let (edit, planned) = ("Edit `src/api/orders.ts`.", "planned src/api/orders.ts");
    expect(
        &app(),
        &[
            (&format!("Create `src/api/{{users,orders}}.ts`. {edit}"), planned),
            (&format!("Run `touch src/{{api,db}}/{{users,orders}}.ts`. {edit}"), planned),
            (&format!("Create `src/api/{{users,carts}}.ts`. {edit}"), "missing src/api/orders.ts"),
            (&format!("New files:\n{tree}{edit}"), planned),
            (&format!("## New files\n{tree}Edit `src/tax.ts`."), "planned src/tax.ts"),
            (&format!("The layout:\n{tree}Edit `src/api/users.ts`."), "planned src/api/users.ts"),
            (&format!("The layout:\n{tree}{edit}"), "missing src/api/orders.ts"),
            (
                "Run `cargo new crates/foo`. Edit `crates/foo/src/main.rs`.",
                "planned crates/foo, planned crates/foo/src/main.rs",
            ),
        ],
    );
}

#[cfg(unix)]
#[test]
fn an_absolute_path_inside_the_root_is_checked() {
    let project = shop();
    let root = std::fs::canonicalize(project.path("")).unwrap();
    let root = root.display();
    expect(
        &project,
        &[
            (&format!("Edit `{root}/src/tax.rs`."), "missing src/tax.rs"),
            (&format!("Edit {root}/Cargo.toml."), "found Cargo.toml"),
            (&format!("Edit `{root}-old/src/tax.rs` and `/mnt{root}/src/tax.rs`."), ""),
        ],
    );
}

#[test]
fn the_place_of_an_addition_is_relied_on_in_any_word_order() {
    let missing = "missing src/api/clients.ts -> src/api/client.ts";
    expect(
        &app(),
        &[
            ("`src/api/clients.ts` にリトライを追加する", missing),
            ("`src/api/clients.ts`에 재시도를 추가한다", missing),
            ("给 `src/api/clients.ts` 添加重试", missing),
            ("`src/api/clients.ts` を追加する", "planned src/api/clients.ts"),
            ("`src/api/clients.ts`를 추가한다", "planned src/api/clients.ts"),
            ("给 `config.py` 添加 `retry_call`", "found config.py, planned retry_call"),
        ],
    );
}

#[test]
fn a_file_that_something_is_taken_from_is_relied_on() {
    let taking = "Make a limiter with `createLimiter(5)` from";
    expect(
        &app(),
        &[
            (&format!("{taking} `src/rate.js`."), "found createLimiter, missing src/rate.js"),
            (&format!("{taking} `lib/rate.js`."), "found createLimiter, unsure lib/rate.js"),
            (
                "Export `createLimiter` from `src/rate.js`.",
                "found createLimiter, unsure src/rate.js",
            ),
        ],
    );
}

#[test]
fn a_nested_repository_is_given_as_the_reason_for_doubt() {
    let project = shop();
    project.write("tax/.git/HEAD", "ref: refs/heads/main\n");
    let findings = check(&project.sources, "Call the existing `vat_rate()`.");
    assert!(findings[0].why.contains("nested repository"), "{findings:?}");
}
