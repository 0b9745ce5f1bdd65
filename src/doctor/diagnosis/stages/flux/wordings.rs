//! Errors that we recognise by their words alone. In each table, the first row that matches is the cause.

use self::FixPlace::{Content, Elsewhere, Field};
use super::failure::{Cause, Failed};
use crate::doctor::diagnosis::stages::prelude::*;
use crate::rules::repository::build_failed;
use crate::rules::stuck::{
    decryption_failed, flux_failed, helm_release_interrupted, not_healthy, object_refused, prune_failed,
    source_not_ready,
};

/// Where the fix is made.
pub enum FixPlace {
    /// In a Kustomization's files, or a release's values or chart.
    Content,
    /// In this field of the Flux object.
    Field(&'static str),
    Elsewhere,
}

/// The words to match (any one, in the error or as its reason), the rule, the cause, where to fix it, and the advice.
pub struct Wording(&'static [&'static str], &'static Rule, &'static str, FixPlace, &'static str);

const UNBUILT: &Rule = &build_failed::RULE;
const ENCRYPTED: &Rule = &decryption_failed::RULE;
const REFUSED: &Rule = &object_refused::RULE;
const UNFETCHED: &Rule = &source_not_ready::RULE;
const OTHER: &Rule = &flux_failed::RULE;

#[rustfmt::skip]
pub const BUILD: &[Wording] = &[
    Wording(&["is SOPS encrypted"], ENCRYPTED, "It has an encrypted Secret, but decryption is not configured.",
        Field("spec.decryption"), "Set decryption.provider: sops, with a secretRef to the Secret that has the key."),
    Wording(&["decryption Secret"], ENCRYPTED, "The Secret with its decryption key is missing, or has no valid key.",
        Elsewhere, "Create the Secret of spec.decryption.secretRef in the Kustomization's namespace, with the private key \
        under a name that ends in .agekey or .asc."),
    Wording(&["decryption failed for", "error decrypting sources"], ENCRYPTED, "None of its keys decrypts a SOPS file.",
        Content, "Encrypt the file again for the cluster's key, or add the key that it was encrypted for to the Secret of \
        spec.decryption.secretRef."),
    Wording(&["var name is invalid"], UNBUILT, "A variable has a name that Flux does not allow.",
        Field("spec.postBuild"), "Use only letters, digits and _ in the keys of substitute, and in the keys of the \
            objects in substituteFrom."),
    Wording(&["substitute from '"], UNBUILT, "It cannot read an object in postBuild.substituteFrom.",
        Elsewhere, "Give its service account permission to get that ConfigMap or Secret."),
    Wording(&["variable substitution failed"], UNBUILT, "An object has a ${...} that Flux cannot read as a variable.",
        Content, "Correct it. If it is meant for a shell or another program, write $${...}, or annotate the object \
        kustomize.toolkit.fluxcd.io/substitute: disabled."),
    Wording(&["post build failed"], UNBUILT, "An object is no longer valid YAML once its variables are filled in.",
        Content, "Flux pastes each value as it is. Put quotes inside a value that starts with a character such as * or \
            contains \": \"."),
    Wording(&["already registered id"], UNBUILT, "Two files define the same object, or one file is listed twice.",
        Content, "Keep one of them. To change an object of a base, list the second file under patches."),
    Wording(&["failed to find unique target for patch", "no matches for Id"], UNBUILT, "A patch finds no object to change.",
        Content, "Give the patch the kind, name and namespace that its object has in the base, or remove it."),
    Wording(&["operation does not apply"], UNBUILT, "A JSON patch names a path that its object does not have.",
        Content, "Correct the path, or add its parent first."),
    Wording(&["unable to parse SM or JSON patch"], UNBUILT, "A patch is neither an object nor a list of JSON patch operations.",
        Content, "Give it an apiVersion, a kind and a name, or write it as such a list."),
    Wording(&["missing Resource metadata", "missing metadata.name", "missing kind", "apiVersion, kind and name"], UNBUILT,
        "A YAML file is not a Kubernetes object.",
        Content, "Give it an apiVersion, a kind and a name. If the file is not meant as an object, add a \
            kustomization.yaml that does not list it. Without a kustomization.yaml, Flux reads every YAML file."),
    Wording(&["MalformedYAMLError", "yaml: ", "failed to decode Kubernetes YAML"], UNBUILT, "A file is not valid YAML.",
        Content, "Correct the file at the line that the error names."),
    Wording(&["unable to find one of 'kustomization.yaml'"], UNBUILT, "A folder that is listed has no kustomization.yaml.",
        Content, "Add one to that folder, or list its files one by one."),
    Wording(&["invalid Kustomization", "kustomization.yaml is empty"], UNBUILT,
        "A kustomization.yaml is empty, or has a field that kustomize does not accept.",
        Content, "Correct the field that the error names. An empty file needs resources: []."),
    Wording(&["must specify --enable-helm"], UNBUILT, "A kustomization.yaml has helmCharts, which Flux does not run.",
        Content, "Use a HelmRelease instead."),
    Wording(&["BuildFailed"], UNBUILT, "Its files do not build.",
        Content, "Run `kustomize build` on its folder until that passes, and commit the change."),
];

#[rustfmt::skip]
pub const APPLY: &[Wording] = &[
    Wording(&["PruneFailed"], &prune_failed::RULE, "It cannot delete an object that is no longer in its files.",
        Elsewhere, "To keep the object, annotate it kustomize.toolkit.fluxcd.io/prune: disabled. To delete it with any \
            data that it has, grant the permission or relax the policy that the error names."),
    Wording(&["AccessDenied"], OTHER, "It refers to another namespace, which this Flux installation does not allow.",
        Field("spec"), "Put the source in the same namespace as this object, and refer to it there."),
    Wording(&["InvalidCELExpression"], OTHER, "One of its CEL expressions is not valid.",
        Field("spec"), "Correct the expression in readyExpr or healthCheckExprs."),
    Wording(&["FeatureGateDisabled"], OTHER, "It uses a feature that is off in its controller.",
        Elsewhere, "Turn on the feature gate that the error names, or remove that field."),
    Wording(&["RESTClientError", "failed to build kube client"], OTHER, "It has no working access to the cluster that it deploys to.",
        Elsewhere, "Create or fix what spec.kubeConfig or spec.serviceAccountName names."),
    Wording(&["failed calling webhook"], REFUSED, "A webhook that has to admit one of its objects does not answer.",
        Elsewhere, "Get the pods behind that webhook's Service running, and list what installs them in spec.dependsOn. \
            If the webhook's program was removed permanently, remove its webhook configuration."),
    Wording(&["denied the request", "ValidatingAdmissionPolicy '"], REFUSED, "A webhook or policy refuses one of its objects.",
        Content, "Change the object as the refusal says."),
    Wording(&["exceeded quota", "usage per PersistentVolumeClaim"], REFUSED, "A ResourceQuota or LimitRange refuses one of its objects.",
        Content, "Ask for an amount within the limit, or have the limit changed."),
    Wording(&["is forbidden: User", "attempting to grant RBAC permissions"], REFUSED, "Its service account is missing \
        a permission.",
        Elsewhere, "Bind a role with the verb and resource that the error names to that account, or correct spec.serviceAccountName."),
    Wording(&["because it is being terminated"], REFUSED, "The namespace of one of its objects is being deleted.",
        Elsewhere, "Wait for the deletion to finish, so that the namespace can be created again. The namespace's \
            conditions say what is left in it."),
    Wording(&["field not declared in schema", "unknown field"], REFUSED, "One of its objects has a field that does not exist there.",
        Content, "Correct the spelling or indentation of the field that the error names. If the field is new, upgrade its CRD first."),
    Wording(&["expected string, got", "of type string"], REFUSED,
        "One of its objects has something other than a string in a field that takes one.",
        Content, "Put the value of the field that the error names in quotes."),
    Wording(&["failed to create typed patch object", "must be of type", "cannot unmarshal"], REFUSED,
        "One of its objects has a value of the wrong type.",
        Content, "Give the field that the error names the type that it expects."),
    Wording(&["Required value"], REFUSED, "One of its objects is missing a required field.",
        Content, "Add the field that the error names."),
    Wording(&[" is invalid: ", "quantities must match", "(BadRequest)"], REFUSED, "One of its objects has a value that the API server refuses.",
        Content, "Correct the field that the error names."),
    Wording(&["invalid ownership metadata"], REFUSED, "An object of the chart already exists, and does not belong to \
        this release.",
        Content, "Give the chart's object another name, or use the stored object, for example through existingClaim. \
            Deleting a stored PVC can delete its data."),
    Wording(&["chart requires kubeVersion"], OTHER, "The chart does not support this version of Kubernetes.",
        Field("spec.chart"), "Use a chart version that supports it."),
    Wording(&["parse error at"], OTHER, "A template of the chart does not parse.",
        Field("spec.chart"), "Correct the template at the line that the error names, or use another version of the chart."),
    Wording(&["error while running post render"], OTHER, "The chart's output cannot be patched or read.",
        Field("spec.postRenderers"), "Correct the patch, or the values that make the chart write invalid YAML or an object twice."),
    Wording(&["another operation (install/upgrade/rollback) is in progress"], &helm_release_interrupted::RULE,
        "Helm reports that another operation on the release is in progress.",
        Elsewhere, "Make sure that no helm command and no second HelmRelease is working on the release."),
    Wording(&["failed pre-install", "failed post-install", "upgrade hooks failed"], &not_healthy::RULE, "A hook of the chart failed.",
        Elsewhere, "Read the log of the hook's Job or pod, and fix what it reports."),
    Wording(&["failed early due to stalled resources"], &not_healthy::RULE, "One of its objects has failed, and none of its PVCs is stuck.",
        Elsewhere, "Find the cause in the status and Events of the object that the error names, and fix it."),
    Wording(&["TestFailed"], &not_healthy::RULE, "Its Helm tests failed.",
        Elsewhere, "Read the log of the test's pod, and fix what it reports."),
];

/// For what a HelmRelease asks of its source.
#[rustfmt::skip]
pub const CHART: &[Wording] = &[
    Wording(&["no chart name found", "unable to locate any tags"], UNFETCHED, "Its source has no chart of that name.",
        Field("spec.chart.spec.chart"), "Write the chart's name as the repository lists it, without an alias before it."),
    Wording(&["with version matching", "could not locate a version matching"], UNFETCHED, "Its source does not have that version of the chart.",
        Field("spec.chart.spec.version"), "Name a version that the repository lists. It is the chart's version, and not the application's."),
    Wording(&["no values file found"], UNFETCHED, "A file in valuesFiles is not in the source.",
        Field("spec.chart.spec.valuesFiles"), "Correct the path. In a GitRepository or Bucket it starts at the source's root."),
    Wording(&["dependency build error"], UNFETCHED, "A dependency of its chart cannot be fetched.",
        Elsewhere, "Correct the dependency's name, version or repository in Chart.yaml."),
    Wording(&["invalid chart reference: stat ", "Chart.yaml file is missing"], UNFETCHED, "Its source has no chart at that path.",
        Field("spec.chart.spec.chart"), "Set it to the folder that has Chart.yaml, from the source's root."),
];

#[rustfmt::skip]
pub const SOURCE: &[Wording] = &[
    Wording(&["couldn't find remote ref", "no match found for semver", "MANIFEST_UNKNOWN", "unable to resolve commit"], UNFETCHED,
        "The repository does not have the branch, tag or version that the source asks for.",
        Field("spec.ref"), "Name one that exists, or push it. Without spec.ref, Flux asks for the branch master, or the tag latest."),
    Wording(&["failed to get secret", "failed to get authentication secret"], UNFETCHED, "A Secret that the source names cannot be read.",
        Elsewhere, "Create it in the source's own namespace, or correct the name in the source."),
    Wording(&["knownhosts: "], UNFETCHED, "The server's SSH key is not the one in the source's Secret.",
        Elsewhere, "Check the server's key against what its owner publishes, and put it in known_hosts in that Secret."),
    Wording(&["x509: "], UNFETCHED, "The server's certificate is not trusted.",
        Elsewhere, "Renew it if it has expired, or give the source its CA as ca.crt in a Secret."),
    Wording(&["AuthenticationFailed", "authentication required", "authorization failed", "unable to authenticate", "401 Unauthorized",
        "403 Forbidden", "UNAUTHORIZED", "DENIED"], UNFETCHED, "The server does not accept the source's credentials, or it has none.",
        Elsewhere, "Put valid credentials in the Secret of spec.secretRef. Some servers also answer this way to a \
            wrong spec.url."),
    Wording(&["URLInvalid", "repository not found", "404 Not Found", "NAME_UNKNOWN"], UNFETCHED, "There is no such repository at the source's URL.",
        Field("spec.url"), "Correct the URL. A HelmRepository takes the folder of index.yaml, or type: oci for a registry."),
    Wording(&["no such host", "connection refused", "i/o timeout", "context deadline exceeded"], UNFETCHED,
        "source-controller cannot reach the server.",
        Elsewhere, "Check the host in spec.url, and the DNS, proxy and network policies of source-controller."),
    Wording(&["signature verification of", "failed to verify", "no matching signatures"], UNFETCHED, "The revision has no signature that the source trusts.",
        Elsewhere, "Sign it with a key in the Secret of spec.verify, or add the signer's public key there."),
    Wording(&["git repository is empty"], UNFETCHED, "The repository has no commit.", Elsewhere, "Push a commit."),
];

pub fn cause(table: &[Wording], failed: &Failed<'_>) -> Option<Cause> {
    let fits = |words: &&str| failed.failure.reason == *words || failed.says(words);
    let Wording(_, rule, message, place, advice) = table.iter().find(|wording| wording.0.iter().any(fits))?;
    let problem = failed.error(rule, *message);
    Some(match place {
        Content => problem.with_fix(failed.in_content(advice)).into(),
        Field(path) => failed.mistake(rule, FieldPath::from_helm_set(path)?, message, advice),
        Elsewhere => problem.fix(format!("{advice} Then:"), []).into(),
    })
}
