//! The HelmRepository that a release takes its chart from.

use crate::rules::prelude::*;

/// The repository, and the field that names it.
pub fn repository(release: &Release, cx: &Context<'_>) -> Option<(FieldPath, Arc<HelmRepository>)> {
    let (path, source) = release.source().filter(|(_, source)| source.kind == Kind::HelmRepository.name())?;
    let namespace = source.namespace_or(&release.metadata.namespace);
    Some((path.join(path!["name"]), cx.cluster.get(Kind::HelmRepository, namespace, &source.name).present()?))
}
