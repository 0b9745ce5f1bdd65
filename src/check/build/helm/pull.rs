//! `--pull`: the user's own Helm fetches charts, with the user's logins.

use std::ffi::OsString;
use std::io::Write;
use std::sync::OnceLock;
use std::{fs, thread};

use anyhow::anyhow;

use super::cache::Cache;
use super::command;
use crate::check::build::external::Scratch;
use crate::check::build::memo::Memo;
use crate::check::objects::installs::Remote;
use crate::prelude::*;

/// Each pull waits for the network, so there may be more pulls than cores.
const PULLS_AT_ONCE: usize = 8;
const OWN_ALIAS: &str = "source";
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const NO_TLS: &str = "server gave HTTP response to HTTPS client";

/// Helm's error may quote a URL with its credentials, or anything that a server sends, so we only ever print our own
/// summary. The phrases are from Helm 3.9, 3.19 and 4.2, in lower case.
const CAUSES: [(&[&str], &str); 6] = [
    (&[NO_TLS], "its server has no TLS"),
    (&["x509:"], "its server's certificate is not trusted"),
    (
        &["unauthorized", "403 forbidden", "denied", "authorization failed", "credential not found"],
        "its server requires a login; run `helm repo add` or `helm registry login` for it",
    ),
    (&["dial tcp", "proxyconnect", "timeout", "deadline exceeded"], "its server cannot be reached"),
    (&["file too large"], "it is too large"),
    (
        &[
            "not found",
            "no chart version found",
            "no chart name found",
            "could not locate a version",
            "unable to locate any tags",
            "name unknown",
        ],
        "its repository does not have it",
    ),
];

#[derive(Default)]
pub struct Puller {
    cache: Cache,
    fetched: Memo<Remote, Result<PathBuf, String>>,
    /// By URL.
    indexes: Memo<String, Result<Arc<Index>, String>>,
    /// The name and URL of each repository that the user has added to Helm.
    added: OnceLock<Vec<Value>>,
}

/// An HTTP repository whose index has been fetched, once for all its charts. The user's own Helm cache stays as it is.
struct Index {
    alias: String,
    flags: Vec<OsString>,
    _folder: Scratch,
}

impl Puller {
    pub fn fetch_all(&self, remotes: BTreeSet<Remote>) {
        let workers = remotes.len().min(PULLS_AT_ONCE);
        let waiting = Mutex::new(remotes.iter());
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        thread::scope(|scope| {
            for _ in 0..workers {
                // Whoever opens the chart reports a failure.
                scope.spawn(|| std::iter::from_fn(next).for_each(|remote| drop(self.fetch(remote))));
            }
        });
    }

    /// The chart's archive.
    pub fn fetch(&self, remote: &Remote) -> anyhow::Result<PathBuf> {
        let fetch = || match self.cache.find(remote).filter(|_| remote.is_pinned()) {
            Some(archive) => Ok(archive),
            None => self.download(remote).map_err(|error| format!("cannot pull it, as {error:#}")),
        };
        self.fetched.get(remote.clone(), fetch).map_err(|cause| anyhow!(cause))
    }

