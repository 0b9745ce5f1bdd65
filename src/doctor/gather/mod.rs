//! All of `doctor`'s I/O: paged lists, the kubelets' statistics and logs, and one dry run, with the user's own credentials.

mod logs;
mod one_pod;
mod probe;
mod progress;

use std::cell::RefCell;

use kube::api::ListParams;

use self::progress::Progress;
use super::facts::{Attachment, Facts, GateState, HelmRecords, NotChecked, Pod, Pods, missed_kind};
use super::quote;
use crate::cluster::snapshot::{self, Coverage, Scope, Unread};
use crate::cluster::usage::Usage;
use crate::cluster::{Listing, ReadError, Reader};
use crate::prelude::*;

const RECORD_IN_CONFIG_MAP: &str = "Helm release in a ConfigMap";
const EVENT: &str = "Event";
const ATTACHMENT: &str = "VolumeAttachment";

#[derive(Clone, Copy, PartialEq)]
pub enum Rights {
    /// The user's own permissions. Whatever the user may not read is listed as not checked.
    User,
    /// The permissions of `audit`. It does not read Secrets, ConfigMaps or kubelets. It sends no dry run, because a dry
    /// run counts as a write.
    Audit,
}

/// `focus` is the one object that the user asks about.
pub async fn gather(
    reader: &Reader,
    namespace: Option<String>,
    focus: Option<ObjectRef>,
    rights: Rights,
) -> anyhow::Result<Facts> {
    let version = reader.version().await.context("cannot reach the cluster")?;
    let progress = Progress::new(rights == Rights::User);
    let read = async |near: &str| {
        let mut facts = Facts::new(version, namespace.clone());
        facts.is_for_tenants = rights == Rights::Audit;
        facts.pods.focus.clone_from(&focus);
        read_lists(reader, &mut facts, rights, near, &progress).await.map(|()| facts)
    };
    let pod = focus.as_ref().filter(|id| id.kind == Kind::Pod);
    let mut facts = read(pod.map_or("", |pod| &pod.namespace)).await?;
    if let Some(pod) = pod
        && !one_pod::read_volumes(reader, &mut facts, pod).await?
    {
        facts = read("").await?;
    }
    read_installers(reader, &mut facts, &progress).await;
    facts.add_competing_bare_pods();
    if let Some(name) = &facts.namespace
        && facts.cluster.ask(&Query::key(Kind::Namespace, "", name)).is_absent()
    {
        let hint = text::did_you_mean(text::near_miss(name, facts.cluster.store.all(Kind::Namespace).names()));
        anyhow::bail!("there is no namespace {}.{hint}", text::quoted(name));
    }
    ensure_focus_exists(&facts)?;
    if facts.flux.iter().any(|(_, object)| object.status.failure().and_then(missed_kind).is_some()) {
        facts.served = reader.discover().await.context("cannot read the kinds that the cluster serves")?;
    }
    facts.gate = match rights {
        Rights::User => {
            progress.show("Reading the Secrets and ConfigMaps that classes, releases and waiting pods name");
            read_references(reader, &mut facts).await?;
            read_helm_errors(reader, &mut facts.helm).await;
            progress.show("Asking the kubelets for volume usage and the logs of crashed containers");
            read_kubelets(reader, &mut facts).await;
            progress.show("Testing the webhook with a dry run");
            probe::gate(reader, &facts).await
        }
        Rights::Audit => GateState::NotChecked("the audit sends no dry run".into()),
    };
    for (kind, unread) in &facts.cluster.unread {
        let is_listed = Kind::listed().any(|listed| listed == *kind);
        facts.not_checked.push(not_checked(
            kind.name(),
            unread,
            is_listed && kind.is_namespaced() && facts.namespace.is_none() && rights == Rights::User,
        ));
    }
    facts.not_checked.sort();
    Ok(facts)
}

fn ensure_focus_exists(facts: &Facts) -> anyhow::Result<()> {
    let Some(id) = facts.focus() else { return Ok(()) };
    let known: Vec<_> = match id.kind {
        Kind::Pod => facts.pods.iter().map(|pod| pod.id.clone()).collect(),
        Kind::HelmRecord => facts.helm.0.keys().cloned().collect(),
        kind => facts.cluster.store.all(kind).objects().iter().map(Object::reference).collect(),
    };
    if known.contains(id) {
        return Ok(());
    }
    let is_unread =
        facts.cluster.unread.contains_key(&id.kind) || facts.not_checked.iter().any(|not| not.kind == id.kind.name());
    ensure!(!is_unread, "cannot list {}, so the {id} was not checked", id.kind.plural());
    let hint = match known.iter().find(|other| other.name == id.name) {
        Some(other) => format!(" There is one in the namespace {}; add -n.", quoted(&other.namespace)),
        None => text::did_you_mean(text::near_miss(
            &id.name,
            known.iter().filter(|it| it.namespace == id.namespace).map(|it| &*it.name),
        )),
    };
    bail!("there is no {id}.{hint}")
}

