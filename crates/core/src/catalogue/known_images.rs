//! Finding the catalogue's entry for the `image` of a container.

use std::collections::HashMap;

use super::image::{Image, TaggedImage};

/// The last part of a mirror's prefix, where it stands for Docker Hub's official images.
const HUB_NAMES: [&str; 5] = ["docker.io", "dockerhub", "docker-hub", "index.docker.io", "registry-1.docker.io"];

#[derive(Default)]
pub struct KnownImages {
    images: Vec<Image>,
    by_repository: HashMap<String, usize>,
}

impl KnownImages {
    /// An entry replaces one of the same name, and takes its repositories from any other.
    pub fn add(&mut self, images: Vec<Image>) {
        for image in images {
            self.images.retain(|known| known.name != image.name);
            self.images.push(image);
        }
        let entries = self.images.iter().enumerate();
        let names = entries.flat_map(|(index, image)| image.repositories.iter().map(move |name| (name.clone(), index)));
        self.by_repository = names.collect();
    }

    pub fn all(&self) -> &[Image] {
        &self.images
    }

    pub fn find(&self, reference: &str) -> Option<TaggedImage<'_>> {
        let named = reference.split('@').next()?;
        let (name, tag) = named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((named, ""));
        let (registry, path) = match name.split_once('/') {
            Some((host, path)) if host.contains(['.', ':']) || host == "localhost" => (host, path),
            _ => ("docker.io", name),
        };
        let (prefix, last) = path.rsplit_once('/').unwrap_or((registry, path));
        // `registry.example.com/postgres` may be a custom build, so it does not count as the official image.
        let is_official = prefix.rsplit('/').next().is_some_and(|part| HUB_NAMES.contains(&part));
        let official = is_official.then(|| format!("library/{last}"));
        // A mirror puts its own folders in front. A name of one part must be the whole path.
        let tails = path.rmatch_indices('/').skip(1).take(4).filter_map(|(slash, _)| path.get(slash + 1..));
        let mut names = [path].into_iter().chain(tails).chain(official.as_deref());
        let index = names.find_map(|name| self.by_repository.get(name))?;
        Some(self.images.get(*index)?.at(tag))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn images() -> KnownImages {
        let entries = "
- name: db
  app: DB
  repositories: [library/db, vendor/db, vault]
  holds: database
  user: 0
  data: {path: /old, env: [DATA]}
  versions: [{since: '8.4', user: 999, data: {path: '/new/{major}', env: [DATA]}}]
";
        let mut images = KnownImages::default();
        images.add(serde_saphyr::from_str(entries).unwrap());
        images
    }

    #[test]
    fn an_image_is_known_behind_a_mirror_and_not_by_a_like_name() {
        let images = images();
        for reference in [
            "db",
            "db:7@sha256:0a",
            "docker.io/db:7",
            "public.ecr.aws/docker/library/db:7",
            "harbor.example.com:5000/dockerhub/db",
            "harbor.example.com/proxy/vendor/db@sha256:0a",
            "quay.io/vault:1",
        ] {
            assert!(images.find(reference).is_some(), "{reference}");
        }
        for reference in
            ["acme/db", "db-exporter", "registry.example.com/db", "myvendor/db", "acme/vault", "", ":", "/"]
        {
            assert!(images.find(reference).is_none(), "{reference}");
        }
    }

    #[test]
    fn a_tag_that_does_not_tell_the_version_leaves_what_all_agree_on() {
        let images = images();
        for (tag, user, path) in [
            ("8.3.9-alpine", Some(0), Some("/old")),
            ("v8.4", Some(999), Some("/new/8")),
            ("10", Some(999), Some("/new/10")),
            ("8", None, None),
            ("latest", None, None),
            ("9f3c2ab", None, None),
        ] {
            let found = images.find(&format!("db:{tag}")).unwrap();
            let exact = found.data_path.as_deref().filter(|_| found.is_data_path_exact);
            assert_eq!((found.user, exact, found.data_env.len()), (user, path, 1), "{tag}");
        }
    }
}
