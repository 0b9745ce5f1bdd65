//! The Helm source of an Argo CD Application, in the order of `helmTemplate` in Argo CD's repo-server.

use super::declared::{Declared, Located};
use super::references::{items, text};
use super::remote::Remote;
use crate::model::{Chart, Install, ValuesOrigin};
use crate::prelude::*;

/// Each source with its field. `sources` replaces `source`.
pub fn sources(spec: &Value) -> Vec<(FieldPath, &Value)> {
    let mut sources: Vec<_> = items(&spec["sources"]).map(|(at, own)| (path!["spec", "sources", at], own)).collect();
    let dry = spec["sourceHydrator"].get("drySource").map(|own| (path!["spec", "sourceHydrator", "drySource"], own));
    sources.extend(sources.is_empty().then(|| dry.unwrap_or((path!["spec", "source"], &spec["source"]))));
    sources
}

/// `None` for a source in Git.
pub fn remote(source: &Value) -> Option<Remote> {
    let (url, version) = (text(&source["repoURL"]), &source["targetRevision"]);
    match source["chart"].as_str().filter(|name| !name.is_empty()) {
        // Argo CD treats a repository without a scheme as an OCI registry.
        Some(name) if !url.contains("://") => Some(Remote::new(&format!("oci://{url}"), name, version)),
        Some(name) if !(url.starts_with("oci://") && url.ends_with(&format!("/{name}"))) => {
            Some(Remote::new(url, name, version))
        }
        _ => Remote::in_registry(url, version),
    }
}

/// Fills in the Argo CD build variables whose values are in the repository. The others stay placeholders.
pub fn with_environment(written: &str, application: &Value, source: &Value) -> String {
    let known = [
        ("NAMESPACE", &application["spec"]["destination"]["namespace"]),
        ("NAME", &application["metadata"]["name"]),
        ("PROJECT_NAME", &application["spec"]["project"]),
        ("SOURCE_PATH", &source["path"]),
        ("SOURCE_TARGET_REVISION", &source["targetRevision"]),
    ];
    known.into_iter().fold(written.to_owned(), |written, (name, value)| {
        written
            .replace(&format!("${{ARGOCD_APP_{name}}}"), text(value))
            .replace(&format!("$ARGOCD_APP_{name}"), text(value))
    })
}

/// `files` are the source's `valueFiles`, each with its name.
pub fn declare(
    owner: usize,
    application: &Value,
    (at, source): (&FieldPath, &Value),
    files: Vec<(String, Located)>,
) -> Declared {
    let (helm, remote) = (&source["helm"], remote(source));
    let [name, namespace] = ["name", "namespace"].map(|key| text(&application["metadata"][key]));
    // A folder in Git may wrap the chart that it is named after, so its name says nothing.
    let chart = Chart::at(remote.as_ref().map_or("", |it| &it.name), source["targetRevision"].as_str());
    let release = helm["releaseName"].as_str().filter(|own| !own.is_empty()).unwrap_or(name);
    let target = helm.get("namespace").unwrap_or(&application["spec"]["destination"]["namespace"]);
    let install = Install::new(ObjectRef::new(Kind::Custom, namespace, name), release, text(target), chart);
    let field = ["chart", "path"].into_iter().find(|key| source.get(key).is_some()).unwrap_or("repoURL");
    let mut declared = Declared::new(owner, at.join(path![field]), install);
    (declared.remote, declared.skips_schema) = (remote, helm["skipSchemaValidation"] == true);
    declared.skips_crds = helm["skipCrds"] == true;
    declared.version = text(&helm["kubeVersion"]).parse().ok();
    declared.api_versions = json::texts(&helm["apiVersions"]).map(String::from).collect();

    files.into_iter().for_each(|(name, file)| declared.add_file(&name, file));
    let (at, key) = (at.join(path!["helm"]), if helm["valuesObject"].is_object() { "valuesObject" } else { "values" });
    declared.add(&helm[key], declared.at(at.join(path![key])));
    let mut parameters: Vec<_> = items(&helm["parameters"]).collect();
    // Helm applies --set-string after --set.
    parameters.sort_by_key(|(_, parameter)| parameter["forceString"] == true);
    for (index, parameter) in parameters {
        let origin = declared.at(at.join(path!["parameters", index, "value"]));
        let origin = ValuesOrigin { instead_of_quotes: Some("Add forceString: true to this parameter."), ..origin };
        let written = json::texts(&parameter["value"]).next().map(|it| with_environment(&it, application, source));
        let value = match written.as_deref() {
            Some(list) if list.starts_with('{') && list.ends_with('}') && !is_placeholder(list) => {
                list[1..list.len() - 1].split(',').filter(|item| !item.is_empty()).collect()
            }
            Some(written) => written.replace("\\,", ",").into(),
            None if parameter["value"].is_null() => "".into(),
            None => parameter["value"].clone(),
        };
        declared.set(text(&parameter["name"]), &value, parameter["forceString"] == true, origin);
    }
    if items(&helm["fileParameters"]).next().is_some() {
        declared.add_unseen("its fileParameters are not read".into());
    }
    declared
}