/// If `near` is not empty, Pods, PVCs and Helm's records are read only in that namespace, and no PV is read.
async fn read_lists(
    reader: &Reader,
    facts: &mut Facts,
    rights: Rights,
    near: &str,
    progress: &Progress,
) -> anyhow::Result<()> {
    let namespaces = BTreeSet::from_iter(facts.namespace.as_deref());
    let can_narrow = namespaces.is_empty() && rights == Rights::User;
    let k3s = RefCell::new(&mut facts.k3s);
    let (everywhere, nearby) = (Scope::everywhere(&namespaces), Scope { wanted: near, fallback: &namespaces });
    let kinds = Kind::listed().filter(|kind| near.is_empty() || *kind != Kind::PersistentVolume);
    let kinds = kinds.map(|kind| (kind, if kind == Kind::PersistentVolumeClaim { nearby } else { everywhere }));
    let objects = facts.cluster.load(reader, kinds, |object, json| {
        progress.count(object.kind.name());
        facts.flux.add(object, json) && facts.unsettled.add(object, json) && k3s.borrow_mut().add(object.kind, json)
    });
    let helm = RefCell::new(&mut facts.helm);
    let records = async |kind: Kind| {
        if rights == Rights::Audit {
            return Ok(Coverage::default());
        }
        let add = |json: &str| {
            progress.count(Kind::HelmRecord.name());
            helm.borrow_mut().add(kind, json)
        };
        read_core(
            reader,
            kind.plural(),
            ListParams::default().labels(crate::cluster::helm_record::SELECTOR),
            true,
            nearby,
            add,
        )
        .await
    };
    let events = read_core(reader, "events", ListParams::default().fields("type=Warning"), false, everywhere, |json| {
        progress.count(EVENT);
        facts.events.add(json)
    });
    let mut bare_pods = Vec::new();
    let pods = read_core(reader, Kind::Pod.plural(), ListParams::default(), false, nearby, |json| {
        progress.count(Kind::Pod.name());
        facts.pods.add(json).map(|bare| bare_pods.extend(bare)).is_ok() && k3s.borrow_mut().add(Kind::Pod, json)
    });
    let attachments = async { Ok(read_attachments(reader, &mut facts.attachments).await) };
    let ((), secrets, config_maps, events, pods, attachments) =
        tokio::try_join!(objects, records(Kind::Secret), records(Kind::ConfigMap), events, pods, attachments)?;
    anyhow::ensure!(
        facts.cluster.has_listed_anything(),
        "you do not have permission to list anything that doctor reads, so nothing was checked{}",
        if can_narrow { "; if you have permissions in one namespace, try -n" } else { "" }
    );
    bare_pods.into_iter().for_each(|pod| facts.cluster.store.insert(pod));
    facts.not_checked.extend(attachments.map(|unread| not_checked(ATTACHMENT, &unread, false)));
    let records = [(Kind::HelmRecord.name(), secrets), (RECORD_IN_CONFIG_MAP, config_maps)];
    for (kind, coverage) in records.into_iter().chain([(EVENT, events), (Kind::Pod.name(), pods)]) {
        facts.not_checked.extend(coverage.unread.map(|unread| not_checked(kind, &unread, can_narrow)));
    }
    Ok(())
}

/// Argo CD's Applications and the HelmCharts of k3s, where the cluster serves them.
async fn read_installers(reader: &Reader, facts: &mut Facts, progress: &Progress) {
    let (only, facts) = (facts.namespace.clone(), RefCell::new(facts));
    for kind in [Kind::Application, Kind::K3sHelmChart, Kind::HelmChartConfig] {
        let list = async |namespace: &str| {
            let mut all_decoded = true;
            let each = |json: &str| {
                progress.count(kind.name());
                all_decoded &= facts.borrow_mut().add_installer(kind, json);
            };
            reader.list_json(&Listing::all(kind).within(namespace), each).await?;
            Ok(all_decoded)
        };
        let coverage =
            snapshot::list_where_allowed(Scope::everywhere(&BTreeSet::from_iter(only.as_deref())), list).await;
        let unread = coverage.map_or_else(|error| Some(Unread::Failed(error)), |coverage| coverage.unread);
        let name = NotChecked::name_of(kind);
        // A config counts only beside a chart, and is in the same namespace.
        let is_config = kind == Kind::HelmChartConfig;
        let mut facts = facts.borrow_mut();
        facts.cluster.store.set_complete(kind, is_config && unread.is_none());
        let matters = !is_config || !facts.cluster.store.all(Kind::K3sHelmChart).objects().is_empty();
        facts.not_checked.extend(unread.filter(|_| matters).map(|unread| not_checked(name, &unread, false)));
    }
}

