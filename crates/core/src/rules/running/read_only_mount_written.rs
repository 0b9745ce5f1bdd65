use super::App;
use super::app::containers;
use super::examples::*;
use super::script::{self, Write};
use crate::catalogue::Holds;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "read-only-mount-written",
    summary: "A container must change files on a read-only mount, such as a ConfigMap",
    severities: Severities::Warn,
    effect: Effect::AppFails,
    traits: &[Trait::NeedsNoLookup, Trait::ReadsWholePod],
    explanation: "ConfigMap, Secret and projected volumes are always read-only, even for root. The rule reports a \
        container whose `command` writes to a read-only mount and depends on the result. It recognises `chmod`, \
        `chown`, `touch`, `cp`, `mv`, `sed -i` and redirection to a file. It reads a script only up to the first \
        branch. The rule also reports a known image that must write to the mounted folder.",
    example: Example(&[
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: scripts, namespace: shop}}\n",
        DEPLOYMENT,
        CONTAINER,
        "        image: db
        command: [sh, -c, chmod +x /scripts/run.sh && /scripts/run.sh] # bad
        command: [/scripts/run.sh] # good
        volumeMounts: [{name: scripts, mountPath: /scripts}]
      volumes: [{name: scripts, configMap: {name: scripts}}] # bad
      volumes: [{name: scripts, configMap: {name: scripts, defaultMode: 0555}}] # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for container in containers(workload).iter().filter(|container| !container.mounts.is_empty()) {
        if cx.any_unknown(container.mounts.iter().map(|mount| mount.path.as_str())) {
            continue;
        }
        let Some((program, mount)) = by_command(workload, container).or_else(|| by_image(workload, container, cx))
        else {
            continue;
        };
        let supplied = workload.volume(&mount.volume).and_then(|volume| volume.source.supplied_as());
        let by_copy =
            "Mount the volume somewhere else, and have an init container copy its files to an emptyDir at this path.";
        let (reason, fix) = match (supplied, program) {
            (Some(field), Some("chmod")) if field != "image" => (
                format!("every {field} volume is read-only"),
                "Remove the chmod, and set the mode with the volume's defaultMode, such as 0555 for a script.",
            ),
            (Some(field), _) => (format!("every {field} volume is read-only"), by_copy),
            (None, _) => ("it is mounted read-only".into(), "Remove readOnly from the mount and from the volume."),
        };
        let act =
            program.map_or("image must change files".into(), |program| format!("command changes files with {program}"));
        let message = format!(
            "In the container {}, the {act} on the mount at {}. That fails, as {reason}.",
            text::quoted(&container.name),
            text::quoted(&mount.path)
        );
        out.warn(workload.path_of_mount(container, mount), message, fix).variant(&container.name);
    }
}

/// The program that writes, if it is in the command, and the mount.
type Clash<'c> = (Option<&'static str>, &'c VolumeMount);

fn by_command<'c>(workload: &Workload, container: &'c Container) -> Option<Clash<'c>> {
    let matters = |write: &Write, mount: &VolumeMount| {
        let lacks_mode = workload.volume(&mount.volume).is_some_and(|volume| !volume.may_have_executables);
        write.is_fatal || (write.program == "chmod" && write.is_run_later && lacks_mode)
    };
    script::writes(container).into_iter().find_map(|write| {
        let below =
            container.mounts.iter().filter(|mount| write.is_recursive && folder::holds(&write.path, &mount.path));
        let mut touched = container.mount_at(&write.path).into_iter().chain(below);
        Some((Some(write.program), touched.find(|mount| is_read_only(workload, mount) && matters(&write, mount))?))
    })
}

fn by_image<'c>(workload: &Workload, container: &'c Container, cx: &Context<'c>) -> Option<Clash<'c>> {
    let app = App::of(container, cx).filter(|app| app.runs_entrypoint() && app.runs_server())?;
    let data_folder = app.data_folder(cx).filter(|_| app.known.image.holds == Holds::Database);
    let mut mounts = app.known.chowns.iter().copied().chain(data_folder).filter_map(|path| app.data_mount(path));
    Some((None, mounts.find(|mount| is_read_only(workload, mount))?))
}

fn is_read_only(workload: &Workload, mount: &VolumeMount) -> bool {
    let volume = workload.volume(&mount.volume);
    mount.read_only || volume.is_some_and(|volume| volume.is_read_only || volume.source.supplied_as().is_some())
}
