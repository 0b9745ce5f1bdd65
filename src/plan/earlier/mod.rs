//! The side before the change: a git revision, other files, or a deployed Helm release.

mod base;
mod git;
mod release;
mod revision;

use self::release::Deployed;
use crate::check::build::Build;
use crate::check::objects::{FileOrigin, InputFile};
use crate::check::source::STDIN;
use crate::check::target::Target;
use crate::check::{Mode, Options};
use crate::prelude::*;

/// As the command line names it.
pub enum Since {
    Base(String),
    From(PathBuf),
    Release(String),
}

#[derive(Default)]
pub struct Earlier {
    /// How to build it.
    pub options: Options,
    /// As in "compared with".
    pub name: String,
    /// With `--release`, its id and its manifests.
    release: Option<(ObjectRef, String)>,
    /// Whether the command line names its files, so that it is an error if one cannot be read.
    pub is_named_input: bool,
    pub changes_chart: bool,
    /// The PVCs that commit trailers accept.
    pub accepted: Vec<String>,
    pub notes: Vec<String>,
    /// Notes on what is missing from this side.
    pub gaps: Vec<String>,
}

impl Earlier {
    /// Removes from `after` the paths that the change deletes, and adds what an upgrade takes from the deployed
    /// release.
    pub fn of(since: &Since, after: &mut Options, target: &Target) -> anyhow::Result<Self> {
        match since {
            Since::Base(revision) => base::of(revision, after),
            Since::From(path) => {
                let is_piped = |path: &PathBuf| path.as_os_str() == STDIN;
                ensure!(
                    !(is_piped(path) && after.paths.iter().any(is_piped)),
                    "--from and the input cannot both be standard input"
                );
                let options = Options { paths: vec![path.clone()], mode: Mode::Plain, ..after.clone() };
                let charts = if after.mode == Mode::Chart { Vec::new() } else { options.charts.clone() };
                Ok(Self {
                    options: Options { charts, ..options },
                    name: quoted(&path.to_string_lossy()),
                    is_named_input: true,
                    ..Self::default()
                })
            }
            Since::Release(name) => Self::of_release(name, after, target),
        }
    }

    fn of_release(name: &str, after: &mut Options, target: &Target) -> anyhow::Result<Self> {
        ensure!(
            !matches!(after.mode, Mode::Flux | Mode::ArgoCd(_)),
            "--release is for a plain Helm upgrade. With --flux or --argocd, use --base"
        );
        ensure!(
            after.helm.release.as_deref().is_none_or(|own| own == name),
            "--release-name and --release differ. Leave out --release-name"
        );
        let (live, namespace) =
            target.live.as_ref().zip(target.namespace.as_deref()).context("--release needs the cluster")?;
        let deployed = live.read(async |reader| Ok(Deployed::read(reader, namespace, name).await))??;
        let reuses = after.mode == Mode::Chart
            && !after.helm.has_values()
            && deployed.config.as_object().is_some_and(|it| !it.is_empty());
        after.helm.release = Some(name.into());
        after.helm.deployed = reuses.then(|| yaml::from_json(&deployed.config));
        let note = "With no -f or --set, the release keeps its values, as in `helm upgrade`.";
        Ok(Self {
            name: format!("revision {} of the Helm release {}", deployed.version, text::qualified(namespace, name)),
            release: Some((ObjectRef::new(Kind::HelmRecord, namespace, name), deployed.manifests())),
            notes: Vec::from_iter(reuses.then(|| note.into())),
            ..Self::default()
        })
    }

    pub fn release(&self) -> Option<&ObjectRef> {
        self.release.as_ref().map(|(id, _)| id)
    }

    /// With `--release`, the build of the old side.
    pub fn deployed(&self) -> Option<Build> {
        let (mut build, (_, manifests)) = (Build::default(), self.release.as_ref()?);
        build.objects.add(InputFile::new("<the deployed release>", manifests.clone(), FileOrigin::Named));
        Some(build)
    }
}
