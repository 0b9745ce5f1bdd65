//! Finds the real programs: in `KUBEBUILDER_ASSETS`, or from conda-forge in a cache.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::Run;

/// Programs that scripts under test call, and that a fresh machine may not have. The version is the one to fetch.
const EVERYDAY: [(&str, &str); 5] =
    [("openssl", "3.6.5"), ("curl", "8.23.0"), ("git", "2.56.0"), ("shellcheck", "0.11.0"), ("time", "1.10")];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kubernetes {
    V1_24,
    V1_29,
    V1_34,
}

impl Kubernetes {
    pub fn version(self) -> &'static str {
        match self {
            Self::V1_24 => "1.24.3",
            Self::V1_29 => "1.29.4",
            Self::V1_34 => "1.34.3",
        }
    }

    /// A Helm version from the same time as this Kubernetes version.
    pub fn helm(self) -> Helm {
        match self {
            Self::V1_24 => Helm::V3_9,
            Self::V1_29 => Helm::V3_19,
            Self::V1_34 => Helm::V4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helm {
    V3_9,
    V3_19,
    V4,
}

impl Helm {
    pub fn version(self) -> &'static str {
        match self {
            Self::V3_9 => "3.9.0",
            Self::V3_19 => "3.19.0",
            Self::V4 => "4.2.0",
        }
    }

    /// The flags that make it replace objects. Helm 4 refuses to do that with server-side apply.
    pub fn force(self) -> &'static [&'static str] {
        if self == Self::V4 { &["--force-replace", "--server-side=false"] } else { &["--force"] }
    }
}

pub fn etcd() -> PathBuf {
    Tool::new("etcd", "etcd", "3.4.16").find()
}

pub fn kubectl() -> PathBuf {
    Tool::new("kubectl", "kubernetes-client", "1.34.3").find()
}

/// `program` is `kube-apiserver`, `kube-controller-manager` or `kube-scheduler`.
pub fn server(program: &'static str, kubernetes: Kubernetes) -> PathBuf {
    let (minor, _patch) = kubernetes.version().rsplit_once('.').unwrap();
    Tool {
        accepts: Some(("--version", format!("v{minor}."))),
        ..Tool::new(program, "kubernetes-server", kubernetes.version())
    }
    .find()
}

pub fn helm(helm: Helm) -> PathBuf {
    let (major, _rest) = helm.version().split_once('.').unwrap();
    Tool {
        accepts: Some(("version", format!("Version:\"v{major}."))),
        ..Tool::new("helm", "kubernetes-helm", helm.version())
    }
    .find()
}

/// The server that comes with [`promtool`].
pub fn prometheus() -> PathBuf {
    Some(promtool().with_file_name("prometheus"))
        .filter(|beside| beside.is_file())
        .unwrap_or_else(|| required("prometheus", "Prometheus, as with `apt-get install prometheus`"))
}

/// conda-forge's `prometheus` does not have it, so without one on PATH, Debian's package is unpacked into the cache.
pub fn promtool() -> PathBuf {
    if in_folders("PATH", "promtool").next().is_some() || in_folders("PATH", "apt-get").next().is_none() {
        return required("promtool", "Prometheus, as with `brew install prometheus`");
    }
    from_debian("promtool", "prometheus")
}

/// The OCI registry of the CNCF's Distribution project, which names it `registry`. Debian calls it `docker-registry`.
pub fn registry() -> PathBuf {
    let own = ["docker-registry", "registry"].into_iter().find_map(|name| in_folders("PATH", name).next());
    match own {
        None if in_folders("PATH", "apt-get").next().is_some() => from_debian("docker-registry", "docker-registry"),
        own => own.unwrap_or_else(|| required("registry", "the registry of the CNCF's Distribution project")),
    }
}

