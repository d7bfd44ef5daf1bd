//! Folders beside the root that the user or the client has named.

use serde_json::{Value, json};

use super::{
    assert_has, check, claim_unused, commit_all, confirmed_run, gate_in, git, no_use, repository,
    statuses,
};
use crate::client::{Client, MODERN};
use crate::project::{Project, no_doubts, reply_to};

const PLAN: &str = "# Plan\n\n1. Modify `src/money.js`.\n2. Reuse the existing `formatMoney()`.\n";
const FOUND: [&str; 2] = ["found formatMoney()", "found src/money.js"];
const LEGACY: &str = "2025-11-25";

fn with_library() -> Project {
    let project = repository();
    project.write("../my lib/src/money.js", "export function formatMoney() { shared_helper() }");
    project.write("../private/notes.js", "export function shared_helper() {}");
    project
}

fn roots(project: &Project) -> Value {
    let uri = |folder| {
        let path = project.path(folder).canonicalize().unwrap();
        json!({"uri": format!("file://{}", path.display()).replace(' ', "%20")})
    };
    json!({"roots": [uri(""), uri("../my lib")]})
}

/// Makes a call as a client that has the library open, and returns its id.
fn start(client: &mut Client, project: &Project, revision: &str, call: Value) -> u64 {
    let id = client.start("tools/call", call.clone());
    if revision == LEGACY {
        let question = client.expect("roots/list");
        client.reply(&question, roots(project));
        return id;
    }
    assert_eq!(client.response(id)["result"]["inputRequests"]["roots"]["method"], "roots/list");
    let mut again = call;
    again["inputResponses"] = json!({"roots": roots(project)});
    client.start("tools/call", again)
}

#[test]
fn a_clients_roots_are_read_and_no_other_folder_is() {
    let project = with_library();
    for revision in [LEGACY, MODERN] {
        let mut client = Client::declaring(&project, revision, json!({"roots": {}}));
        let mut check = |arguments: Value| {
            let call = json!({"name": "check", "arguments": arguments});
            let id = start(&mut client, &project, revision, call);
            client.response(id)["result"].take()
        };
        for root in [Value::Null, json!("../my lib")] {
            let result = check(json!({"plan": PLAN, "root": root}));
            assert_eq!(statuses(&result["structuredContent"]), FOUND);
        }
        assert_has(
            check(json!({"plan": PLAN, "root": "../private"})),
            "outside this server's root",
        );
    }
}

#[test]
fn the_gate_takes_the_clients_roots_from_the_newest_run() {
    let project = with_library();
    assert_has(gate_in(&project, "", &format!("{PLAN}3. Wait.")), "denied");
    let mut client = Client::declaring(&project, MODERN, json!({"roots": {}}));
    let call = json!({"name": "doubt", "arguments": {"prompt": PLAN}});
    let id = start(&mut client, &project, MODERN, call);
    let started = client.result(id);
    let step = json!({"run_id": started["run_id"], "replies": [reply_to(&started, no_doubts())]});
    assert_eq!(client.call("step", step)["proceed"], true);
    assert_eq!(gate_in(&project, "", &format!("{PLAN}3. Test it.")), "");
}

#[test]
fn a_gap_in_an_earlier_runs_folder_does_not_trouble_a_plan_that_lacks_nothing() {
    let project = with_library();
    project.write("../tax/vat.py", "def rate(): pass\n");
    ["../tax", "../my lib"].iter().for_each(|folder| commit_all(&project, folder));
    git(&project, "../my lib", "submodule add ../tax tax");
    git(&project, "../my lib", "submodule deinit --force tax");
    let mut client = Client::declaring(&project, MODERN, json!({"roots": {}}));
    let call = json!({"name": "doubt", "arguments": {"prompt": PLAN}});
    let id = start(&mut client, &project, MODERN, call);
    client.result(id);
    assert_has(gate_in(&project, "", "Reuse the existing `shorten_ttl()`."), "not checked out");

    let plan = "The lifetime may come from `shorten_ttl()`.";
    assert_eq!(statuses(&check(&project, plan))[0], "unsure shorten_ttl()");
    assert_eq!(gate_in(&project, "", plan), "");
}

#[test]
fn the_gate_knows_a_folder_from_the_shell_the_settings_or_the_plan() {
    let project = with_library();
    let main = project.path("").display().to_string();
    let project = project.with("CLAUDE_PROJECT_DIR", main);
    assert_eq!(gate_in(&project, "../my lib/src", "Modify `src/cache.rs`."), "");
    let by_path = "Modify `../lib/src/money.js`, and reuse the existing `formatMoney()`.";
    assert_eq!(gate_in(&project, "", by_path), "");

    assert_has(gate_in(&project, "", &format!("{PLAN}3. Wait.")), "denied");
    let settings = json!({"permissions": {"additionalDirectories": ["../my lib"]}});
    project.write(".claude/settings.local.json", settings.to_string());
    assert_eq!(gate_in(&project, "", PLAN), "");
}

#[test]
fn a_repositorys_own_settings_add_nothing_outside_claude_code() {
    let project = with_library();
    let settings = json!({"permissions": {"additionalDirectories": ["../my lib"]}});
    project.write(".claude/settings.json", settings.to_string());
    assert_eq!(statuses(&check(&project, PLAN))[0], "missing formatMoney()");
}

#[test]
fn an_added_folder_is_cited_and_counted_and_its_neighbour_is_not() {
    let project = with_library().with("DESCARTES_ADDED_FOLDERS", "../my lib");
    assert_eq!(statuses(&check(&project, PLAN)), FOUND);
    assert_has(claim_unused(&project, &no_use()), "../my lib/src/money.js:1");
    let quote = |source| json!({"source": source, "quote": "shared_helper()"});
    assert_has(claim_unused(&project, &quote("../private/notes.js")), "outside the root");
    let cited = claim_unused(&project, &quote("../my lib/src/money.js"));
    let run = confirmed_run(&project, &cited);
    assert_eq!(project.json(&["verdict", &run])["proceed"], true);
}

#[test]
fn a_folder_around_the_root_or_inside_it_is_added_and_nothing_counts_twice() {
    for (added, place, count) in [("..", "../lib", 2), ("api", "api", 2), ("src", "../lib", 1)] {
        let project = repository();
        project.write("src/use.js", "shared_helper()");
        project
            .write(&format!("{place}/src/money.js"), "function formatMoney() { shared_helper() }");
        project.write(".gitignore", "api/");
        // The folder around the root must not hold the home folder.
        let project = project.with("HOME", "/nowhere").with("DESCARTES_ADDED_FOLDERS", added);
        assert_eq!(statuses(&check(&project, PLAN)) == FOUND, count == 2, "{added}");
        let citation = json!({"search": "shared_helper()", "in": "*.js", "count": count});
        confirmed_run(&project, &claim_unused(&project, &citation));
    }
}

#[test]
fn a_plan_is_read_from_the_folder_that_claude_codes_settings_name() {
    let project = repository();
    project.write("../drafts/plan.md", "Modify `src/cache.rs`.");
    let arguments = json!({"plan_path": project.path("../drafts/plan.md")});
    assert_has(Client::connect(&project, MODERN).refusal("check", arguments.clone()), "as `plan`");
    project.write("../home/.claude/settings.json", r#"{"plansDirectory": "../drafts"}"#);
    let checked = Client::connect(&project, MODERN).call("check", arguments);
    assert_eq!(statuses(&checked), ["found src/cache.rs"]);
}
