//! Reads a record, whoever wrote it.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use descartes_core::{
    DoubtNode, LogEntry, Memo, Receipt, Report, Status, Via, limits, without_marked_block,
};
use descartes_plan::files;
use descartes_repo::{RECORD_KEY, read_text};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{CHECKSUM, FORMAT, RECORD_BYTES, Record, checksum, is_verifiable_in_record, origin_of};
use crate::RecordError;

/// The fields that a report does not have in this shape.
#[derive(Deserialize)]
struct Fields {
    run_id: String,
    first_commit: Option<String>,
    plan_files: Vec<PathBuf>,
    #[serde(default)]
    plan_folders: Vec<PathBuf>,
    plan: Vec<String>,
    edits: Vec<Place>,
    decisions: Vec<serde_json::Map<String, Value>>,
    doubt_tree: Vec<DoubtNode>,
    checksum: String,
}

#[derive(Deserialize)]
struct Place {
    at: Option<usize>,
}

impl Record {
    /// Reads a record's file.
    ///
    /// # Errors
    /// A file that is unreadable, too large, damaged, newer than this release or no record.
    pub fn read(file: &Path) -> Result<Self, RecordError> {
        read_text(file, RECORD_BYTES)
            .map_err(|cause| RecordError::Unreadable(cause.to_string()))?
            .parse()
    }

    /// Whether `json` calls itself a record.
    pub fn is_claimed_by(json: &Value) -> bool {
        json.get(RECORD_KEY).is_some()
    }
}

impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Self, RecordError> {
        if text.len() > RECORD_BYTES {
            return Err(RecordError::Unreadable(format!(
                "it is larger than the limit of {} MiB",
                RECORD_BYTES >> 20
            )));
        }
        match serde_json::from_str::<Value>(text) {
            Ok(json) => json.try_into(),
            Err(_) if !text.trim().is_empty() && !text.contains(RECORD_KEY) => {
                Err(RecordError::NotARecord)
            }
            Err(cause) => Err(damaged(cause)),
        }
    }
}

impl TryFrom<Value> for Record {
    type Error = RecordError;

    fn try_from(json: Value) -> Result<Self, RecordError> {
        match json.get(RECORD_KEY).ok_or(RecordError::NotARecord)?.as_u64() {
            Some(FORMAT) => {}
            Some(newer) if newer > FORMAT => return Err(RecordError::Newer(newer)),
            _ => return Err(damaged("its format has no valid number")),
        }
        let fields: Fields = serde_path_to_error::deserialize(&json).map_err(damaged)?;
        let report = report(&json, &fields)?;
        let is_inside =
            |path: &PathBuf| path.components().all(|part| matches!(part, Component::Normal(_)));
        let lists = [&fields.plan_files, &fields.plan_folders];
        if !lists
            .iter()
            .all(|paths| paths.iter().all(is_inside) && paths.len() <= files::MOST_FILES)
        {
            return Err(damaged("the plan's files are not paths inside a repository"));
        }
        let is_hash = |text: &String| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !fields.first_commit.iter().chain(&report.commit).all(is_hash) {
            return Err(damaged("a commit is not a hash"));
        }
        report.receipts().try_for_each(check_receipt)?;
        Ok(Self {
            run_id: fields.run_id.parse().map_err(|_| damaged("`run_id` is no run's id"))?,
            original: original(&report, &fields.edits)
                .unwrap_or_else(|| without_marked_block(&report.plan)),
            decisions: fields.decisions.into_iter().map(decision).collect::<Result<_, _>>()?,
            is_edited: fields.checksum != checksum(&json),
            plan_files: fields.plan_files,
            plan_folders: fields.plan_folders,
            first_commit: fields.first_commit,
            report,
            json,
        })
    }
}

fn report(record: &Value, fields: &Fields) -> Result<Report, RecordError> {
    let plan = fields.plan.join("\n");
    // The marked block comes on top of the largest plan.
    if plan.trim().is_empty() || plan.len() > 2 * limits::PLAN_BYTES {
        return Err(damaged("its `plan` is empty or too large"));
    }
    let (mut tree, mut log) = (fields.doubt_tree.clone(), Vec::new());
    relay(&mut tree, 0, &mut log);
    log.sort_by_key(|entry| entry.id);
    let settled = log
        .iter()
        .filter(|it| matches!(it.status, Status::Confirmed | Status::Refuted | Status::Answered));
    let knowledge = settled.map(|LogEntry { claim, status, resolution, source, depth, .. }| {
        let source = source.as_deref().unwrap_or_default();
        json!({"claim": claim, "verdict": status, "evidence": resolution, "source": source, "depth": depth})
    });
    let derived = json!({
        "plan": plan,
        "knowledge_base": Value::from_iter(knowledge),
        "max_depth_reached": log.iter().map(|entry| entry.depth).max().unwrap_or_default(),
        "open_doubts": log.iter().filter(|entry| entry.status.is_open()).count(),
        "doubt_log": log,
        "doubt_tree": tree,
        "warnings": [],
        "usage": descartes_core::Usage::default(),
        "sent_to": [],
    });
    let all = [record, &derived].into_iter().filter_map(Value::as_object).flatten();
    let whole: Value = all
        .filter(|(name, _)| *name != CHECKSUM)
        .map(|(name, it)| (name.clone(), it.clone()))
        .collect();
    serde_path_to_error::deserialize(whole).map_err(damaged)
}

/// Lists the tree's entries, each as deep as it stands. Whoever gave an answer, this user did not.
fn relay(nodes: &mut [DoubtNode], depth: u32, log: &mut Vec<LogEntry>) {
    for DoubtNode { entry, children, .. } in nodes {
        (entry.depth, entry.via) = (depth, entry.via.map(|_| Via::Relayed));
        log.push(entry.clone());
        relay(children, depth + 1, log);
    }
}

fn check_receipt(receipt: &Receipt) -> Result<(), RecordError> {
    let Receipt::Quote(quote) = receipt else { return Ok(()) };
    // A receipt that called a file a page would be passed over.
    if !is_verifiable_in_record(receipt) && quote.origin != origin_of(&quote.source) {
        return Err(damaged("a receipt's `origin` is not that of its `source`"));
    }
    if !(1..=quote.end_line).contains(&quote.start_line) || i32::try_from(quote.end_line).is_err() {
        return Err(damaged("a receipt has lines that no file has"));
    }
    Ok(())
}

fn decision(mut fields: serde_json::Map<String, Value>) -> Result<Memo, RecordError> {
    fields.insert("key".into(), "".into());
    let memo = Memo::deserialize(Value::Object(fields))
        .map_err(|cause| damaged(format!("decisions: {cause}")))?;
    memo.relayed().ok_or_else(|| damaged("one of its `decisions` is none"))
}

/// Undoes the edits. `None` if the plan was drafted, and so never had another text.
fn original(report: &Report, places: &[Place]) -> Option<String> {
    let mut plan = without_marked_block(&report.plan);
    for (edit, place) in report.edits.iter().zip(places).rev() {
        let start = place.at?;
        let end = if edit.find.is_empty() {
            plan.len()
        } else {
            start.checked_add(edit.replace.len())?
        };
        plan.get(start..end).filter(|made| made.trim() == edit.replace.trim())?;
        plan.replace_range(start..end, &edit.find);
    }
    Some(plan)
}

fn damaged(cause: impl ToString) -> RecordError {
    RecordError::Damaged(cause.to_string())
}
