//! Imports point one way between the layers of docs/architecture.md, and form no circle inside a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use storage_gate::model::shortest_cycle;

/// A module may import from the layers after its own.
const LAYERS: [&[&str]; 12] = [
    &["cli"],
    &["audit", "plan"],
    &["grow", "restore", "volumes"],
    &["serve", "check", "doctor"],
    &["action"],
    &["output", "cluster", "daemon"],
    &["prelude"],
    &["yaml", "clock"],
    &["engine"],
    &["rules"],
    &["catalogue", "view"],
    &["model"],
];

type Module = Vec<String>;

/// Each file's module path and its code, without comments and unit tests.
fn modules() -> BTreeMap<Module, String> {
    let roots = ["src", "crates/core/src"].map(rig::repository);
    let files = roots.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
    let read = |file: PathBuf| {
        let relative = roots.iter().find_map(|root| file.strip_prefix(root).ok()).unwrap().with_extension("");
        let module = Path::iter(&relative).map(|part| part.to_string_lossy().into_owned()).filter(|part| part != "mod");
        let text = fs::read_to_string(&file).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim().starts_with("//"));
        (module.collect(), code.collect::<Vec<_>>().join("\n"))
    };
    files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")).map(read).collect()
}

/// `a::{b, c::d}` as `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<String> {
    let Some((close, open)) = tree.find('}').and_then(|close| Some((close, tree[..close].rfind('{')?))) else {
        return tree.split(',').map(|path| path.split(" as ").next().unwrap().trim().to_owned()).collect();
    };
    let start = tree[..open].rfind(['{', ',']).map_or(0, |at| at + 1);
    let items = tree[open + 1..close].split(',').map(str::trim).filter(|item| !item.is_empty());
    let flat: Vec<_> = items.map(|item| format!("{}{item}", tree[start..open].trim())).collect();
    expand(&format!("{}{}{}", &tree[..start], flat.join(","), &tree[close + 1..]))
}

/// Every path in the code that `pattern` finds, from the crate's root.
fn paths(module: &Module, code: &str, pattern: &Regex) -> Vec<Module> {
    let absolute = |path: String| {
        path.split("::").fold(module.clone(), |mut at, part| {
            match part {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                name => at.push(name.to_owned()),
            }
            at
        })
    };
    let trees = pattern.captures_iter(code).filter_map(|found| found.iter().skip(1).flatten().next());
    trees.flat_map(|tree| expand(tree.as_str())).map(absolute).collect()
}

/// For each module, the paths that it names, with a re-export followed to where it comes from.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let modules = modules();
    let mentioned = Regex::new(r"use ((?:crate|super)::[^;]+);|\b((?:crate|super)(?:::\w+)+)").unwrap();
    let exported = Regex::new(r"pub(?:\(\w+\))? use ([^;]+);").unwrap();
    let mut origins = BTreeMap::new();
    for (module, code) in &modules {
        for origin in paths(module, code, &exported) {
            origins.insert([module.as_slice(), &origin[origin.len() - 1..]].concat(), origin);
        }
    }
    let follow = |path: Module| origins.get(&path).cloned().unwrap_or(path);
    modules
        .iter()
        .map(|(module, code)| (module.clone(), paths(module, code, &mentioned).into_iter().map(follow).collect()))
        .collect()
}

#[test]
fn imports_point_one_way() {
    let layer = |top: &String| LAYERS.iter().position(|layer| layer.contains(&top.as_str()));
    let mut wrong = Vec::new();
    for (module, paths) in imports().iter().filter(|(module, _)| !["lib", "main"].contains(&module[0].as_str())) {
        let own = layer(&module[0]).unwrap_or_else(|| panic!("{} is in no layer", module[0]));
        // The `path!` macro is exported at the root.
        let others = paths.iter().filter(|path| path[0] != module[0] && path[0] != "path");
        wrong.extend(
            others.filter(|path| layer(&path[0]) <= Some(own)).map(|path| (module.join("::"), path.join("::"))),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_folder_has_a_circle() {
    let imports = imports();
    // Between the files and folders that lie side by side in one folder.
    let mut edges = BTreeMap::<Module, BTreeSet<Module>>::new();
    for (module, path) in imports.iter().flat_map(|(module, paths)| paths.iter().map(move |path| (module, path))) {
        let shared = module.iter().zip(path).take_while(|(a, b)| a == b).count();
        if let (Some(from), Some(to)) =
            (module.get(..=shared), path.get(..=shared).filter(|to| imports.contains_key(*to)))
        {
            edges.entry(from.to_vec()).or_default().insert(to.to_vec());
        }
    }
    assert!(edges.len() > 100, "the imports were not found");
    let circles = edges
        .keys()
        .filter_map(|start| shortest_cycle(start, usize::MAX, |at| edges.get(at).cloned().unwrap_or_default()));
    let circles: Vec<_> =
        circles.map(|circle| circle.iter().map(|module| module.join("::")).collect::<Vec<_>>().join(" -> ")).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}
