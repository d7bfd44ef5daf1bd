//! The enums of the first release, at their paths.
//!
//! cargo-semver-checks cannot follow `ReferenceKind` into `descartes-plan`, and would call it gone.
//! So its `enum_missing` is off for this crate, and this file stops compiling in its place.

#[expect(unused_imports, reason = "that they resolve is the test")]
use descartes_core::{
    Audience, BriefError, DecisionError, Impact, Kind, Receipt, Reply, ReplyError, Request, Status,
    Stop, TaskKind, Via,
    evidence::{Origin, Presence, Query, Realm, Target},
};

#[test]
fn each_kind_of_reference_keeps_its_name() {
    use descartes_core::evidence::ReferenceKind::*;
    let kinds =
        [Path, Function, Type, Constant, Symbol, ConfigKey, EnvVar, Flag, Script, Dependency];
    let names = "path function type constant symbol config_key env_var flag script dependency";
    assert_eq!(serde_json::json!(kinds), serde_json::Value::from_iter(names.split(' ')));
}
