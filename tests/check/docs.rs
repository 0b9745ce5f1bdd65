//! Generates docs/rules.md, docs/drivers.md, docs/makers.md and the table in docs/images.md, and fails when they are stale. `make docs` rewrites them.

use std::collections::BTreeSet;
use std::{env, fs};

use storage_gate::catalogue::{Catalogue, Claims, Driver, Reach, Requirement, UnknownKeys};
use storage_gate::model::Severity;
use storage_gate::rules;

use crate::support::repository;

fn is_current(page: &str, lines: &[String]) {
    let (path, text) = (repository(page), lines.join("\n").trim_end().to_owned() + "\n");
    if env::var_os("STORAGE_GATE_WRITE_DOCS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).is_ok_and(|stored| stored == text), "{page} is stale: run `make docs`");
}

#[test]
fn rules_page_is_current() {
    let mut page = vec![
        "# Rules\n\n<!-- Generated from crates/core/src/rules by `make docs`. -->\n
A rule denies only what cannot work as written, and warns where a later object or a driver setting could mend it.
`storage-gate rules RULE` prints the same text. Each example is a whole cluster, shown as a diff from bad to good.
To skip a rule for one object or namespace, annotate that with `storage-gate.dev/ignore: RULE`.
The last column marks the rules of which [`check --fix`](fix.md) fixes some or all findings.\n
| Rule | Verdict | Finding | `--fix` |\n|---|---|---|---|"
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
            format!("\n### {id}\n\n{summary}. Verdict: {}.\n\n{explanation}{fixed}{example}", rule.severities)
        }));
    }
    is_current("docs/rules.md", &page);
}

#[test]
fn drivers_page_is_current() {
    let catalogue = Catalogue::with(Vec::new()).unwrap();
    let mut page = vec![
        "# Drivers\n\n<!-- Generated from crates/core/src/catalogue/drivers by `make docs`. -->\n
What storage-gate knows about each provisioner, as of the version named. The facts were read from the drivers' source,
history and documentation; no driver was run. Only what every release since about Kubernetes 1.24 refuses is denied.
What only some refuse is a warning that names them. A provisioner that is not listed gets only the rules that hold for all drivers.
[Configuration](configuration.md) shows how to add or override one.\n
| Provisioner | Version | Unknown keys |\n|---|---|---|"
            .to_owned(),
    ];
    page.extend(catalogue.drivers().map(|driver| {
        let unknown = if driver.unknown_keys == UnknownKeys::Refused { "refused" } else { "ignored" };
        format!("| [{}](#{}) | {} | {unknown} |", driver.name, driver.name.replace(['.', '/'], ""), driver.version)
    }));
    page.extend(catalogue.drivers().map(section));
    is_current("docs/drivers.md", &page);
}

const VOLUME: &str = "Hand-written volume";

