//! Answers one request, from a model or from the evidence. A failure is a reply too.

use std::sync::Arc;

use descartes_backends::{BackendError, Chat, ErrorKind, Meter, Reasoner};
use descartes_core::evidence::{Lookup, Origin, Query, Realm};
use descartes_core::{Audience, Failure, Prompt, Reply, Request, Task};

use super::recall;
use crate::Error;
use crate::run::{Run, RunSources, Setup, Spending};
use crate::services::{Seats, Services, masked_reply};

pub(super) struct Responder {
    services: Arc<Services>,
    /// The run as its drive began.
    run: Run,
    seats: Seats,
    sources: RunSources,
    meter: Meter,
}

impl Responder {
    /// It blocks.
    pub(super) fn new(
        services: Arc<Services>,
        run: Run,
        sampler: Option<Arc<dyn Reasoner>>,
    ) -> Result<Self, Error> {
        let Setup { engine, root, plan_paths, .. } = run.setup();
        let seats = services.seats(*engine, sampler)?;
        let sources = services.run_sources(Some(run.id()), root.as_deref(), plan_paths.files())?;
        Ok(Self { services, run, seats, sources, meter: Meter::default() })
    }

    pub(super) async fn answer(self: &Arc<Self>, request: Request) -> Reply {
        let reply = match request {
            Request::Model(task) => self.ask(&task).await.map(Reply::Model),
            Request::Evidence(lookup) => self.look_up(lookup).await,
        };
        reply.unwrap_or_else(|failure| {
            Reply::Failed(Failure::new(self.services.mask.text(&failure.to_string())))
        })
    }

    /// What was spent since the last call. Its warnings name models, and a name may be a key.
    pub(super) fn take_spending(&self) -> Spending {
        let mut metered = self.meter.take();
        for warning in &mut metered.warnings {
            *warning = self.services.mask.text(warning);
        }
        metered.into()
    }

    async fn look_up(self: &Arc<Self>, lookup: Lookup) -> Result<Reply, Failure> {
        let Services { web, mask, .. } = &*self.services;
        match lookup.query() {
            Query::Read(source) if Origin::of(source) == Origin::Web => {
                web.read(source, mask).await
            }
            Query::Gather(topic) if topic.realm == Realm::World => {
                match self.look_up_locally(lookup.clone()).await? {
                    Reply::Gathered(local) => {
                        web.extend(local, topic, mask, &self.meter).await.map(Reply::Gathered)
                    }
                    other => Ok(other),
                }
            }
            _ => self.look_up_locally(lookup).await,
        }
    }

    async fn look_up_locally(self: &Arc<Self>, lookup: Lookup) -> Result<Reply, Failure> {
        let _turn = self.services.lookups.acquire().await;
        let this = Arc::clone(self);
        let answer = move |services: &Services| {
            let sources = this.sources.latest(&services.store)?;
            let remembered = recall::answer(services, &this.run, &lookup);
            let reply = remembered.unwrap_or_else(|| lookup.answer_from(&sources));
            // The evidence masks secrets itself, but does not know the configured keys.
            Ok(services.mask.keys_within(reply).unwrap_or_else(Reply::Failed))
        };
        self.services.blocking(answer).await.map_err(Failure::new)
    }

    /// A reply of the wrong shape is asked for once more, with the error. A request that is too long
    /// for the model is sent again with less code.
    async fn ask(self: &Arc<Self>, task: &Task) -> Result<String, Failure> {
        let model = self.seats.get(task.seat()).ok_or_else(|| {
            Failure::new("this run began with more models than are configured now")
        })?;
        let complete = async |chat: &Chat| {
            let text = model.complete(chat, &self.meter).await?;
            self.warn_of_stand_in(task.seat(), &model.model());
            Ok::<_, BackendError>(text)
        };

        let mut shown = task.clone();
        let (chat, first) = loop {
            let Prompt { system, user, .. } = shown.prompt();
            let chat = Chat::new(system, user).with_schema("reply", task.schema());
            match complete(&chat).await {
                Ok(text) => break (chat, self.masked(text).await?),
                Err(error) if error.kind() == ErrorKind::ContextOverflow => {
                    shown = shown.with_less_code().ok_or_else(|| Failure::new(error))?;
                    self.meter.warn(format!(
                        "A request was too long for {}, so it was shown less code. Lower \
                         DESCARTES_CODE_BYTES, or use a model with a longer context.",
                        model.model()
                    ));
                }
                Err(error) => return Err(Failure::new(error)),
            }
        };
        let Err(error) = task.validate(&first) else { return Ok(first) };

        let second = complete(&chat.with_correction(first, error.to_string()))
            .await
            .map_err(Failure::new)?;
        let second = self.masked(second).await?;
        task.validate(&second).map_err(|error| {
            Failure::new(format!(
                "{} twice gave a reply that could not be used ({error}). Use a model that follows \
                 a JSON schema.",
                model.model()
            ))
        })?;
        Ok(second)
    }

    async fn masked(self: &Arc<Self>, reply: String) -> Result<String, Failure> {
        let this = Arc::clone(self);
        let mask = move |services: &Services| Ok(masked_reply(services, this.run.setup(), &reply));
        self.services.blocking(mask).await.map_err(Failure::new)
    }

    /// A panel's seats keep the names that they began with, though a spare or a change of settings
    /// may have put another model in one.
    fn warn_of_stand_in(&self, seat: usize, speaker: &str) {
        if let Audience::Models(names) = self.run.setup().brief.audience()
            && let Some(name) = names.get(seat).filter(|_| names.len() > 1)
            && *name != self.services.mask.text(speaker)
        {
            self.meter.warn(format!(
                "{speaker} now speaks under the name {name} in this run's votes and `sides`."
            ));
        }
    }
}
