//! `helmCharts`. kustomize would fetch them and run Helm by itself, so they are rendered here and staged as resources.

use serde_json::Map;

use super::{BuildError, ListedChart, Site, Staging, is_remote};
use crate::check::build::helm::Address;
use crate::check::build::kustomize::artifact::join;
use crate::check::objects::installs::{self, Located, OtherFile};
use crate::prelude::*;

impl Staging<'_> {
    /// The staged files with what the kustomization's charts render. `None` if this build renders none.
    pub(super) fn charts(
        &mut self,
        site: &Site<'_>,
        own: &Map<String, Value>,
    ) -> Result<Option<Vec<Value>>, BuildError> {
        self.namespace = self.namespace.take().or_else(|| Some(own.get("namespace")?.as_str()?.to_owned()));
        let (Some(helm), Some(file), Some(entries)) = (self.helm, site.file, own.get("helmCharts")) else {
            return Ok(None);
        };
        let home = own.get("helmGlobals").and_then(|it| it["chartHome"].as_str()).unwrap_or("charts");
        let mut staged = Vec::new();
        for (index, entry) in items(entries).iter().enumerate() {
            let mut absent = None;
            let mut locate = |name: &str| match join(site.folder, name).and_then(|path| self.artifact.file(&path)) {
                Some(file) => OtherFile::read(self.source, file).map_or(Located::Unknown, Located::File),
                None => {
                    absent =
                        absent.take().or((!is_remote(name) && !self.is_unknown(site, name)).then(|| name.to_owned()));
                    Located::Unknown
                }
            };
            let declared = installs::kustomize::declare(0, entry, index, self.namespace.as_deref(), &mut locate);
            if let Some(name) = absent {
                return Err(BuildError {
                    quotes: Some(name.clone()),
                    ..site.fault(
                        &path!["helmCharts", index, "valuesFile"],
                        format!("the values file {} is not in the source", quoted(&name)),
                    )
                });
            }
            let [name, version] = ["name", "version"].map(|key| entry[key].as_str().unwrap_or_default());
            let folders = [format!("{home}/{name}-{version}/{name}"), format!("{home}/{name}")];
            let is_versioned = declared.remote.is_some() && !version.is_empty();
            let vendored = join(site.folder, &folders[usize::from(!is_versioned)]);
            let address = vendored.and_then(|folder| self.artifact.chart_in(&folder));
            let address = address.or_else(|| declared.remote.clone().map(Address::Remote));
            if address.is_none() && !self.is_unknown(site, &folders[1]) {
                return Err(site.fault(
                    &declared.field,
                    format!("the chart {} has no repo, and is not in {}", quoted(name), quoted(home)),
                ));
            }
            let checked = helm.check(declared, address.as_ref());
            let output = checked.output.as_deref().filter(|output| has_objects(output));
            let number = output.map(|_| self.inputs.files.len());
            match output {
                Some(output) => staged.push(self.put(site, Some(file), output.as_bytes(), &checked.declared.field)?),
                None => self.inputs.lacks_chart |= checked.output.is_none(),
            }
            self.inputs.charts.push(ListedChart { kustomization: file.to_owned(), checked, staged: number });
        }
        Ok(Some(staged))
    }
}

fn has_objects(output: &str) -> bool {
    output.lines().any(|line| !(line.trim().is_empty() || line.starts_with(['#', '-'])))
}