#[test]
fn makers_page_is_current() {
    let catalogue = Catalogue::with(Vec::new()).unwrap();
    let mut page = vec![
        "# Charts and operators\n\n<!-- Generated from crates/core/src/catalogue/makers by `make docs`. -->\n
What storage-gate knows to be made outside your files, and [where resources ask for storage](check.md#what-charts-and-operators-make).
A chart is recognised by its name. The classes were compared with what `helm template` renders for several versions of each chart.
The CRD groups and the operators' fields were read from their source, and no operator was run. [Configuration](configuration.md#charts-and-operators) shows how
to add or override an entry.\n
| Entry | Version | Charts | They make | CRD groups | Resources |\n|---|---|---|---|---|---|"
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
    let mut page = vec![format!("{written}{MARK}\n\n| Entry | Holds | Repositories |\n|---|---|---|")];
    page.extend(catalogue.images.all().iter().map(|image| {
        let holds = format!("{:?}", image.holds).to_lowercase();
        format!("| {} | {holds} | `{}` |", image.name, image.repositories.join("`, `"))
    }));
    let formatting = catalogue.drivers().filter(|driver| driver.default_filesystem.is_some());
    page.push("\n## Drivers whose new disks are known\n".into());
    page.extend(formatting.map(|driver| format!("- `{}`", driver.name)));
    is_current("docs/images.md", &page);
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
            .map(|release| format!("; the key is refused from {release} on"))
            .unwrap_or_default();
        format!("\n| `{key}{any_ending}`{required} | {}{releases}{removed} |", escaped(&spec.expectation()))
    });
    blocks
        .extend((!checked.is_empty()).then(|| format!("| Parameter | Takes |\n|---|---|{}", rows.collect::<String>())));
    let free: Vec<_> =
        free.iter().map(|(key, spec)| format!("`{key}{}`", if spec.prefix { "*" } else { "" })).collect();
    blocks.extend((!free.is_empty()).then(|| format!("Any text: {}.", free.join(", "))));

    let migrated = driver.in_tree.iter().flat_map(|plugin| &plugin.migration).flat_map(|migration| &migration.checks);
    let line = |scope: &str, check: &Requirement| {
        let denies = check.severity() == Severity::Deny && !driver.unconfirmed && scope != VOLUME;
        let releases = check.releases().map(|releases| format!(" {releases}")).unwrap_or_default();
        format!("- {scope}, {}{releases}: {}.", if denies { "deny" } else { "warn" }, escaped(&check.problem))
    };
    let ignored = driver.ignored_keys.iter().map(|ignored| {
        format!("- Class, warn: `{}` is not read, so {}.", ignored.keys.join("`, `"), escaped(&ignored.result))
    });
    let checks = (ignored.chain(driver.checks.iter().map(|check| line("Class", check))))
        .chain(migrated.map(|check| line("Migrated class", check)))
        .chain(driver.claims.checks.iter().map(|check| line("Claim", check)))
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
        Some(format!("{volume_mode} {noun}: {}.", if modes.is_empty() { "none".into() } else { modes.join(", ") }))
    };
    let lacks: Vec<_> = driver.claims.unsupported.iter().map(|capability| capability.action()).collect();
    let other_names: Vec<_> = driver.other_names().map(|pattern| format!("`{pattern}`")).collect();
    let sources: Vec<_> = driver.source.iter().map(|source| format!("`{source}`")).collect();
    let traits = [
        Some(format!("Source: {}.", sources.join(", "))),
        driver.oldest.as_ref().map(|oldest| format!("Its denials were compared with the releases from {oldest} on.")),
        driver.unconfirmed.then(|| "Not confirmed in its source, so its parameters never cause a denial.".into()),
        driver.any_prefix.then(|| format!("Also matches `PREFIX.{}`.", driver.name)),
        (!other_names.is_empty()).then(|| format!("Also matches {}, where nothing denies.", other_names.join(" and "))),
        plugin.and_then(|plugin| plugin.static_only.then(|| "For static PVs only.".into())),
        plugin.and_then(|plugin| plugin.removed_in).map(|version| format!("Removed in Kubernetes {version}.")),
        migration.map(|migration| format!("Redirected to `{}` from Kubernetes {}.", migration.to, migration.since)),
        driver.any_case_keys.then(|| "Keys match in any letter case.".into()),
        modes("Filesystem", "claims", &driver.claims),
        modes("Block", "claims", &driver.claims),
        modes("Filesystem", "volumes written by hand", &driver.volumes),
        modes("Block", "volumes written by hand", &driver.volumes),
        driver
            .placement
            .attaches
            .map(|attaches| format!("Volumes {} attached.", if attaches { "are" } else { "are not" })),
        driver.placement.within.map(|reach| match reach {
            Reach::Zone => "A volume normally stays in one zone.".into(),
            Reach::Node => "A volume normally stays on one node.".into(),
        }),
        (!lacks.is_empty()).then(|| format!("It cannot {}.", lacks.join(" or "))),
    ];
    traits.into_iter().flatten().collect()
}

fn escaped(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "\\<").replace('*', "\\*")
}
