//! What a plan relies on, what it makes, and what it merely mentions.

use super::{expect, expect_nothing_missing, shop};

#[test]
fn what_is_reused_is_missing_and_what_is_created_is_planned() {
    let plan = "Reuse `src/cache.rs` and the `--no-cache` flag. Create `src/limits.rs`.";
    expect(&shop(), &[(plan, "missing src/cache.rs, missing --no-cache, planned src/limits.rs")]);
}

#[test]
fn there_are_many_ways_to_create() {
    let planned = "planned src/tax.rs";
    expect(
        &shop(),
        &[
            ("- Create: `src/tax.rs`\n- Modify: `src/tax.rs`", planned),
            ("- `src/tax.rs` (NEW)\n\nEdit `src/tax.rs`.", planned),
            ("## New files\n- `src/tax.rs`: rates\n\nEdit `src/tax.rs`.", planned),
            ("| File | Action |\n|-|-|\n| `src/tax.rs` | Create |\n\nEdit `src/tax.rs`.", planned),
            (
                "```sh\ncat > src/tax.rs <<'EOF'\nfn rate() {}\nEOF\n```\nEdit `src/tax.rs`.",
                planned,
            ),
            ("Rename `src/main.rs` to `src/tax.rs`.", "found src/main.rs, planned src/tax.rs"),
            (
                "Create `src/tax/`. Edit `src/tax/vat.rs`.",
                "planned src/tax/, planned src/tax/vat.rs",
            ),
            ("```go\nfunc (c *Cart) VatRate() int {\n```\nCall `VatRate()`.", "planned VatRate()"),
            ("Add a `--no-vat` flag, then reuse `--no-vat`.", "planned --no-vat"),
        ],
    );
}

#[test]
fn a_list_takes_its_verb_from_what_introduces_it() {
    let missing = "missing src/tax.rs";
    expect(
        &shop(),
        &[
            ("### Files to modify\n1. **`src/tax.rs`**", missing),
            ("Update these:\n- `src/tax.rs`", missing),
            ("| File | Action |\n|-|-|\n| `src/tax.rs` | Modify |", missing),
        ],
    );
}

#[test]
fn an_edit_that_owns_up_mends_the_plan() {
    let edits = [
        "Create `X`.",
        "`X` does not exist.",
        "`X` doesn't exist yet.",
        "Use not `X` but `main`.",
        "There is no `X`.",
    ];
    for name in ["src/cache.rs", "warm_cache()", "--no-cache"] {
        let plans =
            edits.map(|edit| format!("Reuse the existing `X`.\n\n{edit}").replace('X', name));
        expect_nothing_missing(&shop().sources, &plans.each_ref().map(String::as_str));
    }
}

#[test]
fn suppositions_and_examples_never_block() {
    expect_nothing_missing(
        &shop().sources,
        &[
            "Expected: fails, `vat_rate` is not defined.",
            "If there is time, update `src/tax.rs`.",
            "Delete `src/tax.rs` if it exists.",
            "Edit a module, e.g. `src/tax.rs`.",
            "Should we reuse `vat_rate()`?",
            "## Out of scope\n- Modify `src/tax.rs`",
            "Add tests to `tests/tax.rs`.",
            "Delete `web/node_modules/`.",
            "Rename the PyPI package on the current `vibe` branch, and update MEMORY.md.",
            "Modify `read_config` to simply call `vat_rate()`.",
            "`vat_rate` already removed, so the `adduser` line stays.",
            "Create stubs, so that it builds:\n- `src/tax.rs`\n\nModify `src/tax.rs`.",
            "```js\nplugins: [defineTheme({})]\n```\nReplace the `defineTheme({})` block.",
            "Reuse git's `--force-with-lease` flag.",
            "Call `spawn_blocking` from the `tokio` crate.",
            "Update `billing-service/src/tax.rs`.",
        ],
    );
}

#[test]
fn what_is_plainly_not_this_repository_is_left_out() {
    expect(
        &shop(),
        &[
            ("Edit `~/.shop/config.toml`, `/etc/shop.conf` and `../other/lib.rs`.", ""),
            ("Update `src/**/*.rs`, `src/<name>.rs` and `dist/bundle.js`.", ""),
            ("See https://example.com/a/b.html and/or GitHub, on `feature/tax`, with Node.js.", ""),
            ("Use `std::fs::read_to_string` and `git commit --amend`.", ""),
        ],
    );
}
