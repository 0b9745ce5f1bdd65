use super::app::containers;
use super::data_place::lasting_claim;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "backup-volume-not-found",
    summary: "Velero's `backup-volumes` annotation names a volume that the pod does not have",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::Latent, Trait::NeedsNoLookup, Trait::ReadsWholePod],
    explanation: "The annotation lists names from the pod's `volumes`, not names of PVCs. The names need commas and no \
        spaces between them. Velero skips any other name. The rule reports nothing if the annotation also names every \
        PVC volume of the pod.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        "  template:
    metadata:
      labels: {app: db}
      annotations: {backup.velero.io/backup-volumes: data-db-0} # bad
      annotations: {backup.velero.io/backup-volumes: data} # good
    spec:
      containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

const ANNOTATION: &str = "backup.velero.io/backup-volumes";

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(list) = workload.pod_annotations.get(ANNOTATION).and_then(|list| cx.value(list).present()) else { return };
    let names = || workload.volumes.iter().map(|volume| volume.name.as_str());
    if containers(workload).is_empty() || cx.any_unknown(names()) {
        return;
    }
    let (listed, existing): (HashSet<_>, HashSet<_>) = (list.split(',').collect(), names().collect());
    let Some(wrong) = list.split(',').find(|name| !name.is_empty() && !existing.contains(name)) else { return };
    let claims =
        workload.volumes.iter().filter_map(|volume| Some((volume.name.as_str(), lasting_claim(workload, volume)?)));
    let left_out = Vec::from_iter(claims.filter(|(volume, _)| !listed.contains(volume)));
    if left_out.is_empty() {
        return;
    }
    let volumes = || left_out.iter().map(|(volume, _)| *volume);
    let by_claim = left_out.iter().find(|(_, claim)| *claim == wrong.trim()).map(|(volume, _)| *volume);
    let mut path = workload.pod_path();
    path.0.pop();
    let path = path.join(path!["metadata", "annotations", ANNOTATION]);
    let fix = match by_claim.or_else(|| text::near_miss(wrong, volumes())) {
        Some(meant) => {
            let names = Vec::from_iter(list.split(',').map(|name| if name == wrong { meant } else { name }));
            Fix::new(format!("Write {}, the volume's name in the pod.", text::quoted(meant)))
                .suggesting([Edit::set(path.clone(), names.join(","))])
        }
        None => {
            format!("Name the pod's volumes. The annotation leaves out these PVC volumes: {}.", text::listed(volumes()))
                .into()
        }
    };
    let message = format!(
        "The annotation {ANNOTATION} names {}, which is not a volume of the pod, so Velero backs up nothing for it.",
        text::quoted(wrong)
    );
    out.warn(path, message, fix).variant(wrong);
}
