use super::app::containers;
use super::examples::*;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "host-path-typo",
    summary: "A `hostPath` looks like a typo for a well-known folder of the node",
    severities: Severities::Warn,
    effect: Effect::AppFails,
    traits: &[Trait::NeedsNoLookup],
    explanation: "The container gets a new, empty folder. If that folder cannot be created, the container does not \
        start. The rule applies if the `mountPath` is a well-known folder of nodes, such as `/lib/modules` or \
        `/var/lib/kubelet`, and the `hostPath` differs from it by one typo.",
    example: Example(&[
        DEPLOYMENT,
        CONTAINER,
        "        image: db
        volumeMounts: [{name: modules, mountPath: /lib/modules}]
      volumes: [{name: modules, hostPath: {path: /lib/moduels}}] # bad
      volumes: [{name: modules, hostPath: {path: /lib/modules}}] # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, _: &Context<'_>, out: &mut Findings<'_>) {
    let mut reported = HashSet::new();
    for mount in containers(workload).iter().flat_map(|container| &container.mounts) {
        let inside = mount.path.strip_prefix("/host").unwrap_or(&mount.path);
        let Some(meant) = CONVENTIONS.often_mounted_node_paths.iter().find(|it| folder::is_same(it, inside)) else {
            continue;
        };
        let Some(volume) = workload.volume(&mount.volume) else { continue };
        let VolumeSource::HostPath { path, .. } = &volume.source else { continue };
        if folder::is_same(path, meant) || text::sure_miss(path, [meant.as_str()]).is_none() || !reported.insert(path) {
            continue;
        }
        let field = workload.path_of(volume).join(path!["path"]);
        let message = format!(
            "The hostPath {} looks like a typo for {meant:?}, so the container would not see that part of the node.",
            text::quoted(path)
        );
        let fix = Fix::new(format!("Write {meant:?}.")).suggesting([Edit::set(field.clone(), meant.as_str())]);
        out.warn(field, message, fix).variant(&volume.name);
    }
}
