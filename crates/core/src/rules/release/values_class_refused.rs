use crate::catalogue::PredictedObject;
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "values-class-refused",
    summary: "The API server would refuse a StorageClass that the chart creates from the values",
    severities: Severities::DenyOrWarn,
    effect: Effect::ApplyFails,
    traits: &[Trait::AppliesToFragment],
    explanation: "The rule reports a number or a boolean in `parameters` or `annotations` that the chart does not \
        quote. It also reports a `reclaimPolicy` or `volumeBindingMode` that does not exist. In both cases, the class \
        is never created. The rule covers only the charts that storage-gate knows. If storage-gate cannot see all of \
        the values, the result is only a warning.",
    example: Example(&[
        "apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: app, namespace: shop}
spec: {interval: 1h, url: \"oci://charts.example.com/longhorn\"}
",
        RELEASE,
        "  values:\n    persistence:\n      reclaimPolicy: retain # bad\n      reclaimPolicy: Retain # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::ChartClass(check)];

const CHOICES: [(&str, [&str; 2]); 2] =
    [("reclaimPolicy", ["Delete", "Retain"]), ("volumeBindingMode", ["Immediate", "WaitForFirstConsumer"])];

fn check(predicted: &PredictedObject, _: &Context<'_>, out: &mut Findings<'_>) {
    for (path, value) in &predicted.unquoted {
        let key = text::quoted(path.keys().next_back().unwrap_or_default());
        let message = format!("The value of {key} is not a string, so the API server would refuse the class.");
        out.deny(path.clone(), message, Fix::new("Put it in quotes.").suggesting([Edit::set(path.clone(), &**value)]));
    }
    let Some(class) = predicted.object.as_a::<Class>() else { return };
    for (field, choices @ [one, other]) in CHOICES {
        if class.written(field).is_some_and(|value| !choices.contains(&value)) {
            let message = format!("There is no such {field}, so the API server would refuse the class.");
            out.deny(path![field], message, format!("Use {one} or {other}."));
        }
    }
}
