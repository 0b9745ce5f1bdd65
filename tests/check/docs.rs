//! Generates docs/rules.md, docs/drivers.md, docs/makers.md and the table in docs/images.md, and fails if they are
//! stale. `make docs` rewrites them. Also checks the links in all pages.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use regex_lite::Regex;
use storage_gate::catalogue::{Catalogue, Claims, Driver, Reach, Requirement, UnknownKeys};
use storage_gate::model::Severity;
use storage_gate::rules;
use walkdir::WalkDir;

use crate::support::repository;

fn is_writing() -> bool {
    env::var_os("STORAGE_GATE_WRITE_DOCS").is_some()
}

fn is_current(page: &str, lines: &[String]) {
    let (path, text) = (repository(page), lines.join("\n").trim_end().to_owned() + "\n");
    if is_writing() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).is_ok_and(|stored| stored == text), "{page} is stale: run `make docs`");
}

#[test]
fn rules_page_is_current() {
    let mut page = vec![
        "# Rules\n\n<!-- Generated from crates/core/src/rules by `make docs`. -->\n
This page lists every rule. `storage-gate rules RULE` prints the same text for one rule.\n
A rule denies only what cannot work as written. If a later object or a driver setting could fix the problem, the rule warns.
To skip a rule for one object or namespace, annotate the object or namespace with `storage-gate.dev/ignore: RULE`.\n
Each example is a whole cluster, shown as a diff from bad to good.
The last column says whether [`check --fix`](check.md#fixing-files) fixes some or all of the rule's findings.\n
| Rule | Result | Finding | `--fix` |\n|---|---|---|---|"
            .to_owned(),
    ];
    page.extend(rules::all().map(|rule| {
        let fixed = rule.fixable().map_or("", |_| "Yes ");
        format!("| [{0}](#{0}) | {1} | {2} | {fixed}|", rule.id, rule.severities, rule.summary)
    }));
    for family in rules::FAMILIES {
        page.push(format!("\n## {}", family.title));
        page.extend(family.rules().map(|rule| {
            let (id, summary, explanation, diff) = (rule.id, rule.summary, rule.explanation, rule.example.diff());
            let example = format!("\n\n<details><summary>Example</summary>\n\n```diff\n{diff}```\n\n</details>");
            let example = if rule.example.is_none() { "" } else { &example };
            let fixed = rule.fixable().map(|what| format!("\n\n`check --fix` fixes it: {what}.")).unwrap_or_default();
            format!("\n### {id}\n\n{summary}. Result: {}.\n\n{explanation}{fixed}{example}", rule.severities)
        }));
    }
    is_current("docs/rules.md", &page);
}

#[test]
fn drivers_page_is_current() {
    let catalogue = Catalogue::with(Vec::new()).unwrap();
    let mut page = vec![
        "# Drivers\n\n<!-- Generated from crates/core/src/catalogue/drivers by `make docs`. -->\n
This page lists what storage-gate knows about each provisioner, for the version in the table. The facts come from the drivers'
source code, history and documentation. No driver was run.\n
storage-gate denies a setting only if every release of the driver since about Kubernetes 1.24 rejects it. If only some releases
reject it, storage-gate warns and names those releases. If a provisioner is not listed, only the rules for all drivers apply.
[Configuration](configuration.md#drivers) shows how to add or override a driver.\n
| Provisioner | Version | Unknown keys |\n|---|---|---|"
            .to_owned(),
    ];
    page.extend(catalogue.drivers().map(|driver| {
        let unknown = if driver.unknown_keys == UnknownKeys::Refused { "rejected" } else { "ignored" };
        format!("| [{}](#{}) | {} | {unknown} |", driver.name, driver.name.replace(['.', '/'], ""), driver.version)
    }));
    page.extend(catalogue.drivers().map(section));
    is_current("docs/drivers.md", &page);
}

const VOLUME: &str = "Hand-written PV";

#[test]
fn makers_page_is_current() {
    let catalogue = Catalogue::with(Vec::new()).unwrap();
    let mut page = vec![
        "# Charts and operators\n\n<!-- Generated from crates/core/src/catalogue/makers by `make docs`. -->\n
Charts and operators create objects that are not in your files. This page lists the charts and operators that storage-gate knows.
[Checking files](check.md#what-charts-and-operators-create) explains how `check` uses them, including the fields in which an
operator's resources ask for storage.\n
storage-gate recognises a chart by its name. The StorageClasses were compared with the output of `helm template` for several versions
of each chart. The CRD groups and the operators' fields come from their source code. No operator was run.
[Configuration](configuration.md#charts-and-operators) shows how to add or override an entry.\n
| Entry | Version | Charts | They create | CRD groups | Resources |\n|---|---|---|---|---|---|"
            .to_owned(),
    ];
    page.extend(catalogue.charts.all().iter().map(|chart| {
        let made: BTreeSet<_> = chart.makes.iter().map(|template| template.kind().name()).collect();
        let resources = chart.resources.keys().filter_map(|key| key.rsplit('/').next());
        let [made, resources] = [made, resources.collect()].map(|names| Vec::from_iter(names).join(", "));
        let (charts, crds) = (chart.charts().join(", "), chart.crds.join(", "));
        format!("| {} | {} | {charts} | {made} | {crds} | {resources} |", chart.name, chart.version)
    }));
    is_current("docs/makers.md", &page);
}

#[test]
fn images_page_is_current() {
    const MARK: &str = "<!-- The rest is generated from crates/core/src/catalogue by `make docs`. -->";
    let catalogue = Catalogue::with(Vec::new()).unwrap();
    let stored = fs::read_to_string(repository("docs/images.md")).unwrap();
    let (written, _) = stored.split_once(MARK).unwrap();
    let mut page = vec![format!("{written}{MARK}\n\n| Entry | Type of data | Repositories |\n|---|---|---|")];
    page.extend(catalogue.images.all().iter().map(|image| {
        let holds = format!("{:?}", image.holds).to_lowercase();
        format!("| {} | {holds} | `{}` |", image.name, image.repositories.join("`, `"))
    }));
    let formatting = catalogue.drivers().filter(|driver| driver.default_filesystem.is_some());
    page.push("\n## Drivers whose new disks are known\n".into());
    page.push("These drivers format a new disk with `mkfs`, and do not change it afterwards.\n".into());
    page.extend(formatting.map(|driver| format!("- `{}`", driver.name)));
    is_current("docs/images.md", &page);
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    // During `make docs`, the other tests are rewriting the pages.
    if is_writing() {
        return;
    }
    let docs = WalkDir::new(repository("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let docs = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let at_root = ["README.md", "CHANGELOG.md", "SECURITY.md"].map(|name| PathBuf::from(repository(name)));
    let (code, link) = (Regex::new("`[^`]*`").unwrap(), Regex::new(r"\]\(([^)\s]+)").unwrap());
    let mut broken = Vec::new();
    for page in docs.chain(at_root) {
        let lines: Vec<String> = prose(&page).iter().map(|line| code.replace_all(line, "").into_owned()).collect();
        let text = lines.join("\n");
        for found in link.captures_iter(&text) {
            let target: &str = &found[1];
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let is_url = file.contains(':');
            let resolves = path.exists() && (anchor.is_empty() || anchors(&path).contains(anchor));
            if !is_url && !resolves {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links are broken: {broken:#?}");
}

/// The lines of a page that are outside fenced code.
fn prose(page: &Path) -> Vec<String> {
    let (mut lines, mut is_fenced) = (Vec::new(), false);
    for line in fs::read_to_string(page).unwrap().lines() {
        if line.trim_start().starts_with("```") {
            is_fenced = !is_fenced;
        } else if !is_fenced {
            lines.push(line.to_owned());
        }
    }
    lines
}

/// The anchors that GitHub gives to the headings of a page. A repeated heading gets `-1`, `-2` and so on.
fn anchors(page: &Path) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for line in prose(page).iter().filter(|line| line.starts_with('#')) {
        let Some(heading) = line.trim_start_matches('#').strip_prefix(' ') else { continue };
        let mut plain = heading.trim().to_lowercase().replace(' ', "-");
        plain.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let (mut anchor, mut repeats) = (plain.clone(), 0);
        while !all.insert(anchor) {
            repeats += 1;
            anchor = format!("{plain}-{repeats}");
        }
    }
    all
}

fn section(driver: &Driver) -> String {
    let mut blocks = vec![format!("\n## {}", driver.name), traits(driver).join(" ")];
    let (free, checked): (Vec<_>, Vec<_>) = driver
        .parameters
        .iter()
        .partition(|(_, spec)| !spec.required && spec.removed_in.is_none() && spec.expectation() == "any text");
    let rows = checked.iter().map(|(key, spec)| {
        let (any_ending, required) =
            (if spec.prefix { "*" } else { "" }, if spec.required { " (required)" } else { "" });
        let releases = spec.releases().map(|releases| format!(", checked {releases}")).unwrap_or_default();
        let removed = spec
            .removed_in
            .as_ref()
            .map(|release| format!(". The driver rejects this key from {release} on"))
            .unwrap_or_default();
        format!("\n| `{key}{any_ending}`{required} | {}{releases}{removed} |", escaped(&spec.expectation()))
    });
    blocks.extend(
        (!checked.is_empty()).then(|| format!("| Parameter | Accepts |\n|---|---|{}", rows.collect::<String>())),
    );
    let free: Vec<_> =
        free.iter().map(|(key, spec)| format!("`{key}{}`", if spec.prefix { "*" } else { "" })).collect();
    blocks.extend((!free.is_empty()).then(|| format!("Parameters that accept any text: {}.", free.join(", "))));

    let migrated = driver.in_tree.iter().flat_map(|plugin| &plugin.migration).flat_map(|migration| &migration.checks);
    let line = |scope: &str, check: &Requirement| {
        let denies = check.severity() == Severity::Deny && !driver.unconfirmed && scope != VOLUME;
        let releases = check.releases().map(|releases| format!(" {releases}")).unwrap_or_default();
        format!("- {scope}, {}{releases}: {}.", if denies { "deny" } else { "warn" }, escaped(&check.problem))
    };
    let ignored = driver.ignored_keys.iter().map(|ignored| {
        format!(
            "- StorageClass, warn: the driver does not read `{}`, so {}.",
            ignored.keys.join("`, `"),
            escaped(&ignored.result)
        )
    });
    let checks = (ignored.chain(driver.checks.iter().map(|check| line("StorageClass", check))))
        .chain(migrated.map(|check| line("Migrated StorageClass", check)))
        .chain(driver.claims.checks.iter().map(|check| line("PVC", check)))
        .chain(driver.volumes.checks.iter().map(|check| line(VOLUME, check)))
        .chain(driver.placement.nodes.iter().map(|unfit| format!("- Node, warn: {}.", escaped(&unfit.problem))));
    blocks.push(checks.collect::<Vec<_>>().join("\n"));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn traits(driver: &Driver) -> Vec<String> {
    let plugin = driver.in_tree.as_ref();
    let migration = plugin.and_then(|plugin| plugin.migration.as_ref());
    let modes = |volume_mode: &str, noun: &str, served: &Claims| {
        let modes: Vec<_> = served.modes(volume_mode)?.iter().map(|mode| mode.name()).collect();
        Some(format!(
            "Access modes for {noun} in {volume_mode} mode: {}.",
            if modes.is_empty() { "none".into() } else { modes.join(", ") }
        ))
    };
    let lacks: Vec<_> = driver.claims.unsupported.iter().map(|capability| capability.action()).collect();
    let other_names: Vec<_> = driver.other_names().map(|pattern| format!("`{pattern}`")).collect();
    let sources: Vec<_> = driver.source.iter().map(|source| format!("`{source}`")).collect();
    let traits = [
        Some(format!("Source: {}.", sources.join(", "))),
        driver
            .oldest
            .as_ref()
            .map(|oldest| format!("The denials were compared with the driver's releases from {oldest} on.")),
        driver.unconfirmed.then(|| {
            "These facts are not confirmed in the driver's source code, so its parameters never cause a denial.".into()
        }),
        driver.any_prefix.then(|| format!("This entry also matches `PREFIX.{}`.", driver.name)),
        (!other_names.is_empty())
            .then(|| format!("This entry also matches {}, but then it only warns.", other_names.join(" and "))),
        plugin.and_then(|plugin| plugin.static_only.then(|| "It is only for static PVs.".into())),
        plugin.and_then(|plugin| plugin.removed_in).map(|version| format!("It was removed in Kubernetes {version}.")),
        migration.map(|migration| {
            format!("From version {}, Kubernetes redirects it to `{}`.", migration.since, migration.to)
        }),
        driver.any_case_keys.then(|| "Parameter keys are not case-sensitive.".into()),
        modes("Filesystem", "PVCs", &driver.claims),
        modes("Block", "PVCs", &driver.claims),
        modes("Filesystem", "hand-written PVs", &driver.volumes),
        modes("Block", "hand-written PVs", &driver.volumes),
        driver
            .placement
            .attaches
            .map(|attaches| format!("Its disks {} attached to a node.", if attaches { "are" } else { "are not" })),
        driver.placement.within.map(|reach| match reach {
            Reach::Zone => "A disk normally stays in one zone.".into(),
            Reach::Node => "A disk normally stays on one node.".into(),
        }),
        (!lacks.is_empty()).then(|| format!("It cannot {}.", lacks.join(" or "))),
    ];
    traits.into_iter().flatten().collect()
}

fn escaped(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "\\<").replace('*', "\\*")
}
