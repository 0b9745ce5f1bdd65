use super::App;
use super::app::containers;
use super::data_place::{lasting_claim, may_last};
use super::examples::*;
use crate::catalogue::Holds;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "update-drops-mount",
    summary: "An update removes the PVC from a folder that the app still uses",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::PlannedAsRow, Trait::NeedsNoLookup, Trait::ReadsWholePod],
    explanation: "The app then starts empty, and loses what it writes. The rule reports the update if the PVC \
        contained the data folder of a known image. It also reports the update if one of the container's variables \
        still names a folder that was on the PVC, and nothing is mounted there after the update.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        BOUND_CLAIM,
        STATEFUL_SET,
        CONTAINER,
        POSTGRES,
        MOUNTS,
        MOUNTS_POSTGRES_DATA,
        USES_DATA,
        STATEFUL_SET,
        CONTAINER,
        POSTGRES,
        "        volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data, subPath: data}] # good
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}] # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

/// If a container has more variables with paths than this, only the first ones are checked.
const MAX_PATHS: usize = 50;

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for container in containers(workload) {
        let Some((claim, mount)) = dropped(workload, container, cx) else { continue };
        let message = format!(
            "The container {} no longer mounts the PVC {} at {}, and still uses that folder. The app starts there \
             without its data, and loses what it writes.",
            text::quoted(&container.name),
            text::quoted(claim),
            text::quoted(&mount.path)
        );
        let fix = "Put the volume and its mount back before you apply this. If a chart renders it, check whether the \
            chart's persistence values have changed.";
        out.warn(workload.path_of_container(container).join(path!["name"]), message, fix).involving(ObjectRef::new(
            Kind::PersistentVolumeClaim,
            &workload.metadata.namespace,
            claim,
        ));
    }
}

/// Whether this rule reports the container. If so, the other rules about its data skip it.
pub(super) fn applies(workload: &Workload, container: &Container, cx: &Context<'_>) -> bool {
    dropped(workload, container, cx).is_some()
}

/// The PVC, and the mount that it had.
fn dropped<'a>(workload: &Workload, container: &Container, cx: &Context<'a>) -> Option<(&'a str, &'a VolumeMount)> {
    let stored: &Workload = cx.before?.as_a().filter(|_| !container.is_init && !workload.is_job())?;
    let earlier = containers(stored).iter().find(|earlier| earlier.name == container.name)?;
    if cx.any_unknown(container.mounts.iter().map(|mount| mount.path.as_str())) {
        return None;
    }
    let app = App::of(container, cx).filter(|app| app.known.image.holds != Holds::Cache);
    let data_folder = app.as_ref().and_then(|app| app.data_folder(cx));
    let paths = container.env.iter().filter_map(|variable| match &variable.value {
        VariableValue::Path(path) => Some(&**path),
        _ => None,
    });
    let unmounted = paths.take(MAX_PATHS).filter(|path| container.mount_at(path).is_none());
    let unsaved = data_folder.filter(|path| !container.mount_at(path).is_some_and(|it| may_last(workload, it)));
    unsaved.into_iter().chain(unmounted).find_map(|path| {
        let mount = earlier.mount_at(path).filter(|mount| !mount.read_only)?;
        let claim = lasting_claim(stored, stored.volume(&mount.volume)?)?;
        let has_moved = container.mounts.iter().any(|own| own.volume == mount.volume && may_last(workload, own));
        (!has_moved || Some(path) == unsaved).then_some((claim, mount))
    })
}
