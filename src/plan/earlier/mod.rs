//! The side before the change: a git revision, other files, or a deployed Helm release.

mod git;
mod release;
mod revision;

use self::git::Git;
use self::release::Deployed;
use self::revision::Revision;
use crate::check::build::Build;
use crate::check::objects::{FileOrigin, InputFile};
use crate::check::source::{Entry, STDIN, Source};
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
    pub changes_chart: bool,
    /// By commit trailers.
    pub accepted: Vec<String>,
    pub notes: Vec<String>,
}

impl Earlier {
    /// `after` loses the paths that the change deletes, and gets what an upgrade takes from the deployed release.
    pub fn of(since: &Since, after: &mut Options, target: &Target) -> anyhow::Result<Self> {
        match since {
            Since::Base(revision) => Self::of_revision(revision, after),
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
                    ..Self::default()
                })
            }
            Since::Release(name) => Self::of_release(name, after, target),
        }
    }

    fn of_revision(revision: &str, after: &mut Options) -> anyhow::Result<Self> {
        let disk = after.source.clone();
        let overlays = if let Mode::Overlays(folders) = &after.mode { &folders[..] } else { &[] };
        let named = || after.paths.iter().chain(overlays).chain(&after.charts).chain(&after.helm.files);
        ensure!(
            !named().any(|path| path.as_os_str() == STDIN || disk.entry(path) == Some(Entry::Other)),
            "--base builds the same paths at another revision, so it takes no standard input or pipe: use --from"
        );
        let nearest = |path: &PathBuf| {
            path.ancestors().find_map(|it| disk.real(it).ok()).unwrap_or_else(|| disk.current_folder())
        };
        let root = after
            .repository
            .root
            .iter()
            .chain(named())
            .find_map(|path| disk.git_root(&nearest(path)).map(Path::to_owned));
        let git = Git::open(&root.context("--base needs a git checkout, and no folder above the input has .git")?)?;
        let commit = git.merge_base(revision)?;
        let (uncommitted, accepted) = rayon::join(|| git.uncommitted(), || git.accepted_since(&commit));
        let (uncommitted, accepted) = (uncommitted?, accepted?);
        let note = (!uncommitted.is_empty()).then(|| {
            format!(
                "The plan includes the changes that are not committed: {}.",
                text::listed(uncommitted.iter().map(String::as_str))
            )
        });
        let files = Revision::new(git, &commit, &disk)?;
        let changes_chart = files.changes_chart();
        let mut options = Options { source: Source(Arc::new(files)), ..after.clone() };

        // What only one side has is added or removed. What neither has is a mistake, which the build reports.
        let base = options.source.clone();
        let is_new = |path: &PathBuf| base.entry(path).is_none();
        let is_deleted = |path: &PathBuf| disk.entry(path).is_none() && !is_new(path);
        options.paths.retain(|path| !is_new(path));
        options.charts.retain(|path| !is_new(path));
        let added = Vec::from_iter(options.helm.files.extract_if(.., |path| is_new(path)));
        let of_values = added.iter().map(|file| {
            format!("The values file {} is new, so the base was rendered without it.", quoted(&file.to_string_lossy()))
        });
        let notes = note.into_iter().chain(of_values).collect();
        match (&mut options.mode, &mut after.mode) {
            (Mode::Overlays(old), _) => old.retain(|path| !is_new(path)),
            (Mode::Chart, _) if options.charts.is_empty() => options.mode = Mode::Plain,
            (_, Mode::Plain) => after.paths.retain(|path| !is_deleted(path)),
            _ => {}
        }
        let name = format!("{} ({})", text::printable(revision), commit.get(..10).unwrap_or(&commit));
        Ok(Self { options, name, release: None, changes_chart, accepted, notes })
    }

    fn of_release(name: &str, after: &mut Options, target: &Target) -> anyhow::Result<Self> {
        ensure!(
            !matches!(after.mode, Mode::Flux | Mode::ArgoCd(_)),
            "--release is for a plain Helm upgrade. With --flux or --argocd, use --base"
        );
        ensure!(
            after.helm.release.as_deref().is_none_or(|own| own == name),
            "--release-name and --release differ: leave out the first"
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
