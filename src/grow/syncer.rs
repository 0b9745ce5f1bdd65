//! The controller that applies an object again by itself: Flux, Argo CD or k3s.

use serde_json::Value;

use crate::action::{Failure, Live, Objects};
use crate::doctor::Applications;
use crate::model::{Kind, ObjectRef};

pub struct Syncer {
    /// For the middle of a sentence.
    pub name: String,
    /// `false` also where that is not known.
    pub is_suspended: bool,
    /// Whether it answers a refused change by deleting the object or its release.
    pub forces: bool,
}

impl Syncer {
    fn unknown(name: impl Into<String>) -> Self {
        Self { name: name.into(), is_suspended: false, forces: false }
    }
}

pub async fn of(live: &Live, objects: &Objects) -> Result<Option<Syncer>, Failure> {
    match live.meta().manager() {
        Some(id) if id.kind.is_flux() => flux(&id, live, objects).await.map(Some),
        _ if let Some(argo) = argo(live, objects).await? => Ok(Some(argo)),
        Some(release) if release.kind == Kind::HelmRecord => k3s(&release, objects).await,
        _ => Ok(None),
    }
}

async fn flux(id: &ObjectRef, live: &Live, objects: &Objects) -> Result<Syncer, Failure> {
    // One that is absent may be in another cluster, and apply to this one.
    let spec = match objects.get(id).await {
        Err(Failure::Forbidden(_)) => Value::Null,
        stored => stored?.map(|mut stored| stored.json["spec"].take()).unwrap_or_default(),
    };
    Ok(Syncer {
        name: format!("the {id}"),
        is_suspended: spec["suspend"] == true,
        forces: spec["force"] == true
            || spec["upgrade"]["force"] == true
            || spec["upgrade"]["remediation"]["strategy"] == "uninstall"
            || live.meta().has_flux_mark("force", "enabled"),
    })
}

async fn argo(live: &Live, objects: &Objects) -> Result<Option<Syncer>, Failure> {
    let stored = match objects.list(Kind::Application, "", |_| true).await {
        Err(Failure::Forbidden(_)) => Vec::new(),
        stored => stored?,
    };
    let mut applications = Applications::default();
    for application in &stored {
        applications.add(application.object.reference(), &application.json.to_string());
    }
    let forces = live.meta().has_sync_option("Force=true");
    let id = applications.of(&live.object);
    let Some(application) = stored.iter().find(|application| Some(&application.object.reference()) == id) else {
        // Argo CD often runs in another cluster.
        let is_argo = |entry: &Value| entry["manager"].as_str().is_some_and(|name| name.starts_with("argocd"));
        let is_marked =
            live.meta().argo_instance().is_some() || live.items("/metadata/managedFields").iter().any(is_argo);
        return Ok(is_marked.then(|| Syncer { forces, ..Syncer::unknown("Argo CD") }));
    };
    let automated = &application.json["spec"]["syncPolicy"]["automated"];
    Ok(Some(Syncer {
        name: format!("the {}", application.object.reference()),
        is_suspended: (automated.is_null() || automated["enabled"] == false)
            && application.json["operation"].is_null()
            && application.json["status"]["operationState"]["phase"] != "Running",
        forces: forces || application.items("/spec/syncPolicy/syncOptions").iter().any(|option| option == "Force=true"),
    }))
}

/// By default, k3s uninstalls a release whose upgrade failed.
async fn k3s(release: &ObjectRef, objects: &Objects) -> Result<Option<Syncer>, Failure> {
    let installs = |chart: &_| crate::doctor::release_of_k3s(chart).as_ref() == Some(release);
    let name = match objects.list(Kind::K3sHelmChart, "", installs).await {
        Err(Failure::Forbidden(_)) => Some("possibly k3s, whose HelmCharts you may not list,".into()),
        charts => charts?.first().map(|chart| format!("the {}", chart.object.reference())),
    };
    Ok(name.map(|name| Syncer { forces: true, ..Syncer::unknown(name) }))
}
