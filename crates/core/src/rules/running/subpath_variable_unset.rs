use super::app::containers;
use super::examples::*;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "subpath-variable-unset",
    summary: "A `subPathExpr` uses a variable that the container does not have",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[Trait::NeedsNoLookup, Trait::ReadsWholePod],
    explanation: "The kubelet does not create the container if the variable is missing or empty. The image's own \
        variables do not count. Not reported for a container with `envFrom`.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        TEMPLATE,
        CONTAINER,
        "        image: db
        env: [{name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}] # good
        volumeMounts: [{name: data, mountPath: /data, subPathExpr: $(POD_NAME)}]
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(check)];

fn check(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for container in containers(workload).iter().filter(|container| !container.has_env_from) {
        let mut mounts = container.mounts.iter().filter(|mount| !mount.sub_path_expr.is_empty()).peekable();
        let names = || container.env.iter().map(Variable::name);
        if mounts.peek().is_none() || cx.any_unknown(names()) {
            continue;
        }
        let values: HashMap<_, _> = container.env.iter().map(|variable| (variable.name(), &variable.value)).collect();
        let is_unset =
            |name: &&str| values.get(name).map_or(!may_be_of_service(name), |it| **it == VariableValue::Empty);
        let Some((mount, name)) = mounts.find_map(|it| Some((it, references(&it.sub_path_expr).find(is_unset)?)))
        else {
            continue;
        };
        let message = format!(
            "The container {} cannot start, as its subPathExpr uses the variable {}, which has no value in its env.{}",
            text::quoted(&container.name),
            text::quoted(name),
            text::did_you_mean(text::near_miss(name, names()))
        );
        let fix = "Give the variable a value under the container's env, or correct its name.";
        // `check` would treat the expression itself as a placeholder, and drop a finding on that field.
        out.warn(workload.path_of_mount(container, mount).join(path!["mountPath"]), message, fix).variant(name);
    }
}

/// The names in `$(NAME)`. `$$` is a plain dollar sign.
fn references(expression: &str) -> impl Iterator<Item = &str> {
    let starts = expression.split("$$").flat_map(|part| part.split("$(").skip(1));
    starts.filter_map(|rest| Some(rest.split_once(')')?.0)).filter(|name| !name.contains(['$', '{']))
}

/// The kubelet adds variables with these names for each Service.
fn may_be_of_service(name: &str) -> bool {
    name.contains("_SERVICE_") || name.contains("_PORT")
}