/// Lists part of a namespaced resource of the core group. `add` tells whether it could decode an object.
async fn read_core(
    reader: &Reader,
    resource: &str,
    params: ListParams,
    metadata_only: bool,
    scope: Scope<'_>,
    add: impl FnMut(&str) -> bool,
) -> anyhow::Result<Coverage> {
    let add = RefCell::new(add);
    let list = async |namespace: &str| {
        let within = if namespace.is_empty() { String::new() } else { format!("namespaces/{namespace}/") };
        let mut all_decoded = true;
        let each = |json: &str| all_decoded &= add.borrow_mut()(json);
        reader.list_path(&format!("/api/v1/{within}{resource}"), params.clone(), metadata_only, each).await?;
        Ok(all_decoded)
    };
    snapshot::list_where_allowed(scope, list).await.with_context(|| format!("cannot list {resource}"))
}

/// The pods with storage in a namespace, or in all if it is empty. Tells whether each could be decoded.
pub async fn read_pods(reader: &Reader, namespace: &str, into: &mut Pods) -> Result<bool, ReadError> {
    let mut all_decoded = true;
    reader.list_json(&Listing::all(Kind::Pod).within(namespace), |json| all_decoded &= into.add(json).is_ok()).await?;
    Ok(all_decoded)
}

/// Returns why some were not read.
async fn read_attachments(reader: &Reader, into: &mut Vec<Attachment>) -> Option<Unread> {
    let mut all_decoded = true;
    let each = |json: &str| all_decoded &= serde_json::from_str(json).map(|attachment| into.push(attachment)).is_ok();
    match reader.list_path("/apis/storage.k8s.io/v1/volumeattachments", ListParams::default(), false, each).await {
        Ok(_) => (!all_decoded).then_some(Unread::Undecodable),
        Err(ReadError::Forbidden(reason)) => Some(Unread::Forbidden(reason)),
        Err(error) => Some(Unread::Failed(error)),
    }
}

/// A release whose record cannot be read is still reported as failed.
async fn read_helm_errors(reader: &Reader, records: &mut HelmRecords) {
    for revision in records.0.values_mut().filter(|revision| revision.has_failed()) {
        let record = Listing::all(revision.record.kind).within(&revision.record.namespace).named(&revision.record.name);
        let _ = reader.list_json(&record, |json| revision.read_description(json)).await;
    }
}

async fn read_kubelets(reader: &Reader, facts: &mut Facts) {
    let (only, focus) = (facts.namespace.clone(), facts.focus().cloned());
    let unready: HashSet<_> = facts.unsettled.of_kind(Kind::Node).map(|(id, _)| &id.name).collect();
    let is_wanted = |pod: &Pod| {
        let is_in_focus = focus.as_ref().is_none_or(|id| match id.kind {
            Kind::Pod => *id == pod.id,
            Kind::Node => id.name == pod.node,
            _ => true,
        });
        is_in_focus && !unready.contains(&pod.node) && only.as_ref().is_none_or(|only| *only == pod.id.namespace)
    };
    let usage = Usage::read(reader, facts.pods.nodes_with_claims(is_wanted));
    let pods = facts.pods.iter_mut().filter(|pod| is_wanted(pod));
    let (usage, unread_logs) = tokio::join!(usage, logs::read(reader, pods, crate::clock::now()));
    facts.not_checked.extend(unread_logs);
    facts.not_checked.extend(usage.unread.clone().map(|reason| NotChecked { kind: NotChecked::USAGE, reason }));
    facts.usage = usage;
}

async fn read_references(reader: &Reader, facts: &mut Facts) -> anyhow::Result<()> {
    let objects = facts.referrers();
    facts.cluster.load_references(reader, &objects).await.context("cannot read a Secret or ConfigMap")
}

fn not_checked(kind: &'static str, unread: &Unread, namespace_may_help: bool) -> NotChecked {
    let reason = match unread {
        Unread::Forbidden(_) if namespace_may_help => {
            "you do not have permission to list them in all namespaces; try -n".into()
        }
        Unread::Forbidden(_) => "you do not have permission to list them".into(),
        other => quote::on_one_line(&other.to_string()),
    };
    NotChecked { kind, reason }
}
