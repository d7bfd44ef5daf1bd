//! A blocking driver.

use std::fmt::Display;

use super::Inquiry;
use crate::evidence::Evidence;
use crate::{Failure, Prompt, Reply, Report, Request, Task};

impl Inquiry {
    /// Drives the run until it is finished, one request at a time, and returns its report.
    ///
    /// `model` gets each task with its prompt, and returns the model's text. A reply of the wrong
    /// shape is asked for once more, with the error added to the prompt. An `Err` is a failed
    /// request, which the report explains.
    pub fn run<E: Display>(
        &mut self,
        evidence: &(impl Evidence + ?Sized),
        mut model: impl FnMut(&Task, &Prompt) -> Result<String, E>,
    ) -> Report {
        while !self.is_finished() {
            for request in self.pending() {
                let reply = match &request {
                    Request::Evidence(lookup) => lookup.answer_from(evidence),
                    Request::Model(task) => {
                        ask(task, &mut model).map_or_else(Reply::Failed, Reply::Model)
                    }
                };
                self.handle_reply(request.id(), &reply)
                    .expect("the request is pending, and its reply was made or validated for it");
            }
        }
        self.report()
    }
}

fn ask<E: Display>(
    task: &Task,
    model: &mut impl FnMut(&Task, &Prompt) -> Result<String, E>,
) -> Result<String, Failure> {
    let mut prompt = task.prompt();
    let first = model(task, &prompt).map_err(Failure::new)?;
    let Err(error) = task.validate(&first) else { return Ok(first) };
    prompt.user += &format!("\n\nYour last reply was refused. {error}");
    let second = model(task, &prompt).map_err(Failure::new)?;
    match task.validate(&second) {
        Ok(()) => Ok(second),
        Err(error) => Err(Failure::new(format!(
            "the model's reply was unusable twice ({error}); try another model"
        ))),
    }
}
