//! Files that are not plain manifests, such as templates and patches, cause no false finding.

use crate::support::{CLASS, Checked, Folder, INDENTED, check, check_case, claim, gate, repository};
use rig::tools;

const DRIVER: &str = "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}\n";
const RESIZE: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n\
    spec: {resources: {requests: {storage: 9Gi}}}\n";

#[test]
fn what_is_skipped_is_counted_with_its_reason() {
    let folder = Folder::with(&[
        ("class.yaml", &format!("{CLASS}parameters:\n  tagSpecification_1: \"claim={{{{ .PVCName }}}}\"\n")),
        ("chart/Chart.yaml", "apiVersion: v2\nname: shop\n"),
        ("chart/templates/claim.yaml", &claim("\"{{ .Release.Name }}\"", "Wrong")),
        ("loose.yaml", &format!("{{{{- if .Values.on }}}}\n{CLASS}{INDENTED}{{{{- end }}}}\n")),
        ("name.yaml", &format!("{CLASS}{INDENTED}reclaimPolicy: {{{{ policy }}}}\n")),
        ("tsconfig.json", "{\n  // strict\n  \"a\": [1,],\n}"),
        ("README.md", "# Shop: {"),
        (".git/broken.yaml", "{"),
    ]);
    std::os::unix::fs::symlink(".", folder.0.path().join("loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.0.path().join("dangling")).unwrap();
    folder.check(&[".", "class.yaml"]).is_clean().notes(&[
        "Skipped 6 files: 3 unrendered templates, 2 with no Kubernetes object, 1 not named .yaml, .yml or .json.",
        "Checked 1 object in 1 file",
    ]);
}

#[test]
fn variables_are_unknown_values() {
    let class =
        format!("{CLASS}allowVolumeExpansion: ${{EXPAND}}\nreclaimPolicy: $POLICY\nparameters:\n  iops: ${{IOPS}}\n");
    let claim = claim("\"${APP}-data\"", "\"${MODE:=ReadWriteOnce}\"").replace("1Gi", "\"${SIZE}\"");
    check(&["--whole-cluster"], &format!("{DRIVER}---\n{class}---\n{claim}  storageClassName: ${{CLASS}}\n"))
        .is_clean();
    check(&[], &format!("{CLASS}parameters:\n  tpye: ${{TYPE}}\n")).finds("unknown-parameter", "\"type\"");
}

#[test]
fn nothing_is_absent_while_something_could_be_it() {
    let wants = format!("{DRIVER}---\n{}  storageClassName: fast\n", claim("data", "ReadWriteOnce"));
    check(&[], &wants).is_clean();
    check(&["--whole-cluster"], &wants).finds("class-not-found", "\"fast\"");
    check(&["--whole-cluster"], &format!("{wants}---\n{}", CLASS.replace("gp3", "\"${NAME}\""))).is_clean();
    let folder = Folder::with(&[("claim.yaml", &wants), ("class.yaml", "{{ include \"class\" . }}\n")]);
    folder.check(&["--whole-cluster", "."]).is_clean().notes(&["Nothing is reported as missing"]);
}

#[test]
fn a_patch_is_not_an_incomplete_object() {
    let folder = Folder::with(&[
        ("production/kustomization.yaml", "patches:\n- path: sizes/big.yaml\n"),
        ("production/sizes/big.yaml", RESIZE),
        ("base/kustomization.yaml", "resources: [claim.yaml]\n"),
        ("base/claim.yaml", RESIZE),
        ("size-patch.yaml", RESIZE),
    ]);
    folder
        .check(&["production/sizes/big.yaml", "size-patch.yaml"])
        .is_clean()
        .notes(&["2 objects treated as Kustomize patches"]);
    folder.check(&["base"]).finds("missing-field", "spec.accessModes");
    check(&[], RESIZE).finds("missing-field", "spec.accessModes");
    check(&[], &format!("{RESIZE}---\n{}", claim("data", "ReadWriteOnce"))).is_clean();
    check(&[], &format!("{RESIZE}$patch: delete\n")).is_clean();
}

#[test]
fn a_field_that_a_patch_sets_is_not_judged_in_the_base() {
    let patch = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: {storageClassName: gp3}\n";
    let base = format!("{DRIVER}---\n{CLASS}---\n{}", claim("data", "ReadWriteOnce"));
    let folder = Folder::with(&[("base/all.yaml", &base), ("production/class.yaml", patch)]);
    folder.check(&["--whole-cluster", "base"]).finds("no-default-class", "no default");
    folder.check(&["--whole-cluster", "."]).is_clean();
}

#[test]
fn a_mistake_that_is_wrong_in_a_patch_too_is_a_warning() {
    let patch = format!("{}{INDENTED}", CLASS.replace("provisioner: ebs.csi.aws.com\n", ""));
    let checked = Folder::with(&[("patch.yaml", &patch)]).check(&["."]);
    let finding = checked.finds("misplaced-field", "Move reclaimPolicy");
    assert!(finding.severity == "warn" && !finding.says("provisioner: \"\""), "{finding:#?}");
}

#[test]
fn a_name_defined_twice_means_the_nearest_definition() {
    let shared = format!("{}  storageClassName: gp3\n", claim("data", "ReadWriteMany"));
    let folder = Folder::with(&[
        ("aws/class.yaml", CLASS),
        ("aws/claim.yaml", &shared),
        ("lab/class.yaml", &CLASS.replace("ebs.csi.aws.com", "nfs.example.com")),
        ("lab/claim.yaml", &shared),
        ("apps/claim.yaml", &shared),
    ]);
    assert_eq!(folder.check(&["."]).finds("driver-refuses-claim", "ReadWriteMany").file, "aws/claim.yaml");
}

#[test]
fn an_object_without_a_namespace_may_end_up_in_any() {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app, namespace: shop}\n\
        spec: {chartRef: {kind: OCIRepository, name: app}}\n---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\n";
    check(&["--whole-cluster"], &format!("{release}metadata: {{name: app}}\n")).is_clean();
    check(&["--whole-cluster"], &format!("{release}metadata: {{name: app, namespace: flux}}\n"))
        .finds("missing-source", "There is an OCIRepository of that name in the namespace \"flux\".");
}

#[test]
fn the_configuration_and_the_ignore_annotation_apply() {
    let unquoted = format!("{CLASS}parameters: {{encrypted: true}}\n");
    let folder =
        Folder::with(&[("class.yaml", &unquoted), ("trial", "mode: warn"), ("off", "rules: {invalid-field: off}")]);
    assert_eq!(folder.check(&["class.yaml", "--config=trial"]).finds("invalid-field", "Quote it").severity, "warn");
    folder.check(&["class.yaml", "--config=off"]).is_clean();
    check(&[], &unquoted.replace("gp3}", "gp3, annotations: {storage-gate.dev/ignore: invalid-field}}")).is_clean();
}

#[test]
fn a_broken_file_that_is_no_manifest_is_named_and_fails_only_when_asked_for() {
    let folder = Folder::with(&[
        ("class.yaml", CLASS),
        ("compose.yaml", "services:\n  web:\n   image: a\n    ports: [80]\n"),
        ("log.json", "{\"level\": \"info\"}\npanic: at the end\n"),
    ]);
    folder.check(&["."]).is_clean().notes(&["is not a manifest: compose.yaml:4: ", "is not a manifest: log.json:2: "]);
    folder.check(&["class.yaml", "compose.yaml"]).cannot_read(&["compose.yaml:4:"]);
    folder.write("slip.yaml", CLASS.replace("kind:", "kind"));
    folder.check(&["."]).cannot_read(&["error: slip.yaml:"]);
}

#[test]
fn input_without_any_object_is_exit_2() {
    let template = "{{ include \"class\" . }}\n";
    for nothing in
        ["", "---\n# Source: shop\n", "Error: no chart\n", "{apiVersion: v1, kind: List, items: []}", template]
    {
        check(&[], nothing).cannot_read(&["<stdin>: there is no Kubernetes object to check"]);
        let folder = Folder::with(&[("empty/a.yaml", nothing), ("class.yaml", CLASS)]);
        folder.check(&["empty"]).cannot_read(&["empty: there is no Kubernetes object to check"]);
        folder.check(&["class.yaml", "empty/a.yaml"]).is_clean().notes(&["Skipped 1 file"]);
        for pipe in ["-", "/dev/stdin"] {
            Checked::of(&mut folder.command(&["class.yaml", pipe]), nothing).cannot_read(&["did the command"]);
        }
    }
    check(&[], "{apiVersion: v1, kind: Service, metadata: {name: web}}").is_clean();
}

#[test]
fn an_object_in_another_namespace_is_no_patch() {
    let within =
        |namespace: &str, object: &str| object.replace("name: data", &format!("name: data, namespace: {namespace}"));
    let base = within("shop", &claim("data", "ReadWriteOnce").replace("1Gi", "10GB"));
    let folder = Folder::with(&[("shop.yaml", &base), ("billing.yaml", &within("billing", RESIZE))]);
    assert_eq!(folder.check(&["."]).rules(), ["missing-field", "invalid-field"]);
    folder.write("patch.yaml", within("billing", RESIZE));
    folder.check(&["shop.yaml", "patch.yaml"]).finds("invalid-field", "not a quantity");
    folder.write("patch.yaml", within("shop", RESIZE));
    folder.check(&["shop.yaml", "patch.yaml"]).is_clean();
}

#[test]
fn a_class_that_is_defined_twice_still_exists() {
    let classes = format!("{CLASS}---\n{}", CLASS.replace("ebs.csi.aws.com", "example.com/b")).replace("gp3", "fast");
    let input = format!("{DRIVER}---\n{classes}---\n{}  storageClassName: fsat\n", claim("data", "ReadWriteOnce"));
    check(&["--whole-cluster"], &input).finds("class-not-found", "Did you mean \"fast\"? Existing classes: \"fast\".");
}

#[test]
fn every_form_of_placeholder_is_unknown_to_a_drivers_requirements() {
    let class = |value: &str| format!("{CLASS}parameters: {{ext4ClusterSize: \"16384\", ext4BigAlloc: \"{value}\"}}\n");
    check(&[], &class("false")).finds("driver-requirement", "ext4BigAlloc");
    for placeholder in ["$(BIG)", "${BIG}", "$BIG", "{{ .Values.big }}", "ENC[AES256_GCM,data:a]"] {
        check(&[], &class(placeholder)).is_clean();
    }
}

#[test]
fn kinds_that_are_only_looked_up_are_counted_and_cause_no_note() {
    let objects = [
        ("kustomize.config.k8s.io/v1beta1", "Kustomization"),
        ("storage.k8s.io/v1beta1", "VolumeAttributesClass"),
        ("helm.cattle.io/v1", "HelmChart"),
        ("source.toolkit.fluxcd.io/v1", "HelmChart"),
        ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"),
        ("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
    ]
    .map(|(version, kind)| format!("{{apiVersion: {version}, kind: {kind}, metadata: {{name: a}}, $patch: merge}}\n"));
    let checked = check(&["--whole-cluster"], &objects.join("---\n"));
    assert_eq!(checked.is_clean().output.stderr, "Checked 6 objects in 1 file: 0 errors, 0 warnings.\n");
}

#[test]
fn an_excluded_file_is_not_read_and_is_no_gap() {
    let wants = format!("{}  storageClassName: fast\n", claim("data", "ReadWriteOnce"));
    let folder = Folder::with(&[("apps/claim.yaml", &wants), ("apps/old/class.yaml", &CLASS.replace("kind:", "kind"))]);
    for glob in ["apps/old", "./apps/old/", "**/class.yaml", "*/o??"] {
        let checked = folder.check(&["--whole-cluster", ".", "--exclude", glob, "--exclude", "other"]);
        checked.notes(&["Left out by --exclude: 1 path."]).finds("class-not-found", "\"fast\"");
    }
    folder.check(&["apps/claim.yaml", "apps/old/class.yaml", "--exclude=apps/old"]).is_clean();
    folder.check(&[".", "--exclude=*.yaml"]).cannot_read(&["apps/old/class.yaml"]);
}

#[test]
fn strict_fails_on_a_warning() {
    let unitless = claim("data", "ReadWriteOnce").replace("1Gi", "10m");
    assert_eq!(check(&[], &unitless).output.code, Some(0));
    assert_eq!(check(&["--strict"], &unitless).output.code, Some(1));
    check(&["--strict"], CLASS).is_clean();
}

#[test]
fn what_works_in_public_repositories_is_quiet() {
    for case in [
        "quiet-alias-as-key",
        "quiet-chart-quotes-env",
        "quiet-json-patch-fills-base",
        "quiet-namespace-overridden",
        "quiet-not-kubernetes",
        "quiet-placeholder-for-targetPath",
        "quiet-scaffold",
        "quiet-unlisted-file",
    ] {
        check_case(case, &[]).is_clean();
    }
}

#[test]
fn an_argo_parameter_that_is_null_names_no_class() {
    let with = |value: &str| {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a, namespace: argocd}}\nspec:\n  \
            destination: {{name: in-cluster, namespace: shop}}\n  \
            source: {{chart: app, helm: {{parameters: [{{name: persistence.storageClass, {value}}}]}}}}\n"
        );
        let class = CLASS.replace("gp3}", "gp3, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}");
        check(&["--whole-cluster"], &format!("{DRIVER}---\n{class}---\n{application}"))
    };
    with("value: 'null'").is_clean();
    with("value: 'null', forceString: true").finds("values-class-not-found", "\"null\"");
}

