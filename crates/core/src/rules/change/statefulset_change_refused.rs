use super::difference::{self, CLAIM_FIELDS, Difference, path_of};
use crate::rules::prelude::*;
use crate::rules::shared::template_advice;

pub static RULE: Rule = Rule {
    id: "statefulset-change-refused",
    summary: "The update changes the claim templates of a stored StatefulSet",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[Trait::RefusedAsInvalid, Trait::PlannedAsRow],
    explanation: "Kubernetes rejects any change in `volumeClaimTemplates`, even to a label. It also rejects changes \
        to `selector`, `serviceName` and `podManagementPolicy`. For a larger size, the fix shows the `grow` command, \
        which grows the PVCs and the template while the pods keep running.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        STATEFUL_SET,
        POD,
        TEMPLATE,
        STATEFUL_SET,
        POD,
        "  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 40Gi}}} # bad
    spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Update(check)];

const METADATA_FIELDS: [&str; 4] = ["namespace", "labels", "annotations", "finalizers"];

fn check(update: &Update<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((stored, _)) = update.of::<Workload>().filter(|_| update.new.kind == Kind::StatefulSet) else { return };
    let list = path!["spec", "volumeClaimTemplates"];
    let [old, new] = [update.stored_json, update.new_json].map(|json| list.find_in(json).unwrap_or(&Value::Null));
    let is_unknown = |list| Value::is_string(list) || cx.any_unknown(templates(list).map(|(name, _)| name));
    if is_unknown(old) || is_unknown(new) {
        return;
    }
    let mut removed: HashMap<_, _> = templates(old).collect();
    let by_path: HashMap<_, _> = stored.templates.iter().map(|template| (&template.path, template)).collect();
    let positions: HashMap<_, _> = templates(old).map(|(name, _)| name).zip(0_usize..).collect();
    let (mut added, mut grown, mut differences) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (name, template)) in templates(new).enumerate() {
        let Some(before) = removed.remove(name) else {
            added.push(name);
            continue;
        };
        let spec = CLAIM_FIELDS.iter().map(|keys| path!["spec"].join(path_of(keys)));
        for field in spec.chain(METADATA_FIELDS.map(|key| path!["metadata", key])) {
            let at = list.join(path![index]).join(field.clone());
            for change in difference::between(field.find_in(before), field.find_in(template), at, cx) {
                let size = Size::new(change.new.clone().unwrap_or_default());
                match by_path.get(&list.join(path![positions[name]])) {
                    Some(own) if change.is_size() && own.claim.size().is_below(&size) => {
                        grown.push((*own, size, change))
                    }
                    _ => differences.push(change),
                }
            }
        }
    }
    let selector = difference::in_field(update, path!["spec", "selector"], cx);
    let keeps_pods = selector.is_empty();
    differences.extend(selector);
    for field in ["serviceName", "podManagementPolicy"] {
        differences.extend(difference::in_field(update, path!["spec", field], cx));
    }

    let of_list = |what: String| {
        let message = format!("The update {what}, and Kubernetes refuses any change to a stored volumeClaimTemplates.");
        Some((list.clone(), message))
    };
    let refusal = if !removed.is_empty() {
        of_list(format!("removes the claim template {}", text::listed(removed.keys().copied())))
    } else if !added.is_empty() {
        of_list(format!("adds the claim template {}", text::listed(added.iter().copied())))
    } else if let Some((_, _, change)) = grown.first() {
        of_list(change.to_string()).map(|(_, message)| (change.path.clone(), message))
    } else if templates(old).map(|(name, _)| name).ne(templates(new).map(|(name, _)| name)) {
        of_list("reorders the claim templates".into())
    } else {
        difference::refusal(&differences, Kind::StatefulSet)
    };
    let Some((path, message)) = refusal else { return };
    let fix = if !removed.is_empty() {
        template_advice::KEEP_TEMPLATE.into()
    } else if !keeps_pods {
        "Keep the selector, or add a second StatefulSet with another name and copy the data over.".into()
    } else if grown.is_empty() || !added.is_empty() {
        let is_label = |change: &Difference| change.path.keys().any(|key| key == "labels" || key == "annotations");
        let only_labels = added.is_empty() && !differences.is_empty() && differences.iter().all(is_label);
        if only_labels { template_advice::UNDO_LABELS } else { template_advice::UNDO }.into()
    } else {
        let grown: Vec<_> = grown.iter().map(|(template, size, _)| (*template, size)).collect();
        let others = differences.first().map(|change| format!("Also undo the change to {}.", change.path));
        others.into_iter().fold(template_advice::grow(stored, &grown, false, cx), Fix::or)
    };
    out.deny(path, message, fix);
}

/// Each claim template, with its name.
fn templates(list: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let items = list.as_array().into_iter().flatten();
    items.map(|template| (template["metadata"]["name"].as_str().unwrap_or_default(), template))
}
