//! A source that is a chart, and where its `valueFiles` are.

use super::application::Part;
use super::pattern::Pattern;
use super::sources::{Builder, Site};
use crate::check::build::helm::Address;
use crate::check::build::kustomize::artifact::{Artifact, join};
use crate::check::objects::installs::references::text;
use crate::check::objects::installs::{Located, OtherFile, argocd};
use crate::model::ValuesOrigin;
use crate::prelude::*;

impl Builder<'_> {
    /// `home` is the checkout and the folder of a chart in Git.
    pub(super) fn chart(
        &self,
        site: &Site<'_>,
        address: &Address,
        home: Option<(&Artifact, &str)>,
    ) -> Result<Part, Part> {
        let mut files = Vec::new();
        for (index, written) in items(&site.source["helm"]["valueFiles"]).iter().enumerate() {
            let name = argocd::with_environment(text(written), &site.application.tree, &site.source);
            // The chart's defaults are there anyway.
            if files.is_empty() && join("", &name).as_deref() == Some("values.yaml") && !name.starts_with('/') {
                continue;
            }
            let field = path!["helm", "valueFiles", index];
            let found = self.values_files(site, &name, &field, address, home)?;
            if found.is_empty() && site.source["helm"]["ignoreMissingValueFiles"] != true {
                let fix = "Correct the name, add the file, or set ignoreMissingValueFiles: true.";
                return Err(site.fails(field, format!("there is no values file {}", quoted(&name)), fix));
            }
            files.extend(found.into_iter().map(|file| (name.clone(), file)));
        }
        let inline = text(&site.source["helm"]["values"]);
        let is_used = !(site.source["helm"]["valuesObject"].is_object() || is_placeholder(inline));
        if let Some(error) = yaml::single(inline).err().filter(|_| is_used) {
            let line = Cursor::new(inline).advance_to(error.offset).line;
            return Err(site.fails(
                path!["helm", "values"],
                format!("line {line} of its values: {error}"),
                "Fix that line.",
            ));
        }
        let declared = argocd::declare(0, &site.application.tree, (&site.at, &site.source), files);
        Ok(Part::Chart(self.helm.check(declared, Some(address)).into()))
    }

    /// All the files that one entry of `valueFiles` refers to.
    fn values_files(
        &self,
        site: &Site<'_>,
        name: &str,
        field: &FieldPath,
        address: &Address,
        home: Option<(&Artifact, &str)>,
    ) -> Result<Vec<Located>, Part> {
        // The helm-secrets plugin would decrypt it. Its keys can be read as they are.
        let name = name.strip_prefix("secrets://").unwrap_or(name);
        let reference = name.strip_prefix('$').and_then(|rest| rest.split_once('/'));
        let lender = reference.and_then(|(reference, path)| {
            let sources = items(&site.application.tree["spec"]["sources"]);
            Some((sources.iter().find(|source| source["ref"] == reference)?, join("", path)))
        });
        let (artifact, path) = match (lender, home) {
            (Some((source, path)), _) => {
                match self.checkout(text(&source["repoURL"]), path.as_deref().unwrap_or_default()) {
                    Ok(artifact) => (artifact, path),
                    Err(_) => return Ok(vec![Located::Unknown]),
                }
            }
            _ if name.contains("://") || is_placeholder(name) => return Ok(vec![Located::Unknown]),
            (None, Some((artifact, folder))) => (artifact, join(if name.starts_with('/') { "" } else { folder }, name)),
            (None, None) => {
                let Ok(staged) = self.helm.charts.open(address, None) else { return Ok(vec![Located::Unknown]) };
                let origin = ValuesOrigin { field: site.at.join(field.clone()), ..ValuesOrigin::default() };
                let text = join("", name).and_then(|name| staged.chart.files.get(&name).cloned());
                return Ok(Vec::from_iter(text.map(|text| Located::Manifest(text, origin))));
            }
        };
        let files: Vec<_> = match &path {
            Some(path) if artifact.is_unknown(path) || is_placeholder(path) => return Ok(vec![Located::Unknown]),
            Some(path) if path.contains(['*', '?', '[']) => {
                let pattern = Pattern::by_name(path);
                artifact.below("").filter(|(own, _)| pattern.matches(own)).map(|(_, file)| file).collect()
            }
            path => Vec::from_iter(path.as_ref().and_then(|path| artifact.file(path))),
        };
        let read = |file: &Path| {
            let Ok(read) = OtherFile::read(self.helm.source, file) else { return Ok(Located::Unknown) };
            match yaml::single(&read.text).err().filter(|_| !read.text.contains("\n---")) {
                Some(error) => {
                    let line = Cursor::new(&read.text).advance_to(error.offset).line;
                    Err(site.fails(
                        field.clone(),
                        format!("{}:{line}: {error}", text::printable(&read.name)),
                        "Fix that line.",
                    ))
                }
                None => Ok(Located::File(read)),
            }
        };
        files.into_iter().map(read).collect()
    }
}
