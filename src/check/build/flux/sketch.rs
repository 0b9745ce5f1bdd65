//! What some manifests define and refer to, read from their text. When in doubt, it includes too much.

use super::envsubst;
use super::tree::Unit;
use crate::catalogue::Catalogue;
use crate::check::location::has_word;
use crate::check::source::Source;
use crate::prelude::*;

/// Parts of the keys whose value may be the name of an object.
const NAMING_KEYS: [&str; 4] = ["class", "namespace", "volumename", "secret"];
/// The endings of the keys under which `name` refers to an object.
const REFERRING_KEYS: [&str; 7] = ["ref", "from", "dependson", "configmap", "source", "sources", "healthchecks"];
/// With these keys, the objects get other names than the files give them.
const RENAMING_KEYS: [&str; 4] = ["namePrefix", "nameSuffix", "replacements", "transformers"];

#[derive(Default)]
pub struct Sketch {
    /// The kind and name of each object.
    pub defines: HashSet<(Kind, String)>,
    /// The names that it refers to. `claims` has the ones that are PVCs.
    pub references: HashSet<String>,
    pub claims: HashSet<String>,
    /// The namespaces of its objects, and the namespaces that they name. Empty means any namespace.
    pub namespaces: HashSet<String>,
    pub has_other_names: bool,
    /// Whether it has Kustomizations, StorageClasses, CSIDrivers, or something that may create them.
    pub matters_to_all: bool,
    pub has_chart_in_git: bool,
    /// Whether that chart takes `valuesFiles`, which may be anywhere in its source.
    pub has_values_in_git: bool,
    text: String,
}

impl Sketch {
    /// From the files that kustomize would read.
    pub fn of_unit(unit: &Unit, source: &Source, catalogue: &Catalogue) -> Self {
        let mut sketch = Self::default();
        let inputs = unit.build().into_iter().flat_map(|it| it.inputs.files.iter().chain(&it.inputs.editors));
        let texts = HashSet::<&PathBuf>::from_iter(inputs).into_iter().filter_map(|file| source.regular_text(file));
        let edits = json!({"patches": unit.spec["patches"], "namePrefix": unit.spec["namePrefix"], "nameSuffix": unit.spec["nameSuffix"]});
        for text in texts.chain([edits.to_string()]) {
            let filled = envsubst::substitute(&text, &|name| unit.variables.lookup(name)).map(|it| it.text);
            if !filled.is_ok_and(|filled| sketch.add(&filled, catalogue)) {
                sketch.add(&text, catalogue);
            }
        }
        sketch.namespaces.extend(unit.spec["targetNamespace"].as_str().map(String::from));
        sketch
    }

    /// Returns whether the text is YAML.
    pub fn add(&mut self, text: &str, catalogue: &Catalogue) -> bool {
        self.text.push_str(text);
        let parsed = yaml::documents(text, |document| {
            let (node, group) = (document.node, document.api_version.rsplit_once('/').unwrap_or_default().0);
            let (kind, name) =
                (Kind::find(group, document.kind).unwrap_or(Kind::Custom), node.text_at(&["metadata", "name"]));
            self.defines.extend((!name.is_empty()).then(|| (kind, name.to_owned())));
            for (key, kind) in [("configMapGenerator", Kind::ConfigMap), ("secretGenerator", Kind::Secret)] {
                let generators = node.get(&[key]).into_iter().flat_map(Node::items);
                self.defines.extend(generators.map(|it| (kind, it.text_at(&["name"]).to_owned())));
            }
            let is_set = |key: &&str| node.get(&[key]).is_some_and(|it| !it.is_null());
            self.has_other_names |= is_placeholder(name) || RENAMING_KEYS.iter().any(is_set);

            let chart_spec = node.get(&["spec", "chart", "spec"]).or(node.get(&["spec"])).filter(|_| kind.is_flux());
            let charts = chart_spec.into_iter().flat_map(|it| ["chart", "url"].map(|key| it.text_at(&[key])));
            let has_classes = |address: &str| {
                let name = address.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                catalogue.charts.chart(name).is_some_and(|chart| chart.has_classes())
            };
            self.matters_to_all |= charts.into_iter().any(has_classes)
                || matches!(kind, Kind::Kustomization | Kind::StorageClass | Kind::CSIDriver)
                || ["ArtifactGenerator", "ResourceSet"].contains(&document.kind);
            let is_in_git = chart_spec.is_some_and(|it| it.text_at(&["sourceRef", "kind"]) == "GitRepository");
            self.has_chart_in_git |= is_in_git;
            self.has_values_in_git |= is_in_git && chart_spec.is_some_and(|it| it.get(&["valuesFiles"]).is_some());
            node.walk(&mut |path, node| node.written().into_iter().for_each(|value| self.add_value(path, value)));
        });
        parsed.is_ok()
    }

    fn add_value(&mut self, path: &FieldPath, value: &str) {
        let keys: Vec<_> = path.keys().rev().take(2).map(str::to_lowercase).collect();
        let (key, parent) = (keys.first().map_or("", String::as_str), keys.get(1).map_or("", String::as_str));
        if value.contains('\n') {
            // A patch, or a chart's values.
            self.has_other_names |= value.contains("/metadata/name");
            let inner = yaml::single(value).ok().flatten();
            let mut add = |path: &FieldPath, node: &Node<'_>| {
                node.written().filter(|it| !it.contains('\n')).into_iter().for_each(|value| self.add_value(path, value))
            };
            inner.iter().for_each(|inner| inner.walk(&mut add));
        } else if key.contains("claim") || key.contains("pvc") {
            self.claims.insert(value.into());
            self.references.insert(value.into());
        } else if NAMING_KEYS.iter().any(|word| key.contains(word))
            || (key == "name" && REFERRING_KEYS.iter().any(|ending| parent.ends_with(ending)))
        {
            self.references.insert(value.into());
            self.namespaces.extend(key.ends_with("namespace").then(|| value.to_owned()));
        }
    }

    /// A patch or a chart's value can name the namespace under any key.
    pub fn may_be_in(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || self.namespaces.contains(namespace) || has_word(&self.text, namespace)
    }

    pub fn shares_namespace(&self, other: &Self) -> bool {
        let is_open = |it: &Self| it.namespaces.is_empty() || it.namespaces.iter().any(|name| is_placeholder(name));
        is_open(self) || is_open(other) || !self.namespaces.is_disjoint(&other.namespaces)
    }
}
