use super::App;
use super::data_place::lasting_claim;
use super::examples::*;
use crate::model::parse_duration;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "retention-without-size",
    summary: "Prometheus keeps its data for longer than its default, with no limit on the size",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::Latent, Trait::NeedsNoLookup, Trait::ReadsWholePod],
    explanation: "Prometheus then deletes old data only by age. It can fill its PVC, and after that it stores no more \
        data. The rule reports a known image whose arguments raise the retention time and set no retention size.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        CONTAINER,
        "        image: prom/prometheus:v3.4.0
        args:
        - --storage.tsdb.path=/prometheus
        - --storage.tsdb.retention.time=90d
        - --storage.tsdb.retention.size=8GB # good
        volumeMounts: [{name: data, mountPath: /prometheus}]
      securityContext: {fsGroup: 65534}
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for app in App::servers(workload, cx) {
        let Some(flags) = app.known.image.retention.as_ref().filter(|it| app.argument(&it.size).is_none()) else {
            continue;
        };
        let time = app.argument(&flags.time).and_then(|time| parse_duration(time).ok());
        let Some(days) = time.map(|time| time.as_secs() / 86_400).filter(|days| *days > flags.default_days) else {
            continue;
        };
        let Some(mount) = app.data_folder(cx).and_then(|path| app.data_mount(path)) else { continue };
        if workload.volume(&mount.volume).and_then(|volume| lasting_claim(workload, volume)).is_none() {
            continue;
        }
        let message = format!(
            "{} in the container {} keeps {days} days of data and has no retention size, so nothing stops it from \
             filling the volume {}.",
            app.title(),
            text::quoted(&app.container.name),
            text::quoted(&mount.volume)
        );
        let setting = match workload.metadata.controller() {
            Some(owner) => format!("the retention size in the {}", text::object(&owner.kind, "", &owner.name)),
            None => flags.size.clone(),
        };
        let fix = format!(
            "Set {setting} to about 80% of the PVC's size. Above that size, the oldest data is deleted, so grow the \
             PVC first if you need all the data."
        );
        out.warn(workload.path_of_mount(app.container, mount), message, fix).variant(&app.container.name);
    }
}
