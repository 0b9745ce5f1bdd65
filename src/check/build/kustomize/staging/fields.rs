//! Which fields of a kustomization are staged, and which of them name files.

use std::fs;

use serde_json::Map;

use super::{BuildError, Site, Staging, is_remote};
use crate::check::build::kustomize::artifact::join;
use crate::check::build::kustomize::transformers;
use crate::prelude::*;
use crate::rules::disclosure::{HIDDEN, file_name};

/// The fields that name no file. Go reads JSON keys in any letter case, so they are compared and written in lower case.
#[rustfmt::skip]
const PLAIN_FIELDS: [&str; 16] = [
    "apiversion", "kind", "metadata", "nameprefix", "namesuffix", "namespace", "commonlabels", "labels", "commonannotations",
    "images", "imagetags", "replicas", "vars", "sortoptions", "generatoroptions", "buildmetadata",
];

impl Staging<'_> {
    pub(super) fn fields(
        &mut self,
        site: &Site<'_>,
        own: Map<String, Value>,
    ) -> Result<Map<String, Value>, BuildError> {
        fs::create_dir(&site.staged).map_err(|error| site.fault(&path![], error))?;
        let (mut staged, rendered) = (Map::new(), self.charts(site, &own)?);
        for (written, mut value) in own.into_iter().filter(|(_, value)| !value.is_null()) {
            let (key, at) = (written.to_ascii_lowercase(), path![&written]);
            match (key.as_str(), &mut value) {
                (key, _) if PLAIN_FIELDS.contains(&key) => {}
                ("openapi", _) => self.stage_entry(site, &mut value, &at)?,
                ("helmcharts" | "helmglobals", _) if rendered.is_some() => continue,
                ("helmcharts" | "helmchartinflationgenerator" | "helmglobals" | "generators" | "validators", _) => {
                    self.omit(site, &written, "");
                    continue;
                }
                (key, Value::Array(items)) => {
                    let mut kept = Vec::new();
                    for (index, item) in items.drain(..).enumerate().filter(|(_, item)| !item.is_null()) {
                        kept.extend(self.item(site, key, item, &at.join(path![index]))?);
                    }
                    *items = kept;
                }
                // Flux drops what it does not know from the first kustomization, and kustomize refuses it in the others.
                _ if site.depth == 0 => continue,
                _ => {
                    return Err(site
                        .fault(&at, format!("kustomize does not accept {} here", text::quoted(file_name(&written)))));
                }
            }
            staged.insert(key, value);
        }
        if let Value::Array(resources) = staged.entry("resources").or_insert(json!([])) {
            resources.extend(rendered.into_iter().flatten());
        }
        self.inputs.editors.extend(site.file.map(Path::to_owned));
        self.inputs.kustomizations.extend(site.file.map(|file| (file.to_owned(), site.folder.to_owned())));
        staged.retain(|key, value| PLAIN_FIELDS.contains(&key.as_str()) || *value != json!([]));
        // kustomize refuses a kustomization with nothing in it.
        staged.entry("generatoroptions").or_insert(json!({}));
        Ok(staged)
    }

    /// One item of a list, as it is to be staged.
    fn item(
        &mut self,
        site: &Site<'_>,
        key: &str,
        mut item: Value,
        at: &FieldPath,
    ) -> Result<Option<Value>, BuildError> {
        let name = item.as_str().unwrap_or_default().to_owned();
        let is_inline = name.contains('\n') || name.starts_with('{');
        Ok(match key {
            "resources" | "bases" => self.resource(site, &name, at)?,
            "components" => self.component(site, &name, at)?,
            "patchesstrategicmerge" if is_inline => Some(self.put(site, site.file, name.as_bytes(), at)?),
            "patchesstrategicmerge" | "configurations" | "crds" => Some(self.editor(site, &name, at)?),
            "patches" if item.is_string() => Some(json!({"path": self.editor(site, &name, at)?})),
            "configmapgenerator" | "secretgenerator" if self.lacks_file_of(site, &item) => {
                self.omit(site, "a generator with a file from elsewhere", "");
                None
            }
            "patches" | "patchesjson6902" | "replacements" | "configmapgenerator" | "secretgenerator" => {
                self.stage_entry(site, &mut item, at)?;
                Some(item)
            }
            "transformers" => self.transformer(site, &name, is_inline, at)?,
            _ if site.depth == 0 => None,
            _ => return Err(site.fault(at, format!("kustomize does not accept {} here", text::quoted(file_name(key))))),
        })
    }

    fn transformer(
        &mut self,
        site: &Site<'_>,
        name: &str,
        is_inline: bool,
        at: &FieldPath,
    ) -> Result<Option<Value>, BuildError> {
        let (artifact, path) = (self.artifact, join(site.folder, name).filter(|_| !is_inline));
        let safe = path
            .as_ref()
            .map_or_else(|| transformers::written_as(name), |path| transformers::at(self.source, artifact, path));
        let Some(mut safe) = safe else {
            self.omit(site, "a transformer that is a plugin or reads files", "");
            self.inputs.lacks_transformer = true;
            return Ok(None);
        };
        for transformer in &mut safe {
            if let Some(name) = transformer.get_mut("path") {
                *name = self.editor(site, name.as_str().unwrap_or_default(), at)?;
            }
            // As a file, it must stay within the limits on YAML.
            if let Some(patch) = transformer.as_object_mut().and_then(|fields| fields.remove("patch")) {
                transformer["path"] = self.put(site, site.file, patch.as_str().unwrap_or_default().as_bytes(), at)?;
            }
        }
        let text = safe.iter().map(yaml::from_json).collect::<Vec<_>>().join("\n---\n");
        let file = path.and_then(|path| artifact.file(&path));
        self.put(site, file.or(site.file), text.as_bytes(), at).map(Some)
    }

    fn lacks_file_of(&self, site: &Site<'_>, generator: &Value) -> bool {
        let mut names = ["files", "envs"].iter().flat_map(|key| items(&generator[key])).filter_map(Value::as_str);
        names.any(|name| is_remote(name) || self.is_unknown(site, name.rsplit('=').next().unwrap_or(name)))
    }

    /// Stages the files that a patch, a replacement or a generator names.
    fn stage_entry(&mut self, site: &Site<'_>, entry: &mut Value, at: &FieldPath) -> Result<(), BuildError> {
        let Value::Object(fields) = entry else { return Err(site.fault(at, "kustomize accepts only a map there")) };
        for (written, mut value) in
            std::mem::take(fields).into_iter().filter(|(key, value)| key.is_ascii() && !value.is_null())
        {
            let (key, at) = (written.to_ascii_lowercase(), at.join(path![&written]));
            let mut stage = |name: &Value, at: &FieldPath| {
                let name = name.as_str().unwrap_or_default();
                let (own_key, name) = name
                    .split_once('=')
                    .filter(|_| key == "files")
                    .unwrap_or((name.rsplit('/').next().unwrap_or(name), name));
                // One wrong indent turns a literal into `key=file`.
                let shown = if name.ends_with(own_key) { file_name(name) } else { HIDDEN };
                let staged = self.editor_shown_as(shown, site, name, at)?;
                Ok(if key == "files" {
                    format!("{own_key}={}", staged.as_str().unwrap_or_default()).into()
                } else {
                    staged
                })
            };
            match key.as_str() {
                "path" | "env" if value != "" => value = stage(&value, &at)?,
                "files" | "envs" => {
                    let names = items(&value).iter().enumerate();
                    value = names.map(|(index, name)| stage(name, &at.join(path![index]))).collect::<Result<_, _>>()?;
                }
                _ => {}
            }
            fields.insert(key, value);
        }
        Ok(())
    }
}
