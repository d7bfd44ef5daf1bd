//! A task, its context, and the script of a model that works through it.
//!
//! The context states 28 limits, in sections so alike that every search fills its share of a
//! prompt. The model doubts one limit in each doubt, and can cite only the evidence that it is
//! shown. A tenant's number, in the task and in every claim, tells runs apart.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::chat::task_in;

/// 4 doubts, their 8 follow-ups, and the 16 follow-ups of those.
pub(crate) const DOUBTS: usize = 28;
const ROOT_DOUBTS: usize = 4;
const CONTEXT_CHARS: usize = 20_000;
const SERVICES: [&str; 7] =
    ["billing", "search", "mailer", "gateway", "reports", "uploads", "sessions"];
const LIMITS: [&str; 4] = ["timeout", "retries", "workers", "backlog"];

/// What one doubt is about.
#[derive(Clone, Copy)]
struct Fact(usize);

impl Fact {
    fn all() -> impl Iterator<Item = Self> {
        (0..DOUBTS).map(Self)
    }

    fn service(self) -> &'static str {
        SERVICES[self.0 % SERVICES.len()]
    }

    fn name(self) -> String {
        format!("{}_{}", self.service(), LIMITS[self.0 / SERVICES.len()]).to_uppercase()
    }

    fn value(self) -> usize {
        10 + 5 * self.0
    }

    fn line(self) -> String {
        format!("{} = {}", self.name(), self.value())
    }

    fn follow_ups(self) -> impl Iterator<Item = Self> {
        Self::all().skip(ROOT_DOUBTS + 2 * self.0).take(2)
    }

    fn section(self) -> String {
        let (service, name, line) = (self.service(), self.name(), self.line());
        format!(
            "## {name}\n\
             The {service} service reads this limit once, at start-up, from its region's settings.\n\
             In production it has this value, which applies to every tenant alike:\n\n    {line}\n\n\
             A change takes effect at the next rolling restart, one instance after another.\n\
             While the restart lasts, old and new instances run side by side with different values.\n\
             The dashboard for {service} shows how close the busiest instance comes to the limit.\n\
             An alert fires when that stays above four fifths for ten minutes.\n\
             Before raising it, check the connection pool of the database behind the service.\n\
             Staging uses half the value, so a load test there reaches the limit sooner.\n\n"
        )
    }

    fn doubt(self, tenant: usize) -> Value {
        let (service, name, value) = (self.service(), self.name(), self.value());
        json!({
            "operator": "assumption", "kind": "code", "impact": "medium",
            "doubt": format!("Is {name} really {value} in production, or has it changed since the \
                              {service} service was sized?"),
            "claim": format!("For tenant {tenant} the {service} service has {name} set to {value}."),
            "about": null, "search": [name], "why": null, "options": [], "recommend": null,
        })
    }
}

pub(crate) fn prompt(tenant: usize) -> String {
    format!("Move tenant {tenant} to the new region without passing any service's limit.")
}

pub(crate) fn context() -> String {
    let mut text: String = Fact::all().map(Fact::section).collect();
    let padding = "Reviewed each quarter.\n".chars().cycle();
    text.extend(padding.take(CONTEXT_CHARS.saturating_sub(text.len())));
    text
}

fn plan(tenant: usize) -> String {
    let step = |(index, service)| {
        format!(
            "{}. Move the tenant's {service} traffic in batches that stay under that service's \
             present limits. Watch its dashboard for ten minutes after each batch, and compare \
             the error rate with the week before. If it is higher, send the batch back to the old \
             region and halve the size of the next one.\n",
            index + 1
        )
    };
    let steps: String = SERVICES.iter().enumerate().map(step).collect();
    format!("# Move tenant {tenant} to the new region\n\n{steps}")
}

/// What the model is asked.
pub(crate) struct Task {
    data: Value,
    pub(crate) tenant: usize,
}

impl Task {
    pub(crate) fn in_request(body: &[u8]) -> Result<Self> {
        let data = task_in(body)?;
        let text = [&data["task"], &data["plan"], &data["doubts"][0]["claim"]];
        let tenant = text.iter().find_map(|text| {
            text.as_str()?.split_once("tenant ")?.1.split(' ').next()?.parse().ok()
        });
        Ok(Self { tenant: tenant.context("the task names no tenant")?, data })
    }

    pub(crate) fn kind(&self) -> &str {
        self.data["kind"].as_str().unwrap_or_default()
    }

    pub(crate) fn reply(&self) -> Value {
        match self.kind() {
            "draft" => json!({"plan": plan(self.tenant)}),
            "raise" if self.data["pass"] == 1 => {
                json!({"doubts": self.doubts(Fact::all().take(ROOT_DOUBTS))})
            }
            "raise" => json!({"doubts": []}),
            "prune" => json!({"drop": []}),
            "judge" => {
                let answers = self.list("doubts").map(|doubt| self.answer(doubt));
                json!({"answers": answers.collect::<Value>()})
            }
            _ => json!({"edits": []}),
        }
    }

    fn answer(&self, doubt: &Value) -> Value {
        let has = |text: &Value, part: String| text.as_str().is_some_and(|it| it.contains(&part));
        let cited = Fact::all().find(|fact| has(&doubt["claim"], fact.name())).and_then(|fact| {
            let shown = self.list("evidence").find(|it| has(&it["text"], fact.line()))?;
            Some((fact, &shown["source"]))
        });
        let Some((fact, source)) = cited else {
            return json!({
                "id": doubt["id"], "status": "UNKNOWN", "citations": [],
                "resolution": "The evidence does not show that limit.",
            });
        };
        json!({
            "id": doubt["id"], "status": "CONFIRMED",
            "citations": [{"source": source, "quote": fact.line()}],
            "resolution": format!("The runbook gives {} for production.", fact.line()),
            "search": [], "follow_ups": self.doubts(fact.follow_ups()),
        })
    }

    fn doubts(&self, facts: impl Iterator<Item = Fact>) -> Value {
        facts.map(|fact| fact.doubt(self.tenant)).collect()
    }

    fn list(&self, field: &str) -> impl Iterator<Item = &Value> {
        self.data[field].as_array().into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_context_has_the_stated_size() {
        assert_eq!(context().chars().count(), 20_000);
    }
}
