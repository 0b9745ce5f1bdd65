//! A Helm release, whether Flux, Argo CD, k3s or kustomize installs it.

use std::ops::Deref;

use super::release::PostRenderers;
use super::{Body, ChartSource, FieldPath, Kind, Object, ObjectRef, Release, Values, VersionRange};

#[derive(Clone)]
pub struct Install<'a> {
    /// The object that asks for it.
    pub owner: ObjectRef,
    /// The name of the Helm release, and the namespace that it installs into.
    pub name: String,
    pub namespace: String,
    pub chart: Chart,
    pub values: Values<'a>,
    /// Whether it installs into another cluster, which we know nothing about.
    pub is_remote: bool,
    pub post_renderers: PostRenderers,
}

#[derive(Clone, Default)]
pub struct Chart {
    /// Until `reference` is followed, this is the name in the reference.
    pub name: Option<String>,
    /// The version or range. `None` if the version does not decide what is installed, as for a chart in Git.
    pub versions: Option<String>,
    /// Whether a `chartRef` names it.
    pub is_by_reference: bool,
    reference: Option<ObjectRef>,
}

impl<'a> Install<'a> {
    /// An install with no values yet. If `namespace` is empty, it installs into the owner's namespace.
    pub fn new(owner: ObjectRef, name: &str, namespace: &str, chart: Chart) -> Self {
        let namespace = if namespace.is_empty() { &owner.namespace } else { namespace }.to_owned();
        let values = Values::default();
        Self {
            owner,
            name: name.into(),
            namespace,
            chart,
            values,
            is_remote: false,
            post_renderers: PostRenderers::default(),
        }
    }

    /// What a HelmRelease or a k3s HelmChart installs, as far as the object itself shows.
    pub fn of(object: &'a Object) -> Option<Self> {
        match &object.body {
            Body::Release(release) => Some(Self::of_release(release)),
            Body::K3sChart(chart) if object.kind == Kind::K3sHelmChart => {
                let named = Chart::at(&chart.spec.chart, None);
                Some(Self::new(object.reference(), &chart.metadata.name, &chart.spec.target_namespace, named))
            }
            _ => None,
        }
    }

    pub fn of_release(release: &'a Release) -> Self {
        let mut values = Values::borrowed(&release.spec.values);
        values.unseen.extend(release.has_values_files().then(FieldPath::default));
        values.unseen.extend(release.spec.values_from.iter().map(|source| source.target().unwrap_or_default()));
        let owner = ObjectRef::of(Kind::HelmRelease, &release.metadata);
        let install = Self::new(owner, &release.release_name(), release.target_namespace(), Chart::of(release));
        Self { values, is_remote: release.is_remote(), post_renderers: release.spec.post_renderers, ..install }
    }

    /// Helm's record of it.
    pub fn record(&self) -> ObjectRef {
        ObjectRef::new(Kind::HelmRecord, &self.namespace, &self.name)
    }
}

impl Chart {
    /// `address` is a name, or a path or URL that ends in it.
    pub fn at(address: &str, versions: Option<&str>) -> Self {
        let name = address.trim_end_matches('/').rsplit('/').next().filter(|name| !name.is_empty());
        Self { name: name.map(str::to_owned), versions: versions.map(str::to_owned), ..Self::default() }
    }

    pub fn of(release: &Release) -> Self {
        let source = release.source().map(|(_, source)| source);
        match (release.own_source(), release.written_chart()) {
            (Some(own), _) => Self::at(own.address().unwrap_or_default(), own.versions()),
            (None, Some(address)) => {
                let is_packaged = source.is_none_or(|source| source.kind == Kind::HelmRepository.name());
                Self::at(address, is_packaged.then(|| release.chart_version().unwrap_or(VersionRange::ANY)))
            }
            (None, None) => {
                let reference = source.and_then(|source| source.source_in(&release.metadata.namespace));
                let reference = reference.filter(|id| [Kind::OCIRepository, Kind::HelmChart].contains(&id.kind));
                Self { is_by_reference: true, reference, ..Self::at(source.map_or("", |source| &source.name), None) }
            }
        }
    }

    /// The chart with the name and versions from its OCIRepository or HelmChart, if `find` returns that object.
    pub fn followed<S: Deref<Target = ChartSource>>(&self, find: impl FnOnce(&ObjectRef) -> Option<S>) -> Self {
        let Some(source) = self.reference.as_ref().and_then(find) else { return self.clone() };
        let address = source.address().or(self.name.as_deref()).unwrap_or_default();
        Self { is_by_reference: true, ..Self::at(address, source.versions()) }
    }
}
