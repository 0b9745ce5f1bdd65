//! `--chart` with `-f` and `--set`: one install, as `helm template` takes it.

use super::job::{Checked, Job};
use super::{Address, Helm};
use crate::check::objects::Objects;
use crate::check::objects::installs::kustomize::UNNAMED_RELEASE;
use crate::check::objects::installs::{Declared, Located, OtherFile, helm_set, is_modest};
use crate::check::source::STDIN;
use crate::model::{Chart, Custom, Install, ValuesOrigin};
use crate::prelude::*;

#[derive(Clone, Default)]
pub struct Arguments {
    pub files: Vec<PathBuf>,
    /// Each `KEY=VALUE,...`.
    pub set: Vec<String>,
    pub set_string: Vec<String>,
    pub release: Option<String>,
    /// The values of the deployed revision, which an upgrade takes over if it is given none.
    pub deployed: Option<String>,
}

/// A chart that no manifest installs, with the file that acts as its owner.
#[derive(Clone)]
pub struct Named {
    pub checked: Checked,
    owner: OtherFile,
}

impl Arguments {
    pub fn is_empty(&self) -> bool {
        !self.has_values() && self.release.is_none()
    }

    pub fn has_values(&self) -> bool {
        !(self.files.is_empty() && self.set.is_empty() && self.set_string.is_empty())
    }
}

impl Named {
    /// Fails if the chart or a values file is not available.
    pub fn render(helm: &Helm<'_>, path: &Path, arguments: &Arguments, namespace: &str) -> anyhow::Result<Self> {
        Self::at(helm, helm.named(path)?, arguments, namespace, true)
    }

    pub fn at(
        helm: &Helm<'_>,
        address: Address,
        arguments: &Arguments,
        namespace: &str,
        reports_any_value: bool,
    ) -> anyhow::Result<Self> {
        helm.charts.prefetch([&address]);
        let chart = &helm.charts.open(&address, None)?.chart;
        let release = arguments.release.as_deref().unwrap_or(UNNAMED_RELEASE);
        let install = Install::new(
            ObjectRef::new(Kind::Custom, "", &chart.name),
            release,
            namespace,
            Chart::at(&chart.name, chart.metadata["version"].as_str()),
        );
        let mut declared = Declared::new(0, path!["name"], install);
        if let Some(text) = arguments.deployed.clone().filter(|_| !arguments.has_values()) {
            let name = "<the release's values>";
            declared.add_file(name, Located::File(OtherFile { name: name.into(), text }));
        }
        for file in &arguments.files {
            let shown = if file.as_os_str() == STDIN { "<stdin>".into() } else { file.to_string_lossy() };
            let read = read(helm, file).with_context(|| format!("values file {shown}"))?;
            declared.add_file(&shown, Located::File(OtherFile { name: shown.to_string(), text: read }));
        }
        for (all, flag) in [(&arguments.set, "--set"), (&arguments.set_string, "--set-string")] {
            all.iter().try_for_each(|written| set(&mut declared, written, flag))?;
        }
        let name = match &address {
            Address::Local { path, .. } if helm.source.is_folder(path) => helm.source.shown(&path.join("Chart.yaml")),
            Address::Local { path, .. } => helm.source.shown(path),
            Address::Remote(remote) => remote.to_string(),
        };
        let owner = OtherFile { name, text: chart.files.get("Chart.yaml").cloned().unwrap_or_default() };
        Ok(Self { checked: helm.try_job(Job { reports_any_value, ..Job::new(declared, Some(address)) })?, owner })
    }

    pub fn add_to(&self, objects: &mut Objects) {
        let mut chart = Custom { kind: "Chart".into(), ..Custom::default() };
        chart.metadata.name.clone_from(&self.checked.declared.install.owner.name);
        let owner = objects.add_other(self.owner.clone(), chart);
        let declared = self.checked.add_to(owner, objects);
        objects.installs.push(declared);
    }
}

fn read(helm: &Helm<'_>, file: &Path) -> anyhow::Result<String> {
    let text = helm.source.text(file)?;
    let line = |offset| Cursor::new(&text).advance_to(offset).line;
    let root = yaml::single(&text).map_err(|error| anyhow::anyhow!("line {}: {error}", line(error.offset)))?;
    ensure!(root.is_none_or(|root| root.is_map() || root.is_null()), "it is not a map");
    Ok(text)
}

/// Treats the flag as a values file. A value may be a password, so an error never quotes it.
fn set(declared: &mut Declared, written: &str, flag: &str) -> anyhow::Result<()> {
    let parse = |(key, rest)| helm_set::parse(FieldPath::from_helm_set(key)?, rest, flag != "--set").ok();
    let assignments = written.split_once('=').and_then(parse).filter(|all| all.iter().all(|(key, _)| is_modest(key)));
    let assignments = assignments
        .with_context(|| format!("write {flag} as KEY=VALUE, with a backslash before a comma in a value"))?;
    for (target, value) in assignments {
        let mut document = Value::Null;
        *target.slot_in(&mut document) = value.clone();
        let origin = declared.keep(OtherFile { name: format!("<{flag}>"), text: yaml::from_json(&document) });
        let origin = ValuesOrigin { field: target.clone(), instead_of_quotes: Some("Use --set-string."), ..origin };
        declared.install.values.set(target, value, origin);
    }
    Ok(())
}
