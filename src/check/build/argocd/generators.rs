//! The Applications that an ApplicationSet generates, as in `applicationset/generators` of Argo CD.

use super::application::Application;
use super::checkouts::Checkouts;
use super::destinations::{Destinations, LOCAL};
use super::git_generator;
use super::parameters::Parameters;
use super::templates::{self, flattened, normalized};
use crate::check::build::trace::Trace;
use crate::check::objects::installs::references::text;
use crate::check::source::Source;
use crate::model::{Applier, Labels, Selector};
use crate::prelude::*;

pub const MAX_APPLICATIONS: usize = 5000;
/// Argo CD allows no more levels of matrix and merge than this. Each level multiplies the work.
const MAX_NESTING: usize = 2;
const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

pub struct Generators<'a> {
    pub source: &'a Source,
    pub checkouts: &'a Checkouts<'a>,
    pub destinations: &'a Destinations,
    pub set: &'a Application,
}

impl Generators<'_> {
    /// Also gives a note on each generator that cannot be run.
    pub fn applications(&self) -> (Vec<Application>, Vec<String>) {
        let (spec, mut all, mut notes) = (&self.set.tree["spec"], Vec::new(), Vec::new());
        for generator in items(&spec["generators"]) {
            let mut template = json!({"application": spec["template"], "patch": spec["templatePatch"]});
            let own = generator.as_object().into_iter().flatten().find_map(|(_, own)| own.get("template"));
            own.into_iter().for_each(|own| json_patch::merge(&mut template["application"], &without_empty(own)));
            match self.of_generator(generator, &template) {
                Ok(generated) => all.extend(generated),
                Err(why) => {
                    // The parts of the template that need no parameters can still be checked.
                    let open = template["patch"].is_null().then(|| templates::with_placeholders(&template));
                    let open = open.map(|filled| {
                        self.application(filled, Parameters { is_guessed: true, ..Parameters::default() })
                    });
                    let open = open.and_then(Result::ok).filter(Application::has_known_sources);
                    let how = if open.is_some() { "Checked without its parameters" } else { "Not built" };
                    notes.push(format!("{how}: the {}, as {why:#}.", self.set.shown()));
                    all.extend(open);
                }
            }
            if all.len() > MAX_APPLICATIONS {
                break;
            }
        }
        (all, notes)
    }

    fn is_go(&self) -> bool {
        self.set.tree["spec"]["goTemplate"] == true
    }

    fn of_generator(&self, generator: &Value, template: &Value) -> anyhow::Result<Vec<Application>> {
        let all = self.run(generator)?;
        let filled = templates::fill(template, &Vec::from_iter(all.iter().map(|it| it.values.clone())), self.is_go())?;
        filled.into_iter().zip(all).map(|(filled, parameters)| self.application(filled, parameters)).collect()
    }

    fn application(&self, mut filled: Value, parameters: Parameters) -> anyhow::Result<Application> {
        let mut tree = json!({"apiVersion": self.set.tree["apiVersion"], "kind": "Application"});
        json_patch::merge(&mut tree, &filled["application"].take());
        let patch = yaml::single(text(&filled["patch"])).ok().context("its templatePatch is not YAML")?;
        patch.iter().filter(|patch| patch.is_map()).for_each(|patch| json_patch::merge(&mut tree, &patch.to_json()));
        ensure!(tree["metadata"].is_object() && tree["spec"].is_object(), "it has no template");
        tree["metadata"]["namespace"] = self.set.tree["metadata"]["namespace"].clone();
        let preserves = self.set.tree["spec"]["syncPolicy"]["preserveResourcesOnDeletion"] == true;
        if !preserves && items(&tree["metadata"]["finalizers"]).is_empty() {
            tree["metadata"]["finalizers"] = json!([FINALIZER]);
        }
        if is_placeholder(text(&tree["metadata"]["name"])) {
            tree["metadata"]["name"] = self.set.name().into();
        }
        let trace = Trace::Generated { set: Arc::clone(&self.set.trace), files: parameters.files };
        // A Secret that we have not read may give the local cluster another name.
        let names_local =
            || ["source", "sources"].iter().any(|key| json::texts(&tree["spec"][key]).any(|it| it.contains(LOCAL)));
        let is_guessed = parameters.is_guessed || (!self.destinations.are_known() && names_local());
        let parent = Some(Applier::of_set(&self.set.tree).id());
        Ok(Application { tree, trace: trace.into(), is_guessed, parent })
    }

    fn run(&self, generator: &Value) -> anyhow::Result<Vec<Parameters>> {
        ensure!(nesting(generator) <= MAX_NESTING, "its matrix and merge generators are nested too deeply");
        let found =
            generator.as_object().into_iter().flatten().find(|(kind, own)| *kind != "selector" && !own.is_null());
        let (kind, own) = found.context("a generator is empty")?;
        let mut all = match kind.as_str() {
            "list" => {
                let more = yaml::single(text(&own["elementsYaml"])).ok().context("its elementsYaml is not YAML")?;
                let more = more.map(|root| root.to_json()).unwrap_or_default();
                items(&own["elements"]).iter().chain(items(&more)).cloned().map(Parameters::of).collect()
            }
            "clusters" => self.with_values(self.clusters(own)?, own)?,
            "git" => self.with_values(git_generator::run(self.source, self.checkouts, own)?, own)?,
            "matrix" => self.matrix(own)?,
            "merge" => self.merge(own)?,
            "plugin" => {
                bail!("its generator is the plugin {}, which is never run", quoted(text(&own["configMapRef"]["name"])))
            }
            _ => bail!("its generator {} is not run", quoted(kind)),
        };
        ensure!(all.len() <= MAX_APPLICATIONS, "it generates over {MAX_APPLICATIONS} Applications");
        all.retain(|it| selects(&generator["selector"], flattened(&it.values, self.is_go())));
        Ok(all)
    }

    /// A generator's `values` may use its parameters.
    fn with_values(&self, mut all: Vec<Parameters>, generator: &Value) -> anyhow::Result<Vec<Parameters>> {
        if generator["values"].is_object() {
            let filled = templates::fill(
                &generator["values"],
                &Vec::from_iter(all.iter().map(|it| it.values.clone())),
                self.is_go(),
            )?;
            all.iter_mut()
                .zip(filled)
                .for_each(|(it, values)| json_patch::merge(&mut it.values, &json!({"values": values})));
        }
        Ok(all)
    }

    fn clusters(&self, generator: &Value) -> anyhow::Result<Vec<Parameters>> {
        ensure!(generator["flatList"] != true, "its generator has flatList, which is not followed");
        let selector = &generator["selector"];
        let has_selector =
            json::descendants(selector).any(|(_, it)| !it.is_null() && !it.is_object() && !it.is_array());
        let all = self.destinations.for_generator(has_selector);
        let all = all.context("it selects clusters by their labels; give --destination, --cluster or --stored")?;
        let choose = |mut cluster: Value| {
            let is_guessed = cluster.get("metadata").is_none();
            (is_guessed || selects(selector, flattened(&cluster["metadata"]["labels"], true))).then_some(())?;
            cluster["nameNormalized"] = normalized(text(&cluster["name"])).into();
            Some(Parameters { is_guessed: is_guessed && has_selector, ..Parameters::of(cluster) })
        };
        Ok(all.into_iter().filter_map(choose).collect())
    }

    fn matrix(&self, generator: &Value) -> anyhow::Result<Vec<Parameters>> {
        let [first, second] = items(&generator["generators"]) else { bail!("a matrix needs two generators") };
        let (outer, mut all) = (self.run(first)?, Vec::new());
        let seconds = templates::fill(second, &Vec::from_iter(outer.iter().map(|it| it.values.clone())), self.is_go())?;
        let mut last: Option<(Value, Vec<Parameters>)> = None;
        for (own, second) in outer.iter().zip(seconds) {
            let inner = match last.take().filter(|(known, _)| *known == second) {
                Some((_, inner)) => inner,
                None => self.run(&second)?,
            };
            ensure!(all.len() + inner.len() <= MAX_APPLICATIONS, "it generates over {MAX_APPLICATIONS} Applications");
            all.extend(inner.iter().map(|other| other.under(own)));
            last = Some((second, inner));
        }
        Ok(all)
    }

    fn merge(&self, generator: &Value) -> anyhow::Result<Vec<Parameters>> {
        let key = |parameters: &Parameters| {
            let flat = flattened(&parameters.values, self.is_go());
            Vec::from_iter(items(&generator["mergeKeys"]).iter().map(|key| flat.get(text(key)).cloned()))
        };
        let (first, others) = items(&generator["generators"]).split_first().context("a merge has no generators")?;
        let mut all = self.run(first)?;
        for other in others {
            let overrides: HashMap<_, _> = self.run(other)?.into_iter().map(|it| (key(&it), it)).collect();
            for own in &mut all {
                if let Some(other) = overrides.get(&key(own)) {
                    *own = own.under(other);
                }
            }
        }
        Ok(all)
    }
}

/// How many levels of matrix and merge the generator has.
fn nesting(generator: &Value) -> usize {
    let inner = ["matrix", "merge"].into_iter().flat_map(|kind| items(&generator[kind]["generators"]));
    inner.map(|inner| 1 + nesting(inner)).max().unwrap_or(0)
}

fn selects(selector: &Value, labels: BTreeMap<String, String>) -> bool {
    serde_json::from_value::<Selector>(selector.clone()).ok().is_none_or(|it| it.matches(&Labels::from(labels)))
}

/// A generator's template replaces only the fields that it fills.
fn without_empty(value: &Value) -> Value {
    let Value::Object(map) = value else { return value.clone() };
    map.iter().filter(|(_, it)| !it.is_null() && *it != "").map(|(key, it)| (key.clone(), without_empty(it))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_levels_of_generators_are_within_the_limit() {
        let around = |kind: &str, inner: Value| json!({kind: {"generators": [{"list": {}}, inner]}});
        let two = around("matrix", around("merge", json!({"list": {}})));
        assert_eq!(nesting(&two), MAX_NESTING);
        assert!(nesting(&around("matrix", two)) > MAX_NESTING);
    }
}
