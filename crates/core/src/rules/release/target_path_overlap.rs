use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "target-path-overlap",
    summary: "A `targetPath` and the inline values set the same key",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "Which value wins depends on the Flux version and on the other `valuesFrom` entries. From Flux 2.4, \
        the first entry wins over a nested inline value. So a nested inline placeholder for the first entry is not \
        reported.",
    example: Example(&[
        "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, stringData: {token: x}}\n---\n",
        SOURCE,
        RELEASE,
        "  valuesFrom: [{kind: Secret, name: login, valuesKey: token, targetPath: token}]
  values:
    user: shop
    token: change-me # bad
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, _: &Context<'_>, out: &mut Findings<'_>) {
    for (index, from) in release.spec.values_from.iter().enumerate().filter(|(_, from)| !from.target_path.is_empty()) {
        let Some(target) = FieldPath::from_helm_set(&from.target_path) else { continue };
        // Flux merges the inline values again at the end. Only the first entry writes into the inline maps themselves.
        let wins = index == 0 && target.0.len() > 1 && target.find_in(&release.spec.values).is_some();
        if !wins && sets(&release.spec.values, &target) {
            out.warn(
                path!["spec", "valuesFrom", index, "targetPath"],
                format!(
                    "The inline values set {} too, and which one wins depends on the Flux version.",
                    text::quoted(&from.target_path)
                ),
                "Set it in one place only.",
            )
            .variant(&from.target_path);
        }
    }
}

/// Whether the values set the path, or replace one of its parents.
fn sets(values: &Value, target: &FieldPath) -> bool {
    let mut at = values;
    for step in &target.0 {
        at = match (step, at) {
            (Step::Key(key), Value::Object(section)) if let Some(child) = section.get(&**key) => child,
            (Step::Key(_), Value::Object(_) | Value::Null) => return false,
            // Lists are replaced whole, never merged.
            _ => return !std::ptr::eq(at, values),
        };
    }
    true
}
