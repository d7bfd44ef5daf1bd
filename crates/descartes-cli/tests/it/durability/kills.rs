//! Runs and answers, with the process killed at random moments.

use std::collections::HashMap;
use std::io::Write;
use std::thread;
use std::time::{Duration, Instant};

use descartes_engine::{Caller, Descartes, Settings};
use tokio::runtime::Runtime;

use super::*;
use crate::project::{PLAN, revised_plan};

const KILLS: usize = 200;
const QUESTIONS: usize = 2;

/// Runs commands, and kills most of them part way.
struct Killer<'a> {
    project: &'a Project,
    random: fastrand::Rng,
    /// How long each command last took when it was left alone.
    spans: HashMap<String, Duration>,
    kills: usize,
    runtime: Runtime,
}

impl Killer<'_> {
    /// The command's result, if it got as far as printing one.
    fn attempt(&mut self, input: impl ToString, args: &[&str]) -> Option<Value> {
        let mut child = self.project.command(&as_json(args)).spawn().unwrap();
        let start = Instant::now();
        let _ = child.stdin.take().unwrap().write_all(input.to_string().as_bytes());
        // Sparing some keeps the spans true as the machine's load changes, and the runs moving.
        let span = self.spans.get(args[0]).filter(|_| self.random.u8(0..5) > 0);
        let is_spared = span.is_none();
        let is_killed = span.is_some_and(|span| {
            thread::sleep(span.mul_f64(self.random.f64()));
            child.try_wait().unwrap().is_none() && child.kill().is_ok()
        });
        let output = child.wait_with_output().unwrap();
        if is_spared {
            self.spans.insert(args[0].to_owned(), start.elapsed());
        }
        self.kills += usize::from(is_killed);
        let result = serde_json::from_slice(&output.stdout).ok();
        assert!(is_killed || result.is_some(), "{args:?}: {output:?}");
        result
    }

    /// What `step` finds on opening the store afresh. A process for this would cost more than a kill.
    fn stored(&self, id: &str) -> Value {
        let (store, root) = (self.project.store(), self.project.path(""));
        let folders = [("HOME", &store), ("DESCARTES_HOME", &store), ("DESCARTES_ROOT", &root)];
        let vars = folders.map(|(name, folder)| (name, folder.display().to_string()));
        let descartes = Descartes::new(Settings::from_vars(vars));
        let (id, caller) = (id.parse().unwrap(), Caller::command_line());
        self.runtime.block_on(descartes.step(&id, Vec::new(), &caller)).unwrap().to_full_json()
    }

    /// Takes one run from its start to its approval, and returns the approval.
    fn complete_run(&mut self, subject: &str) -> Value {
        // The same plan would bring back the decisions of the runs before.
        self.project.write("plan.md", format!("{PLAN}\nThis is for {subject}.\n"));
        let started = std::iter::repeat_with(|| self.attempt("", START)).flatten().next().unwrap();
        let (id, first_task) = (run_id(&started), &started["next"]["tasks"][0]["id"]);
        let (mut replied, mut answered) = (Vec::new(), Vec::new());
        loop {
            let now = self.stored(id);
            let (task, question) = (&now["next"]["tasks"][0]["id"], &now["questions"][0]["id"]);
            assert!(!replied.contains(task), "the reply to task {task} was lost");
            assert!(!answered.contains(question), "the answer to doubt {question} was lost");
            if now["proceed"] == true {
                return now;
            } else if now["state"] == "finished" {
                let answer = json!({"id": question, "answer": "B"});
                answered.extend(self.attempt(answer, &["answer", id]).map(|_| question.clone()));
            } else {
                let is_first = task == first_task;
                let reply =
                    if is_first { first_pass(subject, QUESTIONS) } else { nothing_more(&now) };
                let result = self.attempt(reply_to(&now, reply), &["step", id]);
                replied.extend(result.map(|_| task.clone()));
            }
        }
    }
}

#[test]
fn no_acknowledged_reply_or_answer_is_lost_and_every_run_goes_on() {
    let project = Project::new();
    let random = fastrand::Rng::with_seed(1637);
    let runtime = Runtime::new().unwrap();
    let mut killer = Killer { project: &project, random, spans: HashMap::new(), kills: 0, runtime };
    let mut runs = 0;
    while killer.kills < KILLS {
        runs += 1;
        assert!(runs <= KILLS, "the commands end before they can be killed");
        let done = killer.complete_run(&format!("archive{runs}"));
        let statuses: Vec<_> = items(&done["doubt_log"]).iter().map(|it| &it["status"]).collect();
        assert_eq!(statuses, ["REFUTED", "ANSWERED", "ANSWERED"], "{done}");
        assert!(done["plan"].as_str().unwrap().starts_with(&revised_plan()), "{done}");
    }
    assert_eq!(items(&call(&project, "", &["memory"])["decisions"]).len(), runs * QUESTIONS);

    // A start that was killed may have left a run whose id nobody heard.
    for run in items(&call(&project, "", &["runs"])["runs"]) {
        if run["finished"] == false {
            assert_eq!(killer.stored(run_id(run))["state"], "needs_replies");
        }
    }
}
