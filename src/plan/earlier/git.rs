//! Reads a checkout's history with the user's own git. Nothing is written, and nothing is fetched.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::check::build::external::Program;
use crate::prelude::*;

/// The variables that tell git to trust a folder. CI often needs them.
#[rustfmt::skip]
const VARIABLES: [&str; 7] = [
    "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_0", "GIT_CONFIG_VALUE_0",
    "GIT_CONFIG_KEY_1", "GIT_CONFIG_VALUE_1",
];
const TRAILER: &str = "storage-gate-accept:";
const WHOLE_HISTORY: &str = "This is a shallow clone. Run `git fetch --unshallow`, or in GitHub Actions give \
    actions/checkout `fetch-depth: 0`";

pub struct Git {
    program: Program,
    pub root: PathBuf,
}

/// What a commit has at a path.
#[derive(Clone)]
pub enum Tracked {
    File { id: String },
    Link { id: String },
    Submodule,
}

impl Tracked {
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::File { id } | Self::Link { id } => Some(id),
            Self::Submodule => None,
        }
    }
}

impl Git {
    pub fn open(root: &Path) -> anyhow::Result<Self> {
        let program = Program::find("git", &std::env::var_os("PATH").unwrap_or_default());
        let mut program = program.context("--base needs git on PATH, and there is none")?;
        program.variables = &VARIABLES;
        program.settings = [("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none")]
            .map(|(name, value)| (name, value.into()))
            .into();
        Ok(Self { program, root: root.to_owned() })
    }

    /// Standard output, or the first line of git's error.
    fn attempt(&self, args: &[&str], input: &str) -> anyhow::Result<Result<Vec<u8>, String>> {
        let own = [OsStr::new("-C"), self.root.as_os_str(), OsStr::new("-c"), OsStr::new("core.fsmonitor=false")];
        let ended =
            self.program.run_for_bytes(&Vec::from_iter(own.into_iter().chain(args.iter().map(OsStr::new))), input);
        let ended = ended.context("cannot run git")?;
        Ok(if ended.status.success() {
            Ok(ended.output)
        } else {
            Err(ended.errors.lines().next().unwrap_or_default().into())
        })
    }

    fn run(&self, args: &[&str], input: &str) -> anyhow::Result<Vec<u8>> {
        self.attempt(args, input)?.map_err(|error| anyhow::anyhow!("git says: {}", text::printable(&error)))
    }

    fn line(&self, args: &[&str]) -> anyhow::Result<Option<String>> {
        Ok(self.attempt(args, "")?.ok().map(|output| String::from_utf8_lossy(&output).trim().to_owned()))
    }

    fn paths(&self, args: &[&str]) -> anyhow::Result<Vec<PathBuf>> {
        Ok(records(&self.run(args, "")?).map(|path| OsStr::from_bytes(path).into()).collect())
    }

