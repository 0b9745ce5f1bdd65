//! One release against the chart: its keys and types, the schema, and what Helm renders.

use super::Helm;
use super::command::{self, HelmTemplate, RenderResult};
use super::helm_error::HelmError;
use super::job::Job;
use super::keys::Keys;
use super::package::Chart;
use super::unread::Probe;
use super::{compare, public_text, schema};
use crate::check::objects::installs::flux::has_variable;
use crate::cluster::ServedKinds;
use crate::model::{Values, is_dns_label, is_dns_subdomain};
use crate::prelude::*;
use crate::rules::disclosure::PublicText;
use crate::rules::files::{chart_render, chart_schema};

const MAX_RELEASE_NAME: usize = 53;
const VARIABLES: &str = "its values have variables, which may be why Helm fails";

pub struct ReleaseCheck<'a> {
    pub helm: &'a Helm<'a>,
    pub chart: &'a Chart,
    pub path: &'a Path,
    pub job: &'a Job,
    /// The values without the chart's own.
    pub given: &'a Value,
    /// What replaces the chart's own defaults.
    pub replaced: Option<Value>,
    /// Whether the chart is the user's, so that its values for its subcharts are checked too.
    pub is_own: bool,
    pub public: &'a PublicText,
}

pub struct ChartResult {
    pub findings: Vec<Finding>,
    /// The manifests, if they are what its installer would apply.
    pub rendered: Option<String>,
    /// Why `rendered` is not set.
    pub unchecked: Option<String>,
    pub has_idle_values: bool,
}