#[test]
fn a_value_for_helms_set_gets_advice_that_makes_it_a_string() {
    let argo = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n\
        spec: {source: {chart: app, helm: {parameters: [{name: podLabels.port, value: '80'}]}}}\n";
    check(&[], argo).finds("value-not-text", "Add forceString: true");
    check(&[], &argo.replace("'80'", "'80', forceString: true")).is_clean();
    let k3s = "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: a}\nspec: {chart: app, set: {podLabels.on: '80'}}\n";
    check(&[], k3s).is_clean();
    check(&[], &k3s.replace("80", "true")).finds("value-not-text", "Move it to valuesContent");
}

#[test]
fn an_alias_may_be_a_key() {
    let class = format!(
        "{}parameters:\n  type: &tier gp3\n  tagSpecification_1: &key reclaimPolicy\n  *tier: a\n  *key: Retain\n",
        CLASS
    );
    let checked = check(&[], &class);
    let places: Vec<_> = checked.findings.iter().map(|it| (it.line, it.path.as_str())).filter(|it| it.0 > 7).collect();
    assert_eq!(places, [(8, "parameters.gp3"), (9, "parameters.reclaimPolicy")], "{checked:#?}");
}

#[test]
fn a_chart_in_the_repository_causes_no_noise() {
    let with_chart = |case: &str| {
        let mut command = gate();
        command.current_dir(repository(&format!("tests/cases/repos/{case}"))).args(["check", ".", "--chart=chart"]);
        Checked::of(command.env("PATH", tools::helm(tools::Helm::V3_19).parent().unwrap()), "")
    };
    with_chart("quiet-quoted-boolean").is_clean();
    with_chart("note-repeats-a-name").is_clean().notes(&["shop\", as the Secret \"keys\" is not in the input.\n"]);
}

