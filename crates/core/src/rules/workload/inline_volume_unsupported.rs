use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "inline-volume-unsupported",
    summary: "An inline volume cannot be mounted",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "An inline `csi` volume needs a CSIDriver object with `Ephemeral` in its `volumeLifecycleModes`. An \
        inline volume of an in-tree plugin needs a Kubernetes version that still has the plugin. `gitRepo` is off by \
        default from Kubernetes 1.33, and cannot be turned on from 1.36.",
    example: Example(&[
        "apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: vault.example.com}
spec: {volumeLifecycleModes: [Persistent]} # bad
spec: {volumeLifecycleModes: [Ephemeral]} # good
",
        DEPLOYMENT,
        POD,
        "      volumes: [{name: data, csi: {driver: vault.example.com}}]\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for volume in workload.volumes.iter().filter(|volume| volume.is_used && workload.runs_pods()) {
        let fault = match &volume.source {
            VolumeSource::Csi(driver) if !driver.is_empty() => of_driver(driver, cx),
            VolumeSource::Plugin(field) if field == "gitRepo" => of_git_repo(cx),
            VolumeSource::Plugin(field) => of_plugin(field, cx),
            _ => None,
        };
        if let Some((problem, fix)) = fault {
            let message = format!("The volume {} cannot be mounted: {problem}", text::quoted(&volume.name));
            out.warn(workload.path_of(volume), &message, fix).variant(message);
        }
    }
}

fn of_driver(name: &str, cx: &Context<'_>) -> Option<(String, Fix)> {
    let quoted = text::quoted(name);
    match cx.cluster.get::<CsiDriver>(Kind::CSIDriver, "", name) {
        Known::Absent => Some((
            format!("there is no CSIDriver {quoted}.{}", cx.cluster.likely_match(Kind::CSIDriver, "", name)),
            Fix::in_cluster("Install the driver, or correct its name."),
        )),
        Known::Present(driver) if !driver.spec.volume_lifecycle_modes.iter().any(|mode| mode == "Ephemeral") => Some((
            format!(
                "the CSIDriver {quoted} does not have Ephemeral in volumeLifecycleModes, which inline volumes need."
            ),
            "Use a PVC or an ephemeral volumeClaimTemplate, or install the driver with inline volumes turned on."
                .into(),
        )),
        _ => None,
    }
}

fn of_git_repo(cx: &Context<'_>) -> Option<(String, Fix)> {
    let problem = match cx.version.minor {
        ..33 => return None,
        33..36 => {
            "from Kubernetes 1.33, gitRepo volumes work only if the kubelet has the feature gate GitRepoVolumeDriver \
             on."
        }
        36.. => "Kubernetes 1.36 turned gitRepo volumes off, and no feature gate turns them on.",
    };
    Some((problem.into(), "Use an emptyDir volume, and clone the repository into it with an init container.".into()))
}

fn of_plugin(field: &str, cx: &Context<'_>) -> Option<(String, Fix)> {
    let gone = cx.catalogue.plugin_of_field(field)?.removed_in?;
    (cx.version >= gone).then(|| {
        (format!("Kubernetes {gone} removed the {field} plugin."), "Use a PVC of that storage's CSI driver.".into())
    })
}
