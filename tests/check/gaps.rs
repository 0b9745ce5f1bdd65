//! If `check` cannot read part of the input, it says so. It does not report a missing name that the part could define.

use crate::support::{CLASS, Checked, Folder, check, check_case, claim};

fn wanting(class: &str) -> String {
    format!("{}  storageClassName: {class}\n", claim("data", "ReadWriteOnce"))
}

#[test]
fn a_template_hides_the_kinds_that_it_could_hold() {
    let checked = check_case("catch-one-template-mutes-all", &["--whole-cluster"]);
    checked.notes(&["No ConfigMap is reported as missing", "tools/chart/templates/note.yaml"]);
    assert_eq!(checked.rules(), ["class-not-found", "missing-source", "missing-dependency"]);

    let beside = |text: &str| -> Checked {
        Folder::with(&[("claim.yaml", &wanting("fast")), ("gap.yaml", text)]).check(&["--whole-cluster", "."])
    };
    for (template, note) in [
        ("kind: StorageClass\n", "No StorageClass is"),
        ("kind: List\nitems:\n  - kind: \"StorageClass\" # ours\n", "No StorageClass is"),
        ("kind: {{ .Values.kind }}\n", "Nothing is"),
        ("kind: Service\n---\n{{ toYaml .Values.extra }}\n", "Nothing is"),
    ] {
        beside(&format!("{{{{ if .Values.on }}}}\n{template}{{{{ end }}}}\n")).is_clean().notes(&[note, "gap.yaml"]);
    }
    beside("{{ if .Values.on }}\nkind: Issuer\nref:\n  kind: {{ .kind }}\n{{ end }}\n")
        .finds("class-not-found", "fast");

    let broken = |kind: &str| beside(&format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: a\n"));
    broken("ConfigMap").cannot_read(&["No ConfigMap is"]).finds("class-not-found", "fast");
    assert!(broken("StorageClass").cannot_read(&["No StorageClass is"]).findings.is_empty());
}

#[test]
fn a_variable_hides_the_names_that_it_could_become() {
    let checked = check_case("catch-variable-name-mutes-kind", &["--whole-cluster"]);
    checked.notes(&["No HelmRelease is reported as missing if its name could match \"${APP}-proxy\""]);
    assert_eq!(checked.rules(), ["missing-source", "missing-dependency"]);

    for (name, fits, other) in
        [("${TIER}-ssd", "fast-ssd", "fast"), ("gp-${N:=3}", "gp-2", "io-2"), ("a-$TIER_1-b", "a-x-b", "a-x")]
    {
        let reports = |class| {
            let input = format!("{}---\n{}", CLASS.replace("gp3", &format!("'{name}'")), wanting(class));
            check(&["--whole-cluster"], &input).rules().contains(&"class-not-found")
        };
        assert!(!reports(fits) && reports(other), "{name}");
    }
}
