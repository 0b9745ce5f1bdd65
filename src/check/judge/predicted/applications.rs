//! Adds Argo CD's Applications to the view, which otherwise has no custom resources.

use crate::check::objects::{Manifest, Objects};
use crate::model::{Application, Custom};
use crate::prelude::*;

/// Each is placed at its own document.
pub fn of(objects: &Objects) -> Vec<Manifest> {
    let is_application = |it: &Custom| it.group == Kind::Application.group() && it.kind == Kind::Application.name();
    let trees = objects
        .trees(|index, it| objects.rendering_of(index).is_none() && it.object.as_a().is_some_and(is_application));
    let in_view = |(index, tree)| {
        let written: &Manifest = &objects.manifests[index];
        let body = Body::Application(Arc::new(Application::from_json(&tree)));
        let manifest = Manifest::of(Object { kind: Kind::Application, body }, written.file, written.document);
        Manifest { completeness: written.completeness, ..manifest }
    };
    BTreeMap::<usize, _>::from_iter(trees).into_iter().map(in_view).collect()
}
