//! The analysis that goes on behind the pages.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde::Serialize;
use tabiya_analysis::Engine;
use tabiya_app::{Coaching, Error, Report, Upkeep};
use tabiya_store::{Library, Player};
use tokio::sync::watch;
use utoipa::ToSchema;

use crate::state::{App, lock};

/// Judging every move takes hours, which nobody should spend unasked.
const STINT: Duration = Duration::from_secs(600);
const REPORT_INTERVAL: Duration = Duration::from_secs(2);
const SNAPSHOT_INTERVAL: Duration = Duration::from_secs(3);
/// The most findings in each list of the report.
const FINDINGS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Activity {
    Running,
    Paused,
    Complete,
    Failed { error: String },
}

pub struct Analysis {
    /// Whether the engine may work. Each message begins the work anew.
    is_wanted: watch::Sender<bool>,
    activity: Mutex<Activity>,
    report: Mutex<Option<Arc<Report>>>,
}

impl Analysis {
    pub fn new(is_wanted: bool) -> Self {
        Self {
            is_wanted: watch::Sender::new(is_wanted),
            activity: Mutex::new(Self::at_start(is_wanted)),
            report: Mutex::default(),
        }
    }

    fn at_start(is_wanted: bool) -> Activity {
        if is_wanted { Activity::Running } else { Activity::Paused }
    }

    pub fn set_wanted(&self, is_wanted: bool) {
        *lock(&self.activity) = Self::at_start(is_wanted);
        self.is_wanted.send_replace(is_wanted);
    }

    pub fn restart(&self) {
        let is_wanted = *self.is_wanted.borrow();
        self.set_wanted(is_wanted);
    }

    pub fn activity(&self) -> Activity {
        lock(&self.activity).clone()
    }

    pub fn report(&self) -> Option<Arc<Report>> {
        lock(&self.report).clone()
    }

    fn publish(&self, coaching: Option<&Coaching>) {
        let report = coaching.map(|coaching| Arc::new(coaching.report_of_top(FINDINGS)));
        *lock(&self.report) = report;
    }
}

pub fn spawn(app: &Arc<App>) {
    app.spawn::<()>(async |app, library| {
        let mut wishes = app.analysis.is_wanted.subscribe();
        loop {
            let is_wanted = *wishes.borrow_and_update();
            tokio::select! {
                biased;
                _ = wishes.changed() => continue,
                ending = stint(app, library, is_wanted) => {
                    let activity = ending.unwrap_or_else(|error| Activity::Failed { error: error.to_string() });
                    if wishes.has_changed().is_ok_and(|is_outdated| !is_outdated) {
                        *lock(&app.analysis.activity) = activity;
                    }
                }
            }
            let _ = wishes.changed().await;
        }
    });
    // Picks up the analysis's verdicts, and what commands have stored.
    app.spawn::<()>(async |app, library| {
        loop {
            tokio::time::sleep(SNAPSHOT_INTERVAL).await;
            let old = app.snapshots.latest();
            // A library that fails is reported by the next request.
            let _ =
                app.snapshots.renew(library, app.now()).and_then(|()| app.book(library).map(drop));
            let new = app.snapshots.latest();
            if (&old.player, old.decisions) != (&new.player, new.decisions) {
                app.analysis.restart();
            }
        }
    });
}

async fn stint(app: &App, library: &Library, is_wanted: bool) -> Result<Activity, Error> {
    let mut upkeep = Upkeep::open(library, &Player::default(), &app.engines, app.now())?;
    app.analysis.publish(upkeep.coaching());
    if !is_wanted {
        return Ok(Activity::Paused);
    }
    let mut due = Instant::now() + REPORT_INTERVAL / 2;
    let publish = |coaching: &Coaching| {
        let (started, progress) = (Instant::now(), coaching.progress());
        if started >= due || progress.settled == progress.total {
            app.analysis.publish(Some(coaching));
            due = Instant::now() + REPORT_INTERVAL.max(20 * started.elapsed());
        }
    };
    let ending = tokio::time::timeout(STINT, upkeep.run(|| app.now(), publish)).await;
    app.analysis.publish(upkeep.coaching());
    let stranger = library
        .analysis()?
        .map(|(engine, _)| engine)
        .filter(|engine| engine != app.engines.identity());
    Ok(match (ending.ok().transpose()?, stranger) {
        (None, _) => Activity::Paused,
        (_, Some(engine)) => Activity::Failed {
            error: format!(
                "new games are not analysed, as the analysis so far is by another engine ({engine}); serve with that one, or switch by running tabiya coach"
            ),
        },
        _ => Activity::Complete,
    })
}
