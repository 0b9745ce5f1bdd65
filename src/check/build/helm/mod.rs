//! Checks installs against their charts, and adds what the charts render to the objects.

mod cache;
mod charts;
pub mod command;
mod compare;
mod files;
mod flux_release;
mod helm_error;
mod job;
mod keys;
mod lexer;
pub mod named;
mod package;
mod public_text;
mod pull;
mod release_check;
mod schema;
mod selection;
mod served;
mod unread;
mod usage;
mod values_files;
mod version_range;

use rayon::prelude::*;

use self::charts::Unavailable;
pub use self::charts::{Address, Charts};
pub use self::job::Checked;
use self::job::Job;
use self::release_check::ReleaseCheck;
use super::external::Runs;
use super::repository::Checkout;
use crate::check::objects::Objects;
use crate::check::objects::installs::references::References;
use crate::check::objects::installs::{self, Declared, OtherFile};
use crate::check::source::{Source, is_inside};
use crate::cluster::ServedKinds;
use crate::model::Version;
use crate::prelude::*;

pub struct Helm<'a> {
    pub source: &'a Source,
    pub charts: &'a Charts,
    pub runs: &'a Runs,
    pub version: Version,
    /// Only with a live cluster.
    pub served: Option<&'a ServedKinds>,
}

impl Helm<'_> {
    /// Renders the installs in the manifests. A HelmRelease uses the `given` chart that it names. Otherwise it uses its
    /// own chart, which may be in the repository at `root` or in one of the `checkouts`.
    pub fn render(
        &self,
        mut objects: Objects,
        given: &[PathBuf],
        root: Option<&Path>,
        checkouts: &[Checkout],
    ) -> anyhow::Result<Objects> {
        let references = References::new(&objects);
        let mut jobs = flux_release::jobs(self.source, &references, root, checkouts);
        let others = installs::other_than_flux(&references).into_iter();
        jobs.extend(others.filter_map(|it| Some(Job::new(it.clone(), Some(Address::Remote(it.remote?))))));
        let (mut checked, mut failures) = (Vec::new(), Vec::new());
        for path in given {
            let mut check = || {
                let address = self.named(path)?;
                let name = &self.charts.open(&address, None)?.chart.name;
                let chosen = selection::take(&mut jobs, &objects, name, given.len() == 1)?.into_par_iter();
                chosen
                    .map(|job| self.try_job(Job { address: Some(address.clone()), reports_any_value: true, ..job }))
                    .collect::<anyhow::Result<Vec<_>>>()
            };
            match check().with_context(|| format!("chart {}", path.display())) {
                // The release may be in the file that did not parse, so the report must still be printed.
                Err(error) if !objects.coverage.failures.is_empty() => failures.push(error),
                done => checked.extend(done?),
            }
        }
        let unlocated = jobs.iter().filter(|job| job.address.is_none() && !flux_release::is_patch(&objects, job));
        let unlocated = Vec::from_iter(unlocated.map(|job| job.declared.install.owner.name.clone()));
        jobs.retain(|job| job.address.is_some());
        self.charts.prefetch(jobs.iter().flat_map(|job| &job.address));
        checked.par_extend(jobs.into_par_iter().map(|job| self.job(job)));

        failures.iter().for_each(|error| objects.coverage.fail("--chart", &format_args!("{error:#}")));
        objects.coverage.releases.unlocated.extend(unlocated);
        checked.iter().for_each(|checked| drop(checked.add_to(checked.declared.owner, &mut objects)));
        if let Some(served) = self.served {
            served::check(&mut objects, served);
        }
        Ok(objects)
    }

    /// If the chart is not available, the result has a note and no error.
    pub fn check(&self, declared: Declared, address: Option<&Address>) -> Checked {
        self.job(Job::new(declared, address.cloned()))
    }

    /// A chart that the command line names.
    fn named(&self, path: &Path) -> anyhow::Result<Address> {
        let path = self.source.real(path)?;
        Ok(Address::Local { root: self.source.git_root(&path).map(Path::to_owned), path })
    }

    fn job(&self, job: Job) -> Checked {
        let (mut declared, address) = (job.declared.clone(), job.address.clone());
        self.try_job(job).unwrap_or_else(|error| {
            let chart = match &address {
                Some(Address::Remote(remote)) => remote.to_string(),
                Some(Address::Local { path, root }) => {
                    let below = root.as_ref().and_then(|root| path.strip_prefix(root).ok());
                    quoted(&below.unwrap_or(path).to_string_lossy())
                }
                None => format!("of {}", declared.shown()),
            };
            self.add_defaults(&mut declared, address.as_ref());
            // The chart's own defaults may create or name anything.
            if !matches!(address, Some(Address::Remote(_))) {
                declared.install.values.add_unseen();
            }
            let is_unpulled =
                matches!(error.downcast_ref(), Some(Unavailable::NotPulled | Unavailable::DependencyNotPulled(_)));
            let note = format!("Not checked against the chart {chart}: {}.", text::printable(&format!("{error:#}")));
            Checked {
                is_unpulled,
                notes: Vec::from_iter((!is_unpulled).then_some(note)),
                ..Checked::nothing_of(declared)
            }
        })
    }

    fn try_job(&self, mut job: Job) -> anyhow::Result<Checked> {
        let address = job.address.take().context("it is neither in the repository nor in a chart repository")?;
        let mut staged = self.charts.open(&address, None)?;
        let replaced = values_files::defaults(&job.chart_spec, &staged.chart).unwrap_or_else(|reason| {
            job.declared.unread.push(reason);
            None
        });
        job.declared.chart_name = Some(staged.chart.name.clone());
        let (original, given) = (Arc::clone(&staged), job.declared.install.values.merged.clone());
        let folder = match &replaced {
            Some(defaults) => {
                staged = self.charts.open(&address, Some(yaml::from_json(defaults)))?;
                None
            }
            None => self.add_defaults(&mut job.declared, Some(&address)),
        };
        let mut public = public_text::of(&staged.public, &job.declared.install);
        job.target_paths.iter().for_each(|path| public.allow(path));
        let (chart, path) = (&original.chart, staged.scratch.path());
        let is_own = folder.is_some();
        let check =
            ReleaseCheck { helm: self, chart, path, job: &job, given: &given, replaced, is_own, public: &public };
        let (result, name, mut notes) = (check.run()?, job.declared.shown(), Vec::new());
        notes.extend(version_range::mismatch(&job.chart_spec, chart).map(|(wanted, given)| {
            format!("{name} asks for chart version {}, but was checked against {}.", quoted(&wanted), quoted(&given))
        }));
        notes.extend(staged.lacks_schema.then(|| {
            let chart = quoted(&chart.name);
            format!(
                "Not checked against a values.schema.json of the chart {chart}, as it refers to another file or a URL."
            )
        }));
        notes.extend(result.unchecked.map(|why| format!("Not checked: what the chart renders for {name}, as {why}.")));
        let (findings, output, public) = (result.findings, result.rendered.map(Arc::from), public.into());
        Ok(Checked {
            declared: job.declared,
            findings,
            output,
            public,
            folder,
            notes,
            is_unpulled: false,
            has_idle_values: result.has_idle_values,
        })
    }

    /// The user can edit the defaults of a chart in a folder, so this adds them to the values. Returns that folder.
    fn add_defaults(&self, declared: &mut Declared, address: Option<&Address>) -> Option<PathBuf> {
        let Address::Local { path, root } = address? else { return None };
        let file = self.source.real(&path.join("values.yaml")).ok();
        let file = file.filter(|file| is_inside(file, root.as_ref().unwrap_or(path)) && self.source.is_file(file));
        file.and_then(|file| OtherFile::read(self.source, &file).ok())
            .into_iter()
            .for_each(|it| declared.add_defaults(it));
        self.source.is_folder(path).then(|| path.clone())
    }
}
