//! `plan` builds only the parts of a Flux repository that the change affects.
//! The result is the same as for a full build.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::flux::{FLAGS, kustomization, release};
use super::{CLASS, Planned, Repo, app, claim};
use rig::{Run, binary, tools};

fn fleet() -> Repo {
    let variables = "postBuild: {substituteFrom: [{kind: ConfigMap, name: sizes}]}";
    let mut files = vec![
        ("classes", CLASS.replace("allowV", "reclaimPolicy: Retain\nallowV")),
        ("namespace", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}".into()),
        ("sizes", "{apiVersion: v1, kind: ConfigMap, metadata: {name: sizes, namespace: flux-system}, data: {SIZE: 10Gi}}".into()),
        ("values", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {values.yaml: 'size: 2Gi'}}".into()),
        ("notes", release("notes", "notes", "valuesFrom: [{kind: ConfigMap, name: settings}]")),
        ("media", claim("media").replace("10Gi", "'${SIZE}'")),
        ("player", app("player", "media")),
        ("editor", app("editor", "media")),
    ];
    let names = Vec::from_iter((0..6).map(|at| format!("app-{at}")));
    files.extend(names.iter().map(|name| (name.as_str(), claim(name) + &app(name, name))));
    let repo = Repo::with(&[]);
    for (name, text) in &files {
        let spec = format!("prune: true, {}", if *name == "media" { variables } else { "" });
        repo.write(&[
            (&format!("cluster/{name}.yaml"), &kustomization(name, name, &spec)),
            (&format!("{name}/all.yaml"), text),
        ]);
    }
    repo.add_chart("notes");
    repo
}

#[test]
fn a_change_reaches_the_kustomizations_that_depend_on_it() {
    let repo = fleet();
    let edited = |name: &str, old: &str, new: &str| {
        let file = format!("{name}/all.yaml");
        let text = fs::read_to_string(repo.0.path(&format!("ops/{file}"))).unwrap().replace(old, new);
        repo.change(&[(&file, &text)], FLAGS)
    };
    edited("sizes", "10Gi", "5Gi").is(&["!refuse media"]).has("file", "sizes/all.yaml");
    edited("values", "2Gi", "1Gi").is(&["!refuse notes"]);
    // The other app still mounts it.
    edited("player", "claimName: media", "claimName: app-0").is(&[]);
    let removed = repo.change(&[("cluster/media.yaml", "")], FLAGS);
    assert_eq!(removed.is(&["!delete media"]).has("protectedBy", "Retain").rules(), ["claim-not-found"; 2]);
    assert_eq!(repo.change(&[("cluster/namespace.yaml", "")], FLAGS).rows().len(), 8);
}

#[test]
fn the_others_are_not_built_and_none_is_built_twice() {
    let repo = fleet();
    let log = repo.0.path("runs");
    let counter = repo.0.write(
        "bin/kustomize",
        format!(
            "#!/bin/sh\n[ \"$1\" != version ] || exec echo v5.7.1\necho >>{log}\nexec {} kustomize \"$2\"\n",
            tools::kubectl().display()
        ),
    );
    fs::set_permissions(&counter, fs::Permissions::from_mode(0o755)).unwrap();
    repo.write(&[("app-3/all.yaml", &(claim("other") + &app("app-3", "other")))]);
    let runs = |flags: &str| {
        fs::write(&log, "").unwrap();
        let line = format!("PATH={}:$PATH exec \"$0\" plan -o json --base HEAD {FLAGS} {flags}", repo.0.path("bin"));
        Planned::read(repo.command("sh").args(["-c", &line, binary()]).run()).is(&["!delete app-3", "create other"]);
        fs::read_to_string(&log).unwrap().lines().count()
    };
    // The entry, the classes, the variables, and the app on each side.
    assert_eq!(runs("--no-cache"), 5);
    assert_eq!(runs("--no-cache --whole-cluster"), 16);
    assert_eq!([runs(""), runs("")], [5, 0]);
}