    /// The last commit that the revision and HEAD share.
    pub fn merge_base(&self, revision: &str) -> anyhow::Result<String> {
        let commit =
            self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])?;
        if let Some(base) =
            commit.as_ref().map(|commit| self.line(&["merge-base", commit, "HEAD"])).transpose()?.flatten()
        {
            return Ok(base);
        }
        let is_shallow = self.run(&["rev-parse", "--is-shallow-repository"], "")?.starts_with(b"true");
        let (name, remote) = (quoted(revision), format!("origin/{revision}"));
        match commit {
            None if self.line(&["rev-parse", "--verify", "--quiet", &remote])?.is_some() => {
                bail!("git has no revision {name}.{}", text::did_you_mean(Some(&remote)))
            }
            None if is_shallow => bail!("git has no revision {name}. {WHOLE_HISTORY}"),
            None => bail!("git has no revision {name} in {}. Check the name, or fetch it first", self.root.display()),
            Some(_) if is_shallow => bail!("git finds no commit that {name} and HEAD share. {WHOLE_HISTORY}"),
            Some(_) => bail!("{name} and HEAD share no commit"),
        }
    }

    pub fn tree(&self, commit: &str) -> anyhow::Result<BTreeMap<PathBuf, Tracked>> {
        let entry = |record: &[u8]| {
            let (fields, path) = record.split_at(record.iter().position(|byte| *byte == b'\t')?);
            let [mode, _, id] = Vec::from_iter(std::str::from_utf8(fields).ok()?.split_whitespace())[..] else {
                return None;
            };
            let tracked = match mode {
                "160000" => Tracked::Submodule,
                "120000" => Tracked::Link { id: id.into() },
                _ => Tracked::File { id: id.into() },
            };
            Some((OsStr::from_bytes(&path[1..]).into(), tracked))
        };
        let listed = self.run(&["ls-tree", "-r", "-z", "--full-tree", commit], "").with_context(|| lacking(commit))?;
        records(&listed).map(entry).collect::<Option<_>>().context("git lists the base in an unknown format")
    }

    /// The sizes of these files of the commit. A partial clone may not have the other files.
    pub fn sizes<'i>(&self, commit: &str, ids: &[&'i str]) -> anyhow::Result<HashMap<&'i str, u64>> {
        let input = String::from_iter(ids.iter().flat_map(|id| [id, "\n"]));
        let output = self.run(&["cat-file", "--batch-check=%(objectsize)"], &input).with_context(|| lacking(commit))?;
        let output = String::from_utf8_lossy(&output);
        let mut sizes = output.lines().map(|size| size.parse().ok());
        ids.iter().map(|id| Some((*id, sizes.next()??))).collect::<Option<_>>().with_context(|| lacking(commit))
    }

    /// The tracked paths at which the working tree may differ from the commit, each with whether it is still tracked.
    pub fn differences(&self, commit: &str) -> anyhow::Result<Vec<(PathBuf, bool)>> {
        let listed = self.paths(&["diff-index", "--name-status", "--no-renames", "-z", commit, "--"])?;
        Ok(listed.as_chunks().0.iter().map(|[status, path]| (path.clone(), status.as_os_str() != "D")).collect())
    }

    /// Each file that was renamed since the commit, with its old path first.
    pub fn renames(&self, commit: &str) -> anyhow::Result<Vec<(PathBuf, PathBuf)>> {
        let listed =
            self.paths(&["diff-index", "--name-status", "--find-renames", "--diff-filter=R", "-z", commit, "--"])?;
        Ok(listed.as_chunks().0.iter().map(|[_, old, new]| (self.root.join(old), self.root.join(new))).collect())
    }

    /// The files that are neither tracked nor ignored.
    pub fn untracked(&self) -> anyhow::Result<Vec<PathBuf>> {
        self.paths(&["ls-files", "--others", "--exclude-standard", "-z"])
    }

    /// The paths with changes that are not committed.
    pub fn uncommitted(&self) -> anyhow::Result<Vec<String>> {
        let listed = self.run(&["status", "--porcelain", "--no-renames", "-z"], "")?;
        Ok(records(&listed)
            .map(|record| String::from_utf8_lossy(record.get(3..).unwrap_or_default()).into_owned())
            .collect())
    }

    pub fn blobs<'i>(&self, ids: &[&'i str]) -> anyhow::Result<HashMap<&'i str, Arc<[u8]>>> {
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let output = self.run(&["cat-file", "--batch=%(objectsize)"], &(ids.join("\n") + "\n"))?;
        let mut rest = &output[..];
        let next = |id: &&'i str| {
            let (size, content) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')?);
            let (blob, after) = content[1..].split_at_checked(std::str::from_utf8(size).ok()?.parse().ok()?)?;
            rest = after.get(1..)?;
            Some((*id, Arc::from(blob)))
        };
        ids.iter().map(next).collect::<Option<_>>().context("git does not have a file of the base")
    }

    /// The PVCs that the commits since this one accept. A squashed commit has its trailers in the middle of its
    /// message.
    pub fn accepted_since(&self, commit: &str) -> anyhow::Result<Vec<String>> {
        let log = self.run(&["log", "--no-show-signature", "--format=%B", &format!("{commit}..HEAD"), "--"], "")?;
        let log = String::from_utf8_lossy(&log);
        let lines = log.lines().filter_map(|line| line.trim().split_at_checked(TRAILER.len()));
        let values = lines.filter(|(key, _)| key.eq_ignore_ascii_case(TRAILER)).map(|(_, names)| names);
        Ok(values.flat_map(|names| names.split([',', ' '])).filter(|name| !name.is_empty()).map(String::from).collect())
    }
}

fn lacking(commit: &str) -> String {
    format!(
        "this clone is missing files of the commit {commit}. If it is a partial clone, `git diff --stat {commit}` \
         fetches them"
    )
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}
