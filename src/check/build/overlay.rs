//! `-k`: one folder, as `kustomize build` gives it.

use super::assembly::Assembly;
use super::helm::Helm;
use super::kustomize::Kustomize;
use super::kustomize::artifact::Artifact;
use super::plain::layout::listed_in;
use super::unit::ClusterName;
use super::{Build, BuildFinding, Evidence, KUSTOMIZATIONS};
use crate::check::source::Source;
use crate::prelude::*;
use crate::rules::repository::build_failed;

/// Adds the folder's objects to `base`, and gives the files that it has read. Nothing outside `root` is read.
pub fn build(
    helm: &Helm<'_>,
    kustomize: &Kustomize,
    folder: &Path,
    root: Option<&Path>,
    base: Build,
) -> anyhow::Result<(Build, Vec<PathBuf>)> {
    let source = helm.source;
    let real = source.real_folder(folder)?;
    kustomization_in(source, &real).context("it has no kustomization.yaml")?;
    let root = root.map(|root| source.real_folder(root)).transpose()?;
    let root =
        root.or_else(|| source.git_root(&real).map(Path::to_owned)).unwrap_or_else(|| above_bases(source, &real));
    let path = real.strip_prefix(&root).ok().and_then(Path::to_str);
    let path = path.with_context(|| format!("it is not inside the root {}", root.display()))?;
    let built = kustomize.build(&Artifact::scan_with_links(source, &root), path, &Value::Null, Some(helm))?;

    let unit = ObjectRef::new(Kind::Custom, "", &folder.to_string_lossy());
    let cluster = ClusterName::of([unit.name.clone()]);
    let evidence = Evidence { is_partial: true, ..Evidence::default() };
    let (mut assembly, note) = (
        Assembly::new(source, Build { root: Some(root), evidence: Some(evidence), cluster, gap: built.gap(), ..base }),
        built.left_out(),
    );
    match &built.outcome {
        Err(fault) if !fault.is_doubtful => {
            let message = format!("The build fails: {}.", fault.cause);
            let finding = Finding::new(
                &build_failed::RULE,
                Severity::Deny,
                fault.field.clone(),
                message,
                "Fix or remove what is named here.",
            );
            let mut finding = Finding { subject: unit.clone(), custom_kind: Some("Kustomization".into()), ..finding };
            fault.place(source).into_iter().for_each(|place| place.locate(source, &mut finding));
            assembly.build.findings.push(BuildFinding { finding, exempting: Vec::new() });
        }
        Ok(objects) if !built.inputs.lacks_transformer && (!objects.is_empty() || built.inputs.lacks_chart) => {}
        _ => {
            let advice = if built.inputs.lacks_chart && !helm.charts.pulls() { ". Add --pull" } else { "" };
            bail!("{}{advice}", note.unwrap_or_else(|| "there is no Kubernetes object to check".into()))
        }
    }
    assembly.add_kustomized(&built, &unit, None);
    assembly.build.notes.extend(note.map(|how| format!("{how}: the overlay {}.", quoted(&unit.name))));
    let files = built.inputs.files.iter().chain(&built.inputs.editors).cloned().collect();
    Ok((assembly.finish(), files))
}

fn kustomization_in(source: &Source, folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|file| source.is_file(file))
}

/// Outside a checkout, the root is the nearest folder that has the overlay and all its bases.
fn above_bases(source: &Source, folder: &Path) -> PathBuf {
    let (mut open, mut seen, mut root) = (vec![folder.to_owned()], HashSet::new(), folder.to_owned());
    while let Some(folder) = open.pop() {
        let Some(file) = kustomization_in(source, &folder).filter(|_| seen.insert(folder.clone())) else { continue };
        while !folder.starts_with(&root) && root.pop() {}
        open.extend(listed_in(source, &file));
    }
    root
}
