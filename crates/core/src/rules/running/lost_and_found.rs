use super::examples::*;
use super::new_disk::NewDisk;
use super::{App, lost_and_found_fix};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lost-and-found",
    summary: "The app needs an empty data folder, but a new disk contains `lost+found`",
    severities: Severities::Warn,
    effect: Effect::AppFails,
    traits: &[Trait::ReadsWholePod],
    explanation: "`mkfs.ext4` creates the folder `lost+found`. PostgreSQL and MySQL 5.7 refuse to set up a database in \
        a folder that contains it. The rule covers known images, on drivers that are known not to change a disk after \
        `mkfs`. It reports nothing if an init container or another workload mounts the volume, or if the volume is a \
        copy of another volume. Only `doctor` reports a bound PVC.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        CONTAINER,
        POSTGRES,
        "        env: [{name: PGDATA, value: /var/lib/postgresql/data/data}] # good
        volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for app in App::servers(workload, cx).iter().filter(|app| app.known.refuses_lost_and_found && app.runs_entrypoint())
    {
        let Some(data_folder) = app.data_folder(cx) else { continue };
        let is_top = |mount: &&VolumeMount| mount.is_whole_volume() && folder::is_same(&mount.path, data_folder);
        let Some(mount) = app.data_mount(data_folder).filter(is_top) else { continue };
        let new = workload.volume(&mount.volume).and_then(|volume| NewDisk::of(workload, volume, cx));
        let Some(NewDisk { disk, filesystem }) = new.filter(NewDisk::has_lost_and_found) else { continue };
        let message = format!(
            "{} in the container {} needs an empty data folder at its first start, but {} is the top folder of {}, \
             where {filesystem} puts lost+found.",
            app.title(),
            text::quoted(&app.container.name),
            text::quoted(&mount.path),
            disk.name(),
        );
        let fix = lost_and_found_fix(app.container, mount, cx);
        out.warn(workload.path_of_mount(app.container, mount), message, fix).related = disk.related();
    }
}