    fn download(&self, remote: &Remote) -> anyhow::Result<PathBuf> {
        let Remote { repository, name, version, .. } = remote;
        ensure!(![repository, name, version].iter().any(|it| is_placeholder(it)), "its address has a variable");
        let is_name = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        ensure!(
            name.starts_with(char::is_alphanumeric) && name.chars().all(is_name),
            "its name is not a valid chart name"
        );
        let is_known = ["oci://", "https://", "http://", "@"].iter().any(|start| repository.starts_with(start));
        ensure!(is_known, "only HTTP and OCI repositories are supported, and Helm plugins are not used");
        self.cache.ensure_room()?;
        // A failure to print progress is no reason to stop.
        let _ = writeln!(std::io::stderr(), "Pulling the chart {remote}");

        let (folder, mut args) = (Scratch::new()?, vec![OsString::from("pull")]);
        let destination = folder.path().join("pulled");
        fs::create_dir(&destination)?;
        args.extend(["--destination".into(), destination.clone().into()]);
        args.extend((!version.is_empty() && !remote.is_digest()).then(|| format!("--version={version}").into()));
        let registry = repository.strip_prefix("oci://");
        match registry {
            Some(_) if remote.is_digest() => args.push(format!("{repository}/{name}@{version}").into()),
            Some(_) => args.push(format!("{repository}/{name}").into()),
            None => {
                let index =
                    self.indexes.get(repository.clone(), || self.index(repository).map_err(|it| format!("{it:#}")));
                let index = index.map_err(|cause| anyhow!(cause))?;
                args.extend(index.flags.iter().cloned().chain([format!("{}/{name}", index.alias).into()]));
            }
        }
        let mut outcome = command::run_with_logins(&args, folder.path())?;
        let is_local = |host: &str| {
            LOOPBACK.iter().any(|own| host.strip_prefix(own).is_some_and(|rest| rest.starts_with([':', '/'])))
        };
        let may_be_plain = registry.is_some_and(|host| remote.is_plain_http || is_local(host));
        if may_be_plain && outcome.as_ref().is_err_and(|error| error.contains(NO_TLS)) {
            args.push("--plain-http".into());
            outcome = command::run_with_logins(&args, folder.path())?;
        }
        outcome.map_err(|error| retell(&error))?;
        let archive = fs::read_dir(destination)?.next().context("Helm saved no archive")??;
        self.cache.keep(remote, &archive.path())
    }

    /// Helm has a login only for a repository that it knows by name.
    fn index(&self, repository: &str) -> anyhow::Result<Arc<Index>> {
        let folder = Scratch::new()?;
        let added = self.added.get_or_init(|| {
            let listed =
                command::run_with_logins(&["repo", "list", "--output=json"].map(OsString::from), folder.path());
            listed.ok().and_then(|listed| serde_json::from_str(&listed.ok()?).ok()).unwrap_or_default()
        });
        let is_it = |own: &&Value| match repository.strip_prefix('@') {
            Some(name) => own["name"] == name,
            None => own["url"].as_str().is_some_and(|url| url.trim_end_matches('/') == repository),
        };
        let alias = added.iter().find(is_it).and_then(|own| own["name"].as_str());
        let mut flags = vec!["--repository-cache".into(), folder.path().join("index").into()];
        if alias.is_none() {
            ensure!(!repository.starts_with('@'), "Helm has no repository of that name; run `helm repo add` for it");
            // A URL may have credentials, so it stays off the command line.
            let config = folder.path().join("repositories.yaml");
            fs::write(&config, json!({"repositories": [{"name": OWN_ALIAS, "url": repository}]}).to_string())?;
            flags.extend(["--repository-config".into(), config.into()]);
        }
        let alias = alias.unwrap_or(OWN_ALIAS).to_owned();
        let args = [&["repo", "update", &alias].map(OsString::from)[..], &flags].concat();
        // Helm says why on standard output, and Helm 3.9 then exits with 0.
        let said = command::run_with_logins(&args, folder.path())?.unwrap_or_else(|error| error);
        if !said.contains("Successfully got an update") {
            return Err(if said.contains("404 Not Found") {
                anyhow!("its repository has no index.yaml")
            } else {
                retell(&said)
            });
        }
        Ok(Arc::new(Index { alias, flags, _folder: folder }))
    }
}

fn retell(error: &str) -> anyhow::Error {
    let error = error.to_lowercase();
    let known = CAUSES.iter().find(|(phrases, _)| phrases.iter().any(|phrase| error.contains(&phrase.to_lowercase())));
    anyhow!(known.map_or("Helm fails; run `helm pull` to see why", |(_, cause)| cause))
}
