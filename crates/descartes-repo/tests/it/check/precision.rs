//! Sound plans that come close to being blocked, each beside the wrong plan that it resembles.

use super::{expect, expect_nothing_missing, shop, summary};
use crate::project::Project;

#[test]
fn a_method_of_some_value_or_of_a_named_package_may_be_a_librarys() {
    expect(
        &shop(),
        &[
            ("Call `total_seconds()` on the duration.", "unsure total_seconds()"),
            ("Call `skip_field()` from Serde.", "unsure skip_field()"),
            ("Unlike Flask's existing `send_file()`, ours streams.", ""),
            ("Call `read_confg()` on startup.", "missing read_confg() -> read_config"),
            ("Reuse the existing `skip_field()` with Serde.", "missing skip_field()"),
            ("Reuse the module's existing `send_file()`.", "missing send_file()"),
        ],
    );
}

#[test]
fn an_earlier_step_may_create_a_name_in_words_that_are_not_known() {
    let tasks = "<task>\n<files>src/fresh.rs</files>\n</task>\n\
        <task>\n<read_first>src/fresh.rs</read_first>\n</task>";
    let shop = shop();
    expect_nothing_missing(
        &shop.sources,
        &[
            "- [ ] T4 Coupon model in src/coupon.rs\n- [ ] T5 Update src/coupon.rs with limits",
            "Factor the loop out into `retry_call()`.\n\nCall `retry_call()` twice.",
            "Update `src/main.rs`: `test_empty_cart` and `test_full_cart`.",
            "Run `npx shadcn add button`, then modify `src/ui/button.tsx`.",
            "Run `python manage.py makemigrations`, then edit `src/migrations/0002_tax.py`.",
            "Update `src/orders.pb.go`.",
            tasks,
        ],
    );
    let slip = "- Limits in src/setings.rs\n- Update src/setings.rs";
    expect(&shop, &[(slip, "missing src/setings.rs -> src/settings.rs")]);
}

#[test]
fn a_hedge_late_in_a_sentence_covers_all_of_it() {
    let shop = shop();
    expect_nothing_missing(
        &shop.sources,
        &[
            "Update `src/old.rs` (create if missing).",
            "Delete `src/old.rs` if present.",
            "Update `src/old.rs` in the SDK repo.",
            "Update `src/old.rs` in another project.",
            "In the `acme/sdk` repository, update `src/old.rs`.",
        ],
    );
    expect(
        &shop,
        &[
            ("Update `src/old.rs` in this repo.", "missing src/old.rs"),
            ("Update `src/old.rs` to fail if empty.", "missing src/old.rs"),
        ],
    );
}

#[test]
fn a_list_of_mostly_absent_files_is_one_of_new_files() {
    let project = Project::with(&[("site/src/app/page.tsx", ""), ("site/src/lib/api.ts", "")]);
    let list = |routes: &[&str]| -> String {
        routes.iter().map(|route| format!("- File: `src/app/{route}/page.tsx`\n")).collect()
    };
    assert!(summary(&project.sources, &list(&["cart"])).starts_with("missing "));
    expect_nothing_missing(&project.sources, &[&list(&["cart", "tax", "fees", "users"])]);
}

#[test]
fn what_a_schema_or_a_macro_generates_is_not_missing() {
    let project = Project::with(&[
        ("api.proto", "service Orders {}\nmessage Order { int32 user_id = 1; }\n"),
        ("src/lib.rs", "#[derive(Builder)]\nstruct Config {}\nstruct Plain {}\n"),
        ("web/api.ts", "export const api = createApi({ endpoints: (b) => ({ getOrders: b }) });\n"),
    ]);
    let reuse = |name| format!("Reuse the existing `{name}`.");
    let generated = ["GetUserId()", "NewOrdersClient()", "ConfigBuilder", "useGetOrdersQuery()"];
    for name in generated {
        assert_eq!(summary(&project.sources, &reuse(name)), format!("unsure {name}"));
    }
    for name in ["GetTaxRate()", "NewCartsClient()", "PlainBuilder", "useGetCartsQuery()"] {
        assert!(summary(&project.sources, &reuse(name)).starts_with("missing "), "{name}");
    }
}

#[test]
fn a_path_is_read_whole_with_its_spaces_brackets_and_member() {
    let project = Project::with(&[
        ("src/My Docs/read me.ts", ""),
        ("src/app/[...slug]/page.tsx", ""),
        ("src/app/[id]/route.ts", ""),
        ("src/jobs.py", "def run_job(): pass\n"),
    ]);
    expect(
        &project,
        &[
            ("Modify src/My Docs/read me.ts to log.", "found me.ts"),
            ("Modify `me.ts` to log.", "missing me.ts"),
            ("Modify `src/app/[...slug]/page.tsx`.", "found src/app/[...slug]/page.tsx"),
            ("Modify `src/app/[...slug]/nope.tsx`.", "missing src/app/[...slug]/nope.tsx"),
            (r"Modify src/app/\[id\]/route.ts.", "found src/app/[id]/route.ts"),
            ("See `src/jobs.py::run_job`.", "found run_job, found src/jobs.py"),
            ("See `src/jobs.py::stop_all`.", "unsure stop_all, found src/jobs.py"),
        ],
    );
}