/// Newer releases of Debian may have the program in a package of its own name.
fn from_debian(program: &str, package: &str) -> PathBuf {
    // With package lists of its own, apt needs no root and changes nothing on the machine.
    const UNPACK: &str = r#"mkdir -p lists/partial && apt() { apt-get -qq -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" "$@"; }
        apt update && apt download "$2" && { apt download "$1" || true; }
        for package in *.deb; do dpkg -x "$package" .; done && rm -r lists ./*.deb && test -x "usr/bin/$1""#;
    let prefix = installed_once(package, |prefix| {
        eprintln!("Unpacking {program} from Debian's package into {}", prefix.display());
        fs::create_dir_all(prefix).unwrap();
        Command::new("sh").args(["-c", UNPACK, "sh", program, package]).current_dir(prefix).run().succeeds();
    });
    prefix.join("usr/bin").join(program)
}

pub fn actionlint() -> PathBuf {
    from_conda("actionlint", "1.7.12")
}

/// It comes with a Python of its own.
pub fn pre_commit() -> PathBuf {
    from_conda("pre-commit", "4.7.0")
}

pub fn syft() -> PathBuf {
    from_conda("syft", "1.44.0")
}

/// For `LD_PRELOAD`: gives a program a clock of its own.
pub fn libfaketime() -> PathBuf {
    Tool::new("faketime", "libfaketime", "0.9.8").find().with_file_name("../lib/faketime/libfaketimeMT.so.1")
}

/// A program whose package has its name.
pub fn from_conda(program: &'static str, version: &'static str) -> PathBuf {
    Tool::new(program, program, version).find()
}

/// One of [`EVERYDAY`]: the machine's own, or else conda-forge's.
pub fn everyday(program: &str) -> PathBuf {
    let (program, version) = EVERYDAY.into_iter().find(|(name, _)| *name == program).expect("it is not listed");
    in_folders("PATH", program).next().unwrap_or_else(|| from_conda(program, version))
}

/// Our own `PATH`, followed by the folders of the [`EVERYDAY`] programs that are not on it.
pub fn path() -> &'static OsStr {
    static PATH: LazyLock<OsString> = LazyLock::new(|| {
        let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        let missing = EVERYDAY.iter().filter(|(program, _)| in_folders("PATH", program).next().is_none());
        folders.extend(missing.map(|(program, _)| everyday(program).parent().unwrap().to_owned()));
        env::join_paths(folders).unwrap()
    });
    &PATH
}

/// A program that the user must have installed; `package` is what to install.
fn required(program: &str, package: &str) -> PathBuf {
    in_folders("PATH", program).next().unwrap_or_else(|| panic!("{program} is not on PATH: install {package}"))
}

/// Where programs and port locks are kept between runs.
pub fn cache() -> PathBuf {
    let folder = env::var_os("STORAGE_GATE_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(Path::new(&env::var_os("XDG_CACHE_HOME")?).join("storage-gate")))
        .or_else(|| Some(env::home_dir()?.join(".cache/storage-gate")))
        .expect("set HOME or STORAGE_GATE_CACHE");
    fs::create_dir_all(&folder).unwrap_or_else(|e| panic!("{}: {e}", folder.display()));
    folder
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Tool {
    program: &'static str,
    package: &'static str,
    version: &'static str,
    /// For a user's own binary: the argument that prints its version, and what that must contain.
    accepts: Option<(&'static str, String)>,
}

impl Tool {
    fn new(program: &'static str, package: &'static str, version: &'static str) -> Self {
        Self { program, package, version, accepts: None }
    }

    fn find(self) -> PathBuf {
        static FOUND: Mutex<BTreeMap<Tool, PathBuf>> = Mutex::new(BTreeMap::new());
        let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        found.entry(self).or_insert_with_key(|tool| tool.users_own().unwrap_or_else(|| tool.cached())).clone()
    }

    fn users_own(&self) -> Option<PathBuf> {
        in_folders("KUBEBUILDER_ASSETS", self.program).find(|path| {
            self.accepts
                .as_ref()
                .is_none_or(|(argument, expected)| Command::new(path).arg(argument).run().stdout.contains(expected))
        })
    }

    fn cached(&self) -> PathBuf {
        let prefix = installed_once(&format!("{}-{}", self.package, self.version), |prefix| self.install(prefix));
        prefix.join("bin").join(self.program)
    }

    fn install(&self, prefix: &Path) {
        let Self { program, package, version, .. } = self;
        let installer = ["micromamba", "mamba", "conda"]
            .into_iter()
            .find_map(|name| in_folders("PATH", name).next())
            .unwrap_or_else(|| {
                panic!(
                    "{program} {version} is needed. Install micromamba, mamba or conda, and it is \
                     fetched from conda-forge; or name a folder that holds it in KUBEBUILDER_ASSETS."
                )
            });
        eprintln!("Installing {package} {version} from conda-forge into {}", prefix.display());
        Command::new(installer)
            .args(["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge", "-p"])
            .arg(prefix)
            .arg(format!("{package}={version}"))
            .run()
            .succeeds();
    }
}

/// A folder in the cache, which `install` fills unless it has done so before.
fn installed_once(name: &str, install: impl FnOnce(&Path)) -> PathBuf {
    let prefix = cache().join(name);
    let finished = prefix.join(".installed");
    if !finished.exists() {
        // Another test process may be installing it too.
        let lock = File::create(cache().join("install.lock")).unwrap();
        lock.lock().unwrap();
        if !finished.exists() {
            // What an interrupted install left behind.
            let _ = fs::remove_dir_all(&prefix);
            install(&prefix);
            File::create(finished).unwrap();
        }
    }
    prefix
}

fn in_folders(variable: &str, program: &str) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os(variable).unwrap_or_default()).collect();
    folders
        .into_iter()
        .filter_map(move |folder| std::path::absolute(folder).ok().map(|f| f.join(program)))
        .filter(|path| path.is_file())
}
