//! Each kind of name, found and missing.

use descartes_core::evidence::ReferenceKind as Kind;

use super::{check, expect, shop};
use crate::project::Project;

#[test]
fn paths() {
    expect(
        &shop(),
        &[
            ("Edit `src/main.rs` and db.rs.", "found src/main.rs, found db.rs"),
            ("Edit src/billing.rs first.", "missing src/billing.rs"),
            ("In `src/db.rs`, add a column.", "missing src/db.rs -> src/storage/db.rs"),
            ("Modify `src/setting.rs`.", "missing src/setting.rs -> src/settings.rs"),
            ("Modify `src/settings.py`.", "missing src/settings.py -> src/settings.rs"),
            ("- Modify: `src/billing.rs` (add helper)", "missing src/billing.rs"),
            ("See `src/billing.rs:12`.", "missing src/billing.rs:12"),
            ("Insert it at `src/settings.rs:3`.", "found src/settings.rs:3"),
            ("Fix `src/settings.rs:300-310`.", "unsure src/settings.rs:300-310"),
            ("Edit [the store](src/storage/db.rs).", "found src/storage/db.rs"),
        ],
    );
}

#[test]
fn names_in_code() {
    expect(
        &shop(),
        &[
            ("Call the existing `load_config()` helper", "missing load_config() -> read_config"),
            ("Call read_config() once.", "found read_config()"),
            ("Reuse `open_pool()`.", "missing open_pool() -> open_pool_lazily"),
            ("Extend the `OrdersStore` struct.", "missing OrdersStore -> OrderStore"),
            ("Change `MAX_ITEM` to 5.", "missing MAX_ITEM -> MAX_ITEMS"),
            ("Call `crate::settings::read_config`.", "found crate::settings::read_config"),
            (
                "Call `crate::db::read_config`.",
                "missing crate::db::read_config -> crate::settings::read_config",
            ),
            ("```rust\nlet c = crate::db::read_config();\n```", "unsure crate::db::read_config"),
            ("Use `OrderStore::read_config`.", "unsure OrderStore::read_config"),
            ("Delete the duplicate `read_config`.", "unsure read_config"),
        ],
    );
}

#[test]
fn keys_variables_and_flags() {
    let plan =
        "Reuse the `retry_limits` setting, the `SHOP_TOKENS` env var and the `--dry-runs` flag.";
    let kinds: Vec<_> = check(&shop().sources, plan).iter().map(|finding| finding.kind).collect();
    assert_eq!(kinds, [Kind::ConfigKey, Kind::EnvVar, Kind::Flag]);
    expect(
        &shop(),
        &[
            (
                plan,
                "missing retry_limits -> retry_limit, missing SHOP_TOKENS -> SHOP_TOKEN, missing --dry-runs -> --dry-run",
            ),
            (
                "Reuse `retry_limit`, `$SHOP_TOKEN` and `--dry-run`.",
                "found retry_limit, found SHOP_TOKEN, found --dry-run",
            ),
        ],
    );
}

#[test]
fn scripts_and_targets() {
    expect(
        &shop(),
        &[
            (
                "Run `npm run test:unit`, `make fmt` and `just release v1`.",
                "found test:unit, found fmt, found release",
            ),
            ("Run `npm run test:units`.", "missing test:units -> test:unit"),
            ("```sh\nmake lints && just deploy\n```", "missing lints -> lint, missing deploy"),
            ("Add a `deploy` target. Run `make deploy`.", "planned deploy, planned deploy"),
            ("```make\ndeploy: lint\n```\nRun `make deploy`.", "planned deploy"),
        ],
    );
    let open = Project::with(&[("Makefile", "include ../rules.mk\n")]);
    expect(&open, &[("Run `make deploy`.", "unsure deploy")]);
}

#[test]
fn dependencies() {
    expect(
        &shop(),
        &[
            ("Use `serde` 1.0 for it.", "found serde"),
            ("We have `serde` 1.0.100.", "unsure serde"),
            ("Use `serde@2.1`.", "unsure serde@2.1"),
            ("Reuse the existing `reqwest` dependency.", "missing reqwest"),
            ("Use the `reqwest` crate.", "unsure reqwest"),
            ("Run `cargo add reqwest`.", "planned reqwest"),
        ],
    );
}

#[test]
fn near_misses_are_found_in_other_languages() {
    let project = Project::with(&[
        ("server.go", "func (s *Server) HandleLogin(w Writer) {\n}\n"),
        ("Cart.java", "class Cart {\n  public static int totalPrice(List<Item> items) {\n  }\n}\n"),
        ("user.rb", "class User\n  def self.find_by_email(email)\n  end\nend\n"),
        ("ring.c", "int ring_push(struct ring *r)\n{\n}\n"),
        ("api.ts", "export const fetchOrders = async () => {};\n"),
    ]);
    expect(
        &project,
        &[
            ("Modify `Server.HandleLogins`.", "missing Server.HandleLogins -> HandleLogin"),
            ("Call `Cart.totalPrices()`.", "missing Cart.totalPrices() -> totalPrice"),
            ("Call `User#get_by_email`.", "missing User#get_by_email -> find_by_email"),
            ("Fix `ring_push_back()`.", "missing ring_push_back() -> ring_push"),
            ("Reuse `getOrders`.", "missing getOrders -> fetchOrders"),
        ],
    );
}

#[test]
fn slips_in_short_plain_plans_are_missing_with_the_real_name() {
    let project = Project::with(&[
        ("app.py", "def parse_config(path):\n    cli.add_argument(\"--dry-run\")\n"),
        ("db.py", "url = os.environ[\"DATABASE_URL\"]\nkey = os.getenv(\"API_KEY\")\n"),
        ("users.ts", "export class UserService {\n  async findById(id: string) {\n  }\n}\n"),
        ("package.json", r#"{"scripts": {"test": "jest", "build": "tsc"}}"#),
        ("Makefile", "lint:\n\truff check\n"),
        ("main.go", "func NewServer() {\n\tflag.Int(\"max-workers\", 1, \"\")\n}\n"),
        ("Order.cs", "public class OrderRepository\n{\n  public Task SaveChanges(int id)\n  {\n"),
        ("cart.php", "<?php\nfunction calculate_total($items) {\n}\n"),
        ("Login.kt", "data class LoginState(val name: String)\n"),
    ]);
    expect(
        &project,
        &[
            (
                "Reuse the existing `parse_confg()` in `app.py`.",
                "missing parse_confg() -> parse_config, found app.py",
            ),
            ("Extend `UserServise`.", "missing UserServise -> UserService"),
            ("Look it up with `findByID()`.", "missing findByID() -> findById"),
            ("Run `npm run tset`.", "missing tset -> test"),
            ("Run `make lnit`.", "missing lnit -> lint"),
            ("The worker reads `DATABSE_URL`.", "missing DATABSE_URL -> DATABASE_URL"),
            ("Sign it with `API_KYE`.", "missing API_KYE -> API_KEY"),
            ("Pass the existing `--dry-rn` flag.", "missing --dry-rn -> --dry-run"),
            ("Reuse the `--max-wrokers` flag.", "missing --max-wrokers -> --max-workers"),
            ("Wrap `NewSrever`.", "missing NewSrever -> NewServer"),
            ("Add a method to `OrderRepositry`.", "missing OrderRepositry -> OrderRepository"),
            ("Then call `SaveChnages()`.", "missing SaveChnages() -> SaveChanges"),
            ("Fix rounding in calculate_totl().", "missing calculate_totl() -> calculate_total"),
            ("Add a field to `LoginSate`.", "missing LoginSate -> LoginState"),
        ],
    );
}