#[test]
fn a_vendored_file_may_be_named_from_its_package_down() {
    let project = Project::with(&[
        ("go.mod", "module m\nrequire x.test/pkg/errs v1.0.0\n"),
        ("vendor/modules.txt", "# x.test/pkg/errs v1.0.0\n## explicit\nx.test/pkg/errs\n"),
        ("vendor/x.test/pkg/errs/wrap.go", "package errs\n"),
    ]);
    expect(
        &project,
        &[
            ("Reuse `pkg/errs/wrap.go`.", ""),
            ("Reuse `pkg/logs/wrap.go`.", "missing pkg/logs/wrap.go"),
        ],
    );
}

#[test]
fn a_namesake_is_not_found() {
    let project = Project::with(&[
        ("app/a.py", "import os\ndef load_config(): pass\ndef send(reply_text): pass\n"),
        ("app/b.py", "from .a import load_config\nload_config()\n"),
        ("src/db.rs", "pub struct Pg;\npub fn fetch_all() {}\n"),
    ]);
    expect(
        &project,
        &[
            ("Call `os.load_config()`.", "unsure os.load_config()"),
            ("Call `a.load_config()`.", "found a.load_config()"),
            ("Modify `load_config` in `app/b.py`.", "unsure load_config, found app/b.py"),
            ("Modify `load_config` defined in `app/b.py`.", "unsure load_config, found app/b.py"),
            ("Modify `load_config` in `app/a.py`.", "found load_config, found app/a.py"),
            ("Call the existing `reply_text()`.", "unsure reply_text()"),
        ],
    );
    let why = &super::check(&project.sources, "Call `Pg::fetch_all()`.")[0].why;
    assert!(why.starts_with("no code gives it to `Pg`"), "{why}");
}

#[test]
fn a_librarys_method_is_found_only_under_a_name_that_could_have_it() {
    let project = Project::with(&[
        (".venv/pyvenv.cfg", ""),
        ("requirements.txt", "wsgi\n"),
        ("mail.py", "class Mailer: pass\n"),
    ]);
    project.install_wheel("wsgi-1.0", &[("wsgi/errors.py", "def get_headers(): pass\n")]);
    let status = |name| summary(&project.sources, &format!("Call `{name}.get_headers()`."));
    let statuses = ["e", "wsgi", "nonsense", "Mailer"].map(status);
    assert_eq!(statuses.map(|it| it.starts_with("found ")), [true, true, false, false]);
}

#[test]
fn a_comment_that_one_file_leaves_open_does_not_hide_the_next() {
    let plan = "<!-- descartes:file 1.md -->\n# A\n<!-- todo\n\
        <!-- descartes:file 2.md -->\n- Modify `src/basket.rs`.\n";
    expect(&shop(), &[(plan, "missing src/basket.rs")]);
}

#[test]
fn code_beside_the_root_may_hold_a_name_but_a_page_or_a_script_there_does_not() {
    let shop = shop();
    let status = |path| summary(&shop.sources, &format!("See `{path}`. Reuse `warm_cache()`."));
    for path in ["../lib/cache.rs", "../lib/", "/srv/lib/cache.rs"] {
        assert_eq!(status(path), "unsure warm_cache()", "{path}");
    }
    for path in ["../../RULES.md", "/opt/start.sh", "../", "/home/ci/shop/src/main.rs"] {
        assert_eq!(status(path), "missing warm_cache()", "{path}");
    }
}

#[test]
fn a_folder_is_not_one_whose_name_only_starts_or_ends_the_same() {
    let project = Project::with(&[
        ("src/auth/mod.rs", "pub fn log_in() {}\n"),
        ("src/authz/mod.rs", "pub fn grant_role() {}\n"),
        ("web/billing-api/plans.ts", "export const plans = [];\n"),
        ("openapi/users.ts", "export const users = [];\n"),
    ]);
    expect(
        &project,
        &[
            ("Call `authz::grant_role()`.", "found authz::grant_role()"),
            ("Call `auth::grant_role()`.", "unsure auth::grant_role()"),
            ("Edit `./openapi/users`.", "found ./openapi/users"),
            ("Edit `api/plans`.", "found api/plans"),
            ("Edit `./api/users`.", ""),
        ],
    );
}

#[test]
fn a_field_is_no_file_and_a_module_may_export_all_of_another() {
    let project = Project::with(&[
        ("src/Worker.cs", "class Worker {\n    private CancellationTokenSource cts;\n}\n"),
        ("src/config.js", "module.exports = require('./config.json');\n"),
        ("src/config.json", r#"{"retryLimit": 3}"#),
        ("src/other.js", "export const retryLimit = 5;\n"),
    ]);
    expect_nothing_missing(
        &project.sources,
        &["Change `Worker.cts` to a nullable field.", "Use `src.config.retryLimit`."],
    );
}
