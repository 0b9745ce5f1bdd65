//! One release against the chart: its keys and types, the schema, and what Helm renders.

use super::Helm;
use super::command::{HelmTemplate, RenderResult};
use super::helm_error::HelmError;
use super::keys::Keys;
use super::package::{self, Chart};
use super::{compare, public_text, schema, served};
use crate::check::objects::Objects;
use crate::check::objects::installs::flux::{FluxValues, has_variable};
use crate::model::{is_dns_label, is_dns_subdomain};
use crate::prelude::*;
use crate::rules::disclosure::PublicText;
use crate::rules::files::{chart_render, chart_schema};

const MAX_RELEASE_NAME: usize = 53;
const VARIABLES: &str = "its values have variables, which may be why Helm fails";

pub struct ReleaseCheck<'a> {
    pub helm: &'a Helm<'a>,
    pub chart: &'a Chart,
    pub path: &'a Path,
    pub release: &'a Release,
    pub node: &'a Node<'a>,
    pub flux: FluxValues,
    /// What replaces the chart's own defaults.
    pub defaults: Option<Value>,
    pub public: &'a PublicText,
    pub objects: &'a Objects,
}

pub struct ChartResult {
    pub findings: Vec<Finding>,
    /// The manifests, if they are what Flux would apply.
    pub rendered: Option<String>,
    /// Why they are not.
    pub unchecked: Option<String>,
}

impl ReleaseCheck<'_> {
    pub fn run(&self) -> anyhow::Result<ChartResult> {
        let unchecked = (!self.flux.unread.is_empty()).then(|| self.flux.unread.join(" and "));
        let mut result = ChartResult { unchecked, findings: self.flux.errors.clone(), rendered: None };
        let mut refused = HashSet::new();
        match self.render()? {
            RenderResult::SchemaRefused(error) if schema::is_unusable(&error) => {
                bail!("Helm cannot use a values.schema.json, or cannot fetch a $ref in it; `helm lint` says why")
            }
            RenderResult::SchemaRefused(error) => refused = self.report_schema(&error, &mut result),
            _ if result.unchecked.is_some() => {}
            RenderResult::Failed(error) if has_variable(&self.flux.values.merged) => {
                result.unchecked = Some(format!("{VARIABLES} ({})", HelmError::read(&error, self.chart).summary));
            }
            RenderResult::Failed(error) => self.report_failure(&error, &mut result.findings),
            RenderResult::Rendered(_)
                if self.node.get(&["spec", "postRenderers"]).is_some_and(|list| !list.items().is_empty()) =>
            {
                result.unchecked = Some("its postRenderers change that".into());
            }
            RenderResult::Rendered(output) => {
                if let Some(served) = self.helm.served.filter(|_| !self.release.is_remote()) {
                    served::check(&output, served, self.node, self.objects, self.public, &mut result.findings);
                }
                result.rendered = Some(output);
            }
        }
        let keys = Keys::of(self.chart, &self.flux.values.merged, self.defaults.as_ref());
        for finding in compare::findings(&self.flux, &keys, &|path| self.shown_path(path)) {
            if let Some(path) = self.flux.field_of(&finding.path).filter(|_| !refused.contains(&finding.path)) {
                result.findings.push(Finding { path, ..finding });
            }
        }
        Ok(result)
    }

    fn shown_path(&self, path: &FieldPath) -> FieldPath {
        public_text::shown_path(path, &self.flux.values, self.public)
    }

    fn render(&self) -> anyhow::Result<RenderResult> {
        let (name, namespace) = (self.release.release_name(), self.release.target_namespace());
        let served = self.helm.served.filter(|_| !self.release.is_remote());
        let kinds = served.into_iter().flat_map(|served| &served.kinds);
        let kinds = kinds.flat_map(|(version, kind)| [version.clone(), format!("{version}/{kind}")]);
        let defaults = self.defaults.as_ref().map(crate::yaml::from_json);
        let repackaged =
            defaults.map(|defaults| package::with_defaults(self.helm.source, self.path, defaults)).transpose()?;
        let mut template = HelmTemplate {
            chart: repackaged.as_ref().map_or(self.path, |(archive, _)| archive.as_path()),
            // A name that Helm refuses has a rule of its own.
            release: if is_dns_subdomain(&name) && name.len() <= MAX_RELEASE_NAME { &name } else { "release" },
            namespace: if is_dns_label(namespace) { namespace } else { "default" },
            version: self.helm.version,
            api_versions: kinds.collect::<BTreeSet<_>>().into_iter().collect(),
            validates_schema: true,
            values: &self.flux.values.merged,
        };
        let mut outcome = template.run()?;
        let disables = |action| self.node.text_at(&["spec", action, "disableSchemaValidation"]) == "true";
        if matches!(outcome, RenderResult::SchemaRefused(_)) && (disables("install") || disables("upgrade")) {
            template.validates_schema = false;
            outcome = template.run()?;
        }
        // With no cluster to ask, the APIs that the chart tests for are taken to be served.
        if matches!(outcome, RenderResult::Failed(_)) && served.is_none() {
            template.api_versions = self.probed_apis();
            if !template.api_versions.is_empty()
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
        let has_variables = has_variable(&self.flux.values.merged);
        let (is_partial, mut out) =
            (result.unchecked.is_some(), Findings::new(&chart_schema::RULE, &mut result.findings));
        let violations = schema::violations(self.chart, &self.flux.values.merged, error);
        if violations.is_empty() && !is_partial && !has_variables {
            let message = "Helm says that the values break the chart's schema.";
            out.deny(path!["spec", "values"], message, "Give values that the chart's values.schema.json allows.");
            return HashSet::new();
        }
        let mut refused = HashSet::new();
        for violation in violations {
            let origin = self.flux.field_of(&violation.path);
            let is_inline = origin.as_ref().is_some_and(|origin| origin.0.get(1) == Some(&"values".into()));
            let is_variable = violation
                .path
                .find_in(&self.flux.values.merged)
                .is_some_and(|value| !value.is_object() && has_variable(value));
            if (violation.may_pass && (is_partial || is_variable)) || (is_partial && !is_inline) {
                continue;
            }
            let shown = self.shown_path(&violation.path);
            let place = if shown.0.is_empty() { "the values".into() } else { shown.to_string() };
            let message = format!("The chart's schema refuses {place}: {}", violation.problem);
            out.deny(origin.unwrap_or_else(|| path!["spec", "values"].join(shown)), message, violation.fix);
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
                "Use a chart for this Kubernetes version, or give yours with --kube-version."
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
        let set = paths.filter_map(|path| Some((path.0.len(), self.flux.field_of(&path)?)));
        set.max_by_key(|(depth, _)| *depth).map_or_else(|| path!["spec", "values"], |(_, origin)| origin)
    }
}
