//! The controller that applies an object again by itself: Flux, Argo CD or k3s.

use serde_json::Value;

use crate::action::{Failure, Live, Objects};
use crate::doctor::Applications;
use crate::model::{Install, Kind, Object, ObjectRef};

pub struct Syncer {
    /// For the middle of a sentence.
    pub name: String,
    /// Also `false` if we cannot tell.
    pub is_suspended: bool,
    /// Whether it answers a refused change by deleting the object or its release.
    pub forces: bool,
}

pub async fn of(live: &Live, objects: &Objects) -> Result<Option<Syncer>, Failure> {
    let (meta, mut index) = (live.meta(), Applications::default());
    // Argo CD's mark may be the one that is left over, and one syncer that is not suspended is enough.
    if let Some(id) = meta.manager().filter(|id| id.kind.is_flux())
        && let running @ Syncer { is_suspended: false, .. } = flux(&id, live, objects).await?
    {
        return Ok(Some(running));
    }
    let applications = if_allowed(objects.list(Kind::Application, "", |_| true).await)?.unwrap_or_default();
    for application in &applications {
        index.add(application.object.reference(), &application.json.to_string());
    }
    let charts = match meta.helm_record() {
        Some(release) => {
            let installs = |chart: &Object| Install::of(chart).is_some_and(|install| install.record() == release);
            if_allowed(objects.list(Kind::K3sHelmChart, "", installs).await)?
        }
        None => Some(Vec::new()),
    };
    let installer = charts.iter().flatten().next().map(|chart| chart.object.reference());
    let is_argo = |entry: &Value| entry["manager"].as_str().is_some_and(|name| name.starts_with("argocd"));
    let is_forced_by_argo = meta.has_sync_option("Force=true");
    let (name, forces) = match meta.manager_in_cluster(index.of(&live.object).cloned(), installer) {
        Some(id) if id.kind.is_flux() => return flux(&id, live, objects).await.map(Some),
        Some(id) if let Some(application) = applications.iter().find(|it| it.object.reference() == id) => {
            return Ok(Some(argo(application, is_forced_by_argo)));
        }
        // By default, k3s uninstalls a release whose upgrade failed.
        Some(id) if id.kind == Kind::K3sHelmChart => (format!("the {id}"), true),
        // Argo CD often runs in another cluster.
        _ if meta.argo_instance().is_some() || live.items("/metadata/managedFields").iter().any(is_argo) => {
            ("Argo CD".into(), is_forced_by_argo)
        }
        _ if charts.is_none() => ("possibly k3s, whose HelmCharts you cannot list,".into(), true),
        _ => return Ok(None),
    };
    Ok(Some(Syncer { name, is_suspended: false, forces }))
}

fn if_allowed<T>(read: Result<T, Failure>) -> Result<Option<T>, Failure> {
    if matches!(read, Err(Failure::Forbidden(_))) { Ok(None) } else { read.map(Some) }
}

async fn flux(id: &ObjectRef, live: &Live, objects: &Objects) -> Result<Syncer, Failure> {
    // If the Flux object is absent, it may be in another cluster and apply to this one.
    let stored = if_allowed(objects.get(id).await)?.flatten();
    let spec = stored.map(|mut stored| stored.json["spec"].take()).unwrap_or_default();
    Ok(Syncer {
        name: format!("the {id}"),
        is_suspended: spec["suspend"] == true,
        forces: spec["force"] == true
            || spec["upgrade"]["force"] == true
            || spec["upgrade"]["remediation"]["strategy"] == "uninstall"
            || live.meta().has_flux_mark("force", "enabled"),
    })
}

fn argo(application: &Live, forces: bool) -> Syncer {
    let automated = &application.json["spec"]["syncPolicy"]["automated"];
    Syncer {
        name: format!("the {}", application.object.reference()),
        is_suspended: (automated.is_null() || automated["enabled"] == false)
            && application.json["operation"].is_null()
            && application.json["status"]["operationState"]["phase"] != "Running",
        forces: forces || application.items("/spec/syncPolicy/syncOptions").iter().any(|option| option == "Force=true"),
    }
}
