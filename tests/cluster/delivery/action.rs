//! action.yml, with stand-ins for GitHub's runner and its downloads.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::{env, fs, thread};

use serde_json::json;

use rig::objects::{self, With};
use rig::{Helm, Output, Run, Scratch, assert_contains, repository, tools};

/// Serves a folder on loopback until the tests end, and returns its address.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let file = fs::read(folder.join(head[0].split(' ').nth(1).unwrap().trim_start_matches('/')));
            let status = if file.is_ok() { "200 OK" } else { "404 Not Found" };
            let _ =
                write!(client, "HTTP/1.0 {status}\r\n\r\n").and_then(|()| client.write_all(&file.unwrap_or_default()));
        }
    });
    url
}

/// Runs the step in `workspace`, as `uses: team/gate@REF` would.
fn step(server: &str, workspace: &Scratch, with: &[(&str, &str)]) -> Output {
    let action = &objects::from_yaml(&fs::read_to_string(repository("action.yml")).unwrap())[0];
    let step = &action["runs"]["steps"][0];
    let evaluate = |expression: &str| match expression.trim_matches(['$', '{', '}', ' ']).split_once('.').unwrap() {
        ("github", "action_repository") => "team/gate",
        ("inputs", name) => {
            let given = with.iter().find(|(key, _)| *key == name).map(|(_, value)| *value);
            given.or(action["inputs"][name]["default"].as_str()).unwrap()
        }
        _ => panic!("the stand-in cannot evaluate {expression}"),
    };
    let mut bash = workspace.command("bash");
    bash.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()]).current_dir(workspace.root());
    bash.envs(step["env"].as_object().unwrap().iter().map(|(name, value)| (name, evaluate(value.as_str().unwrap()))));
    let programs = [tools::helm(Helm::V4), tools::kubectl()].map(|program| program.parent().unwrap().to_owned());
    bash.env("PATH", env::join_paths(programs.into_iter().chain(env::split_paths(tools::path()))).unwrap());
    bash.env("GITHUB_ACTION_PATH", repository("")).env("GITHUB_SERVER_URL", server);
    bash.env("GITHUB_PATH", workspace.write(".runner/path", "")).env("RUNNER_TEMP", workspace.path(".runner"));
    bash.env("GITHUB_STEP_SUMMARY", workspace.write(".runner/summary", ""));
    bash.env("RUNNER_OS", "Linux").env("RUNNER_ARCH", if cfg!(target_arch = "aarch64") { "ARM64" } else { "X64" });
    bash.run()
}

/// `site` has a release of `team/gate`. The last step corrupts its archive.
pub fn installs_and_checks(site: &Scratch, archive: &str) {
    let (server, workspace) = (serve(site.root().to_owned()), Scratch::default());
    let run = |with: &[(&str, &str)]| step(&server, &workspace, with);
    let fixture = |name| fs::read(repository(&format!("tests/fixtures/one-indent/{name}.yaml"))).unwrap();
    workspace.write("old apps/class.yaml", fixture("class-indented"));
    workspace.write("--new/$(echo x).yaml", fixture("class-mended"));

    let found = run(&[]).fails_with(&["::error file=old apps/class.yaml,line=9,", "title=misplaced-field::"]);
    assert_eq!(found.code, Some(1));
    let for_later_steps = fs::read_to_string(workspace.path(".runner/path")).unwrap();
    workspace.command(format!("{}/storage-gate", for_later_steps.trim())).arg("--version").run().succeeds();

    run(&[("paths", "--new/$(echo x).yaml\n\nold apps\n"), ("flags", "--strict\n--exclude 'old *'")])
        .succeeds_with(&["Left out by --exclude: 1 path", "1 object in 1 file"]);

    // Neither run reads the broken class, which "." would bring in.
    let chart = format!("--chart {} --set server.persistence.size=1Gi", repository("tests/fixtures/charts/wiki"));
    run(&[("flags", &chart)]).succeeds_with(&["Checked 2 objects"]);
    workspace.write(".overlay/kustomization.yaml", "resources: [absent.yaml]\n");
    run(&[("flags", "-k .overlay")]).fails_with(&["::error file=.overlay/kustomization.yaml,line=1,", "1 error"]);

    plans(&server);

    run(&[("flags", "--exclude 'old")]).fails_with(&["a quote that is not closed"]);
    run(&[("version", "1/../2")]).fails_with(&["version must be a release's number"]);
    run(&[("version", "v9.9.9")]).fails_with(&["cannot download", "of release v9.9.9"]);
    run(&[("repository-url", &format!("{server}/other"))]).fails_with(&["cannot download"]);
    run(&[("sha256", &"0".repeat(64))]).fails_with(&["does not have the expected checksum"]);
    site.write(archive, "something else");
    run(&[]).fails_with(&["does not have the expected checksum"]);
}

fn plans(server: &str) {
    let workspace = Scratch::default();
    let claim =
        |size| objects::claim("shop", "data").with(json!({"spec": {"resources": {"requests": {"storage": size}}}}));
    workspace.write("apps/data.json", claim("10Gi").to_string());
    let commit = "git init -q && git add apps && git -c user.name=test -c user.email=test@example.com commit -qm start";
    workspace.command("sh").args(["-c", commit]).current_dir(workspace.root()).run().succeeds();
    workspace.write("apps/data.json", claim("5Gi").to_string());
    let with = [("base", "HEAD"), ("paths", "apps")];
    let failed = step(server, &workspace, &with)
        .fails_with(&["::error file=apps/data.json,line=1,", "title=refuse::PVC shop/data"]);
    assert_eq!(failed.code, Some(1));
    let summary = fs::read_to_string(workspace.path(".runner/summary")).unwrap();
    assert_contains(
        &summary,
        &["## Storage plan: fails", "| **fails** | refuse | shop/data", "A volume cannot shrink"],
    );
}
