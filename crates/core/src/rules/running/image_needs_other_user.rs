use super::App;
use super::examples::*;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "image-needs-other-user",
    summary: "The image's entrypoint runs `chown` on its data, but this `runAsUser` is not allowed to do that",
    severities: Severities::Warn,
    effect: Effect::AppFails,
    traits: &[Trait::NeedsNoLookup, Trait::ReadsWholePod],
    explanation: "Some entrypoints run `chown` to give the data folder to the image's own user, unless they already \
        run as that user. They exit if `chown` fails. Only root may change the owner, and `fsGroup` does not help. The \
        rule covers known images, unless `command` replaces the entrypoint.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        CONTAINER,
        "        image: ghcr.io/nats-nui/nui:0.8.0
        volumeMounts: [{name: data, mountPath: /db}]
      securityContext: {runAsUser: 1000, fsGroup: 1000} # bad
      securityContext: {runAsUser: 1001, fsGroup: 1000} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for app in App::servers(workload, cx).iter().filter(|app| app.runs_entrypoint()) {
        let (Some(user), Some(needed)) = (app.container.user, app.known.chowns_unless_user) else { continue };
        if user == 0 || user == needed {
            continue;
        }
        let message = format!(
            "The container {} has runAsUser: {user}. The entrypoint of {} then runs chown on its data folder, which \
             only root may do, and exits.",
            text::quoted(&app.container.name),
            app.title()
        );
        let fix = format!("Set runAsUser: {needed}, the image's own user, and give the pod an fsGroup if it has none.");
        out.warn(workload.path_of_container(app.container).join(path!["image"]), message, fix)
            .variant(&app.container.name);
    }
}
