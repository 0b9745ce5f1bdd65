//! The values files that a kustomization names. Each joins the objects as a manifest, so that findings can point into
//! it.

use crate::catalogue::generated_key;
use crate::check::objects::installs::OtherFile;
use crate::check::objects::installs::references::{is_kustomization, items, text, values_sources};
use crate::check::objects::{InputFile, Objects};
use crate::check::source::Source;
use crate::model::Custom;
use crate::prelude::*;

pub fn add(source: &Source, objects: &mut Objects) {
    let (wanted, mut names) = (values_sources(objects), Vec::new());
    for (index, tree) in objects.trees(|_, manifest| is_kustomization(manifest)) {
        let generators = items(&tree["configMapGenerator"]).map(|(_, generator)| generator);
        let generators = generators.filter(|generator| wanted.contains(&(Kind::ConfigMap, text(&generator["name"]))));
        let files =
            generators.flat_map(|generator| items(&generator["files"])).map(|(_, it)| generated_key(text(it)).1);
        let of_charts = items(&tree["helmCharts"]).flat_map(|(_, chart)| {
            items(&chart["additionalValuesFiles"])
                .map(|(_, it)| it)
                .chain([&chart["valuesFile"]])
                .filter_map(Value::as_str)
        });
        names.extend(files.chain(of_charts).map(|name| (index, name.to_owned())));
    }
    names.sort_unstable();
    names.dedup();
    for (kustomization, name) in names {
        let Some(file) = read(source, objects.file_of(kustomization), &name) else { continue };
        let manifest = objects.add_other(file, Custom::default());
        objects.values_files.insert((kustomization, name), manifest);
    }
}

/// Like kustomize, it reads no file outside the kustomization's folder. It skips a file that SOPS has encrypted.
fn read(source: &Source, kustomization: &InputFile, name: &str) -> Option<OtherFile> {
    let folder = Some(&kustomization.folder).filter(|folder| folder.is_absolute())?;
    let real = source.real(&folder.join(name)).ok()?;
    let shown = Path::new(&kustomization.name).with_file_name(real.strip_prefix(folder).ok()?);
    let text = source.regular_text(&real)?;
    let is_encrypted = yaml::single(&text).ok()?.is_some_and(|root| root.entry("sops").is_some());
    (!is_encrypted).then(|| OtherFile { name: shown.to_string_lossy().into(), text })
}
