use super::data_place::{Unsaved, missed_claim, move_to_volume};
use super::examples::*;
use super::{App, update_drops_mount};
use crate::catalogue::Holds;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "data-not-on-volume",
    summary: "The pod has a PVC, but the app writes its data somewhere else",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::Latent, Trait::NeedsNoLookup, Trait::ReadsWholePod],
    explanation: "The app works until its container is replaced, and then starts empty. If the image declares the data \
        folder as a `VOLUME`, a mount above that folder does not help, because containerd puts a temporary folder \
        there. The rule covers known images, except caches. It reports nothing if a command or a configuration file \
        may move the data folder.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        CONTAINER,
        POSTGRES,
        MOUNTS,
        "        - {name: data, mountPath: /var/lib/postgresql} # bad
        - {name: data, mountPath: /var/lib/postgresql/data, subPath: data} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for app in App::servers(workload, cx).iter().filter(|app| app.known.image.holds != Holds::Cache) {
        let (Some(data_folder), Some(Unsaved::InContainer)) = (app.data_area(cx), Unsaved::of(app, workload, cx))
        else {
            continue;
        };
        let Some((volume, mount)) = missed_claim(app.container, workload) else { continue };
        if update_drops_mount::applies(workload, app.container, cx) {
            continue;
        }
        let above = app.container.mount_at(data_folder);
        let hidden = above.and_then(|mount| Some((mount, app.volume_hiding(mount, data_folder)?)));
        let (mount, cause) = match (hidden, mount) {
            (Some((mount, hiding)), _) => {
                let (hiding, path) = (text::quoted(hiding), text::quoted(&mount.path));
                (Some(mount), format!("the image's VOLUME {hiding} hides that part of the mount at {path}"))
            }
            (None, Some(mount)) => (Some(mount), format!("the PVC is mounted at {}", text::quoted(&mount.path))),
            (None, None) => (None, format!("no container mounts the volume {}", text::quoted(&volume.name))),
        };
        let message = format!(
            "{} in the container {} keeps its data under {}, but {cause}. The data is lost when the container is \
             replaced.{}",
            app.title(),
            text::quoted(&app.container.name),
            text::quoted(data_folder),
            misspelt_variable(app).unwrap_or_default(),
        );
        let mut fix = move_to_volume(app, cx);
        if let Some(variable) = app.known.data_env.first() {
            fix = fix.or(format!(
                "Or, if the PVC already has the data, take that backup and then set {variable} to its folder there."
            ));
        }
        let path = mount.map_or_else(
            || workload.path_of(volume),
            |mount| workload.path_of_mount(app.container, mount).join(path!["mountPath"]),
        );
        out.warn(path, message, fix).variant(&app.container.name);
    }
}

fn misspelt_variable(app: &App<'_>) -> Option<String> {
    let wanted = app.known.data_env.iter().find(|name| app.container.variable(name).is_none())?;
    let written = text::sure_miss(wanted, app.container.env.iter().map(Variable::name))?;
    Some(format!(" The variable {} may be a typo for {wanted}.", text::quoted(written)))
}
