//! What goes wrong when Flux or Argo CD builds and applies a repository. The logic is in `check` and `doctor`.

family_table! {
    "Building a repository (`check` and `doctor` only)":

    build_failed = "build-failed", DenyOrWarn, ApplyFails:
        "A Kustomization, an Application or an overlay does not build",
        "A `kustomization.yaml` lists a file that is not in the source, a patch finds no target, or a folder without a \
        `kustomization.yaml` has a YAML file that is no Kubernetes object. Flux then applies nothing of that \
        Kustomization, and Argo CD cannot sync the Application, nor one whose values file is absent. Without `--flux`, \
        `--argocd` or `-k`, a listed file that is absent is a warning, as the folder may be unused or the \
        file generated.";
    undefined_variable = "undefined-variable", DenyOrWarn, ApplyFails:
        "A `${VARIABLE}` has no value and no default",
        "From Flux 2.9 the build fails, and before that the variable is empty. It is an error where the repository \
        installs such a Flux. Where variables also come from outside the repository, it takes evidence: a near miss of \
        another variable, or another Kustomization that defines it for the same file. Without `postBuild` nothing is \
        substituted, defaults included. Write `$${NAME}` to keep the text.";
    variable_changes_type = "variable-changes-type", Deny, ApplyFails:
        "A variable turns a string into a number or a boolean",
        "The build drops the quotes around `\"${IOPS}\"` before Flux fills it in, so the API server gets a number \
        where it takes only a string: in parameters, labels, annotations, `env`, and the data of a ConfigMap or \
        Secret.";
    namespace_not_given = "namespace-not-given", Deny, ApplyFails:
        "Neither an object nor its Kustomization has a namespace",
        "kubectl would use `default`. Flux does not, and applies nothing of that Kustomization.";
    crd_never_applied = "crd-never-applied", Warn, ApplyFails:
        "A custom resource blocks the release that would bring its CRD",
        "Flux tries all of a Kustomization before it applies any. If the release is in the same one, or in one that \
        waits for it, no retry helps on a cluster that lacks the CRD. An order that a retry fixes is not reported. Nor \
        are CRDs that are likely installed before Flux: those of Prometheus and the Gateway API, those of a chart that \
        a helmfile or Terraform file names, and those that a script, a Talos file or the README mentions.";
}