#[test]
fn a_listed_file_must_be_there() {
    let checked = check_case("catch-kustomization-list", &[]);
    let finding = checked.finds("build-failed", "no \"absent.yaml\"");
    assert_eq!((&*finding.file, finding.line), ("catch-kustomization-list/kustomization.yaml", 3));
    let remote = "resources: [class.yaml, github.com/team/base, 'https://example.com/a.yaml', '${EXTRA}']";
    Folder::with(&[("kustomization.yaml", remote), ("class.yaml", CLASS)]).check(&["."]).is_clean();
}

#[test]
fn a_patch_hides_only_the_fields_that_it_sets_in_its_targets() {
    let folder = Folder::with(&[
        ("base/claim.yaml", &claim("data", "SET_ME")),
        ("prod/modes.yaml", "- {op: replace, path: /spec/accessModes/0, value: ReadWriteOnce}"),
    ]);
    let with = |entry: &str| {
        folder.write("prod/kustomization.yaml", format!("patches: [{entry}]"));
        folder.check(&["."])
    };
    with("{path: modes.yaml, target: {name: da.*}}").is_clean();
    with("{path: modes.yaml, target: {name: logs}}").finds("invalid-field", "SET_ME");
    with("{patch: 'spec: {volumeMode: Block}', target: {name: data}}").finds("invalid-field", "SET_ME");
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  \
        patches: [{patch: 'spec: {accessModes: [ReadWriteOnce]}', target: {kind: PersistentVolumeClaim}}]\n";
    folder.write("apps.yaml", flux);
    with("").is_clean();
}

#[test]
fn a_file_that_its_kustomization_leaves_out_fails_only_when_asked_for() {
    let folder = Folder::with(&[
        ("kustomization.yaml", "resources: [class.yaml]"),
        ("class.yaml", CLASS),
        ("old.yaml", &claim("data", "Wrong")),
        ("slip.yaml", &CLASS.replace("kind:", "kind")),
    ]);
    let checked = folder.check(&["."]);
    checked.notes(&["no kustomization lists: slip.yaml:"]).finds("invalid-field", "No kustomization lists this file");
    assert_eq!(checked.output.code, Some(0));
    assert_eq!(folder.check(&["old.yaml"]).output.code, Some(1));
    folder.check(&["slip.yaml"]).cannot_read(&["error: slip.yaml:"]);
}
