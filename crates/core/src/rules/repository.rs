//! What goes wrong when Flux or Argo CD builds and applies a repository. The logic is in `check` and `doctor`.

family_table! {
    "Building a repository (`check` and `doctor` only)":

    build_failed = "build-failed", DenyOrWarn, ApplyFails:
        "A Kustomization, an Application or an overlay does not build",
        "For example, a `kustomization.yaml` lists a file that is not in the source, or a patch finds no target. Or a \
        folder without a `kustomization.yaml` has a YAML file that is not a Kubernetes object. Flux then applies \
        nothing from that Kustomization, and Argo CD cannot sync the Application. Argo CD also cannot sync an \
        Application whose values file is missing. Without `--flux`, `--argocd` or `-k`, a listed file that is missing \
        is only a warning, because the folder may be unused or the file may be generated.";
    undefined_variable = "undefined-variable", DenyOrWarn, ApplyFails:
        "A `${VARIABLE}` has no value and no default",
        "From Flux 2.9 the build fails. In earlier versions the variable is empty. This is an error if the repository \
        installs Flux 2.9 or later. If variables also come from outside the repository, a variable is reported only \
        with more evidence: its name looks like a typo for another variable, or another Kustomization defines it for \
        the same file. Without `postBuild`, Flux substitutes nothing, not even defaults. Write `$${NAME}` to keep the \
        text as it is.";
    variable_changes_type = "variable-changes-type", Deny, ApplyFails:
        "A variable turns a string into a number or a boolean",
        "The build drops the quotes around `\"${IOPS}\"` before Flux fills in the variable. The API server then gets \
        a number where it accepts only a string: in parameters, labels, annotations, `env`, and the data of a \
        ConfigMap or Secret.";
    namespace_not_given = "namespace-not-given", Deny, ApplyFails:
        "Neither an object nor its Kustomization has a namespace",
        "kubectl would use the namespace `default`. Flux does not, and it applies nothing from that Kustomization.";
    crd_never_applied = "crd-never-applied", Warn, ApplyFails:
        "A custom resource blocks the release that would install its CRD",
        "Flux tests all objects of a Kustomization before it applies any of them. So if the cluster does not have the \
        CRD, the Kustomization with the custom resource fails. If the release is in the same Kustomization, or in one \
        that waits for it, no retry helps. The rule does not report an order that a retry fixes. It also skips CRDs \
        that are probably installed before Flux: the CRDs of Prometheus and the Gateway API, the CRDs of a chart that \
        a helmfile or Terraform file names, and CRDs that a script, a Talos file or the README mentions.";
}