impl ReleaseCheck<'_> {
    pub fn run(&self) -> anyhow::Result<ChartResult> {
        let (declared, values) = (&self.job.declared, self.values());
        let unchecked = (!declared.unread.is_empty()).then(|| declared.unread.join(" and "));
        let mut result =
            ChartResult { unchecked, findings: self.job.errors.clone(), rendered: None, has_idle_values: false };
        let (mut template, mut refused, mut output) = (self.template(), HashSet::new(), None);
        match self.render(&mut template)? {
            RenderResult::SchemaRefused(error) if schema::is_unusable(&error) => {
                bail!("Helm cannot use a values.schema.json; `helm lint` shows why")
            }
            RenderResult::SchemaRefused(error) => refused = self.report_schema(&error, &mut result),
            _ if result.unchecked.is_some() => {}
            RenderResult::Failed(error) if has_variable(self.given) => {
                result.unchecked = Some(format!("{VARIABLES} ({})", HelmError::read(&error, self.chart).summary));
            }
            RenderResult::Failed(error) => self.report_failure(&error, &mut result.findings),
            RenderResult::Rendered(rendered) => output = Some(rendered),
        }
        let keys = Keys::of(self.chart, &values.merged, self.replaced.as_ref(), self.is_own);
        let shown = |path: &FieldPath| self.shown_path(path);
        let (mut findings, idle) = compare::findings(declared, self.given, &keys, &shown);
        result.has_idle_values = !(idle.is_empty() || self.job.reports_any_value);
        findings.extend(idle.into_iter().filter(|_| self.job.reports_any_value));
        if let Some(output) = &output {
            Probe {
                template: &template,
                output,
                declared,
                keys: &keys,
                includes_global: self.job.reports_any_value,
                shown: &shown,
            }
            .run(&mut findings)?;
        }
        findings.retain(|finding| !refused.contains(&finding.path) && values.layer_of(&finding.path).is_some());
        result.findings.extend(findings.into_iter().map(|it| Finding { path: in_release(it.path.clone()), ..it }));
        match output {
            Some(_) if self.job.is_post_rendered => {
                result.unchecked = Some("its postRenderers change the output".into())
            }
            output => result.rendered = output,
        }
        Ok(result)
    }

    fn values(&self) -> &Values<'_> {
        &self.job.declared.install.values
    }

    fn shown_path(&self, path: &FieldPath) -> FieldPath {
        public_text::shown_path(path, self.values(), self.public)
    }

    fn template(&self) -> HelmTemplate<'_> {
        let declared = &self.job.declared;
        let (name, namespace) = (&declared.install.name, &declared.install.namespace);
        let kinds = self.served().into_iter().flat_map(|served| &served.kinds);
        let kinds = kinds.flat_map(|(version, kind)| [version.clone(), format!("{version}/{kind}")]);
        HelmTemplate {
            runs: self.helm.runs,
            chart: self.path,
            // Another rule reports a name that Helm refuses.
            release: if is_dns_subdomain(name) && name.len() <= MAX_RELEASE_NAME { name } else { "release" },
            namespace: if is_dns_label(namespace) { namespace } else { "default" },
            version: declared.version.unwrap_or(self.helm.version),
            api_versions: BTreeSet::from_iter(kinds.chain(declared.api_versions.iter().cloned())).into_iter().collect(),
            validates_schema: true,
            includes_crds: !declared.skips_crds,
            values: self.given,
        }
    }

    fn served(&self) -> Option<&ServedKinds> {
        self.helm.served.filter(|_| !self.job.declared.install.is_remote)
    }

    /// Leaves the template as it was last run.
    fn render(&self, template: &mut HelmTemplate<'_>) -> anyhow::Result<RenderResult> {
        let mut outcome = template.run()?;
        if matches!(outcome, RenderResult::SchemaRefused(_)) && self.job.declared.skips_schema {
            template.validates_schema = false;
            outcome = template.run()?;
        }
        if matches!(outcome, RenderResult::Failed(_)) {
            command::probe(self.path)?;
        }
        // With no cluster to ask, we assume that the APIs that the chart tests for are served.
        if matches!(outcome, RenderResult::Failed(_)) && self.served().is_none() {
            let probed = self.probed_apis();
            template.api_versions.extend(probed.iter().cloned());
            if !probed.is_empty()
                && let rendered @ RenderResult::Rendered(_) = template.run()?
            {
                outcome = rendered;
            }
        }
        Ok(outcome)
    }

    fn probed_apis(&self) -> Vec<String> {
        let templates = self.chart.family().into_iter().flat_map(Chart::templates);
        let lines =
            templates.flat_map(|(_, text)| text.lines()).filter(|line| line.to_lowercase().contains("apiversions"));
        let is_api =
            |text: &&str| text.contains("/v") && text.chars().all(|c| c.is_ascii_alphanumeric() || "./-".contains(c));
        let apis: BTreeSet<_> = lines.flat_map(|line| line.split('"').filter(is_api)).collect();
        apis.into_iter().map(String::from).collect()
    }

    /// Returns the values that were reported.
    fn report_schema(&self, error: &str, result: &mut ChartResult) -> HashSet<FieldPath> {
        let has_variables = has_variable(self.given);
        let (is_partial, mut out) =
            (result.unchecked.is_some(), Findings::new(&chart_schema::RULE, &mut result.findings));
        let violations = schema::violations(self.chart, &self.values().merged, error);
        if violations.is_empty() && !is_partial && !has_variables {
            let message = "Helm says that the values break the chart's schema.";
            out.deny(path!["spec", "values"], message, "Give values that the chart's values.schema.json allows.");
            return HashSet::new();
        }
        let mut refused = HashSet::new();
        for violation in violations {
            let layer = self.values().layer_of(&violation.path);
            let is_inline = layer.is_some_and(|it| it.origin.values_from.is_none() && it.origin.file.is_none());
            let is_variable = violation
                .path
                .find_in(&self.values().merged)
                .is_some_and(|value| !value.is_object() && has_variable(value));
            if (violation.may_pass && (is_partial || is_variable)) || (is_partial && !is_inline) {
                continue;
            }
            let shown = self.shown_path(&violation.path);
            let place = if shown.0.is_empty() { "the values".into() } else { shown.to_string() };
            let message = format!("The chart's schema refuses {place}: {}", violation.problem);
            out.deny(in_release(if layer.is_some() { violation.path.clone() } else { shown }), message, violation.fix);
            refused.insert(violation.path);
        }
        if refused.is_empty() && !is_partial {
            result.unchecked = Some(VARIABLES.into());
        }
        refused
    }

    fn report_failure(&self, error: &str, findings: &mut Vec<Finding>) {
        let HelmError { summary, looks_up, is_about_kubernetes_version } = HelmError::read(error, self.chart);
        let fix = match looks_up {
            true => "Correct the values, unless the template's lookup finds what it needs in the cluster.",
            false if is_about_kubernetes_version => {
                "Use a chart for this Kubernetes version, or give your cluster's version with --kube-version."
            }
            false => "Correct the values as the template asks. `helm template` prints the whole error.",
        };
        let message = format!("The chart does not render with these values: {summary}");
        Findings::new(&chart_render::RULE, findings).add(
            Severity::deny_if(!looks_up),
            self.blamed(error),
            message,
            fix,
        );
    }

    /// The deepest value of the release that Helm's message names.
    fn blamed(&self, error: &str) -> FieldPath {
        let words =
            error.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)).filter(|word| word.contains('.'));
        let paths = words.flat_map(|word| {
            let keys = word.rsplit("Values.").next().unwrap_or(word).trim_matches('.').split('.');
            let steps: Vec<_> = keys.take(20).map(|key| Step::from(key.to_owned())).collect();
            (1..=steps.len()).map(move |length| FieldPath(steps[..length].to_vec()))
        });
        in_release(
            paths
                .filter(|path| path.find_in(&self.values().merged).is_some())
                .max_by_key(|path| path.0.len())
                .unwrap_or_default(),
        )
    }
}

fn in_release(path: FieldPath) -> FieldPath {
    path!["spec", "values"].join(path)
}
