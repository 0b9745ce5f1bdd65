use super::data_place::{Unsaved, missed_claim, move_to_volume};
use super::examples::*;
use super::{App, update_drops_mount};
use crate::catalogue::Holds;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "database-without-volume",
    summary: "A database keeps its data in the container or on an emptyDir",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::Latent, Trait::ReadsWholePod],
    explanation: "The database starts empty whenever its pod is replaced. The rule covers known database images in a \
        Deployment or StatefulSet. It does not run in admission. It reports nothing if the loss looks intended. That \
        is the case for a Helm hook, and for a name or namespace with a word such as `test` or `demo`. It is also the \
        case for an emptyDir that is in memory, is filled by an init container, or belongs to one of several replicas.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        CONTAINER,
        POSTGRES,
        MOUNTS,
        MOUNTS_POSTGRES_DATA,
        "      volumes: [{name: data, emptyDir: {}}] # bad
  volumeClaimTemplates: # good
  - metadata: {name: data} # good
    spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::File, Stage::Stored], &Check::Workload(check))];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    if !matches!(workload.kind, Kind::Deployment | Kind::StatefulSet) {
        return;
    }
    let databases = App::servers(workload, cx).into_iter().filter(|app| app.known.image.holds == Holds::Database);
    for app in
        databases.filter(|app| !is_throwaway(workload) && !update_drops_mount::applies(workload, app.container, cx))
    {
        let data_folder = app.data_folder(cx);
        let (path, place, event) = match Unsaved::of(&app, workload, cx) {
            Some(Unsaved::OnEmptyDir(volume)) if !is_meant_as_scratch(workload, volume) => {
                (workload.path_of(volume), format!("on the emptyDir {}", text::quoted(&volume.name)), "pod")
            }
            // If the pod has a PVC, `data-not-on-volume` reports this.
            Some(Unsaved::InContainer) if app.data_area(cx).and(missed_claim(app.container, workload)).is_none() => {
                (workload.path_of_container(app.container).join(path!["image"]), "on no volume".into(), "container")
            }
            _ => continue,
        };
        let message = format!(
            "{} in the container {} has its data folder{} {place}, so the data is lost when the {event} is replaced.",
            app.title(),
            text::quoted(&app.container.name),
            data_folder.map(|path| format!(" {}", text::quoted(path))).unwrap_or_default(),
        );
        let fix = move_to_volume(&app, cx).or(format!(
            "Or, if losing the data is acceptable, annotate the {} with {}: {}.",
            workload.kind,
            keys::IGNORE_ANNOTATION,
            RULE.id
        ));
        out.warn(path, message, fix).variant(&app.container.name);
    }
}

fn is_throwaway(workload: &Workload) -> bool {
    let meta = &workload.metadata;
    let mut words = [&meta.name, &meta.namespace].into_iter().flat_map(|name| name.split(['-', '.']));
    meta.annotation(HELM_HOOK).is_some() || words.any(|word| CONVENTIONS.throwaway_words.iter().any(|it| it == word))
}

/// Replicas can copy the data back to each other.
fn is_meant_as_scratch(workload: &Workload, volume: &PodVolume) -> bool {
    matches!(volume.source, VolumeSource::EmptyDir { is_in_memory: true, .. }) || workload.replicas != Some(1)
}
