//! What a pod's status says: how far it has come, which containers keep crashing, and why it was evicted.

use serde::Deserialize;

use super::app_error::AppError;
use super::status::{TimedCondition, condition};
use crate::model::{Workload, unix_seconds};

/// The kubelet's and the runtime's words for a mount that keeps a container from being created.
const ABOUT_MOUNTS: [&str; 4] = ["subPath", "missing value for ", "error mounting ", "failed to mkdir "];
/// The kubelet's words for an eviction that is about disk.
const ABOUT_DISK: [&str; 6] = [
    "Usage of EmptyDir volume",
    "local ephemeral storage limit",
    "ephemeral local storage usage",
    "low on resource: ephemeral-storage",
    "low on resource: inodes",
    "DiskPressure",
];

/// After a run of this length, the kubelet too forgets the crashes before it.
const BACKOFF_RESET_SECONDS: i64 = 600;

#[derive(PartialEq)]
pub enum Phase {
    /// With the scheduler's reasons, if it has given any.
    Unplaced(String),
    /// It has a node, and nothing shows that its volumes are mounted.
    Placed {
        kubelet_has_begun: bool,
    },
    /// The node has its volumes, and cannot mount one into a container. With the error.
    BadMount(String),
    /// Its volumes are mounted into its containers.
    Mounted,
    Ended,
}

/// The last failed run of a container that is restarted.
pub struct Crash {
    pub container: String,
    /// How long that run lasted, in seconds.
    pub lasted: i64,
    /// When the next run began, if it is still going.
    pub running_since: Option<i64>,
    /// Whether the kubelet counts that run as the previous one.
    pub is_previous: bool,
    pub log: Log,
}

impl Crash {
    /// A container that runs again counts as crashing until it has clearly outlasted its last run.
    pub fn goes_on(&self, now: i64) -> bool {
        self.running_since.is_none_or(|since| now - since < (2 * self.lasted).clamp(120, BACKOFF_RESET_SECONDS))
    }

    /// Whether the kubelet still counts it.
    pub fn is_recent(&self, now: i64) -> bool {
        self.running_since.is_none_or(|since| now - since < BACKOFF_RESET_SECONDS)
    }
}

#[derive(PartialEq)]
pub enum Log {
    NotAsked,
    Unreadable,
    /// With its storage error, if it has one.
    Read(Option<AppError>),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    phase: String,
    reason: String,
    message: String,
    conditions: Vec<TimedCondition>,
    init_container_statuses: Vec<Container>,
    container_statuses: Vec<Container>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Container {
    name: String,
    restart_count: u32,
    state: State,
    last_state: State,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    waiting: Option<Run>,
    running: Option<Run>,
    terminated: Option<Run>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Run {
    reason: String,
    message: String,
    exit_code: i64,
    started_at: Option<String>,
    finished_at: Option<String>,
}

impl Run {
    fn started(&self) -> Option<i64> {
        unix_seconds(self.started_at.as_deref()?)
    }

    fn lasted(&self) -> Option<i64> {
        Some(unix_seconds(self.finished_at.as_deref()?)? - self.started()?)
    }
}

impl Container {
    /// While the kubelet backs off, the error is only in the last run.
    fn mount_error(&self) -> Option<&str> {
        let last = self.state.terminated.as_ref().or(self.last_state.terminated.as_ref());
        let last = last.filter(|run| run.reason == "StartError" && self.state.running.is_none());
        let mut errors = self.state.waiting.iter().chain(last).map(|run| run.message.as_str());
        errors.find(|error| ABOUT_MOUNTS.iter().any(|words| error.contains(words)))
    }

    fn crash(&self, pod: &Workload) -> Option<Crash> {
        let run = self.state.terminated.as_ref().or(self.last_state.terminated.as_ref())?;
        let repeats = self.state.waiting.is_some() || self.restart_count > u32::from(self.state.running.is_some());
        // Other reasons are a reboot, a lack of memory or a failed start.
        (repeats && run.exit_code != 0 && run.reason == "Error").then(|| Crash {
            container: self.name.clone(),
            lasted: run.lasted().unwrap_or_default(),
            running_since: self.state.running.as_ref().map(|run| run.started().unwrap_or_default()),
            is_previous: self.state.terminated.is_none(),
            log: error_in(&run.message, &self.name, pod).map_or(Log::NotAsked, |error| Log::Read(Some(error))),
        })
    }
}

/// The storage error in a log of this container.
pub fn error_in(log: &str, container: &str, pod: &Workload) -> Option<AppError> {
    let container = pod.containers.iter().find(|own| own.name == container)?;
    AppError::find(log, |path| container.mount_at(path).is_some())
}

impl Status {
    fn containers(&self) -> impl Iterator<Item = &Container> + Clone {
        self.init_container_statuses.iter().chain(&self.container_statuses)
    }

    /// The kubelet creates the sandbox once the volumes are mounted, and again after a reboot.
    fn sandbox(&self) -> Option<&TimedCondition> {
        condition(&self.conditions, "PodReadyToStartContainers")
    }

    pub fn phase(&self, has_node: bool) -> Phase {
        let has_sandbox = self.sandbox().map(TimedCondition::is_true);
        let is_unstarted = |container: &Container| {
            let wait = container.state.waiting.as_ref();
            wait.is_some_and(|wait| matches!(&*wait.reason, "ContainerCreating" | "PodInitializing"))
        };
        if matches!(&*self.phase, "Succeeded" | "Failed") {
            Phase::Ended
        } else if !has_node {
            let verdict = condition(&self.conditions, "PodScheduled");
            Phase::Unplaced(verdict.map(|verdict| verdict.message.clone()).unwrap_or_default())
        } else if let Some(error) = self.containers().find_map(Container::mount_error) {
            Phase::BadMount(error.to_owned())
        } else if has_sandbox.unwrap_or(self.phase == "Running" || !self.containers().all(is_unstarted)) {
            Phase::Mounted
        } else {
            Phase::Placed { kubelet_has_begun: !self.container_statuses.is_empty() }
        }
    }

    /// When the scheduling condition last changed, or the pod lost its sandbox.
    pub fn since(&self) -> Option<i64> {
        let lost = self.sandbox().filter(|sandbox| !sandbox.is_true());
        condition(&self.conditions, "PodScheduled").into_iter().chain(lost).filter_map(TimedCondition::since).max()
    }

    /// Whether the pod has run, and no part of it is still running.
    pub fn has_stopped(&self) -> bool {
        self.containers().any(|container| container.state.terminated.is_some())
            && self.containers().all(|container| container.state.running.is_none())
            && !self.sandbox().is_some_and(TimedCondition::is_true)
    }

    pub fn crashes(&self, pod: &Workload) -> Vec<Crash> {
        self.containers().filter_map(|container| container.crash(pod)).collect()
    }

    /// The kubelet's words, if it has evicted the pod because of disk.
    pub fn disk_eviction(&self) -> Option<String> {
        let is_about_disk = self.reason == "Evicted" && ABOUT_DISK.iter().any(|words| self.message.contains(words));
        is_about_disk.then(|| self.message.clone())
    }
}
