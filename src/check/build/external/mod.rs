//! Runs the user's Helm, kustomize and git. The input controls them, so they get limits and few environment variables.

mod cleanup;
mod disk_cache;
mod runs;

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{anyhow, ensure};

use self::cleanup::Group;
pub use self::cleanup::Scratch;
pub use self::disk_cache::DiskCache;
pub use self::runs::{Digest, Runs, digest, sha256_hex};

const MAX_TIME: Duration = Duration::from_secs(120);
const MAX_MEMORY_BYTES: u64 = 2 << 30;
const MAX_OUTPUT_BYTES: u64 = 128 << 20;
/// The largest file that they have reason to write is the index of a chart repository.
#[cfg(target_os = "linux")]
const MAX_FILE_BYTES: u64 = 256 << 20;

/// What a version manager's shim needs to find the real program.
const KEPT_VARIABLES: [&str; 4] = ["PATH", "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
const KEPT_PREFIXES: [&str; 3] = ["ASDF_", "MISE_", "AQUA_"];

pub struct Program {
    pub path: PathBuf,
    /// More variables of our environment that it gets.
    pub variables: &'static [&'static str],
    /// Variables that we set for it.
    pub settings: Vec<(&'static str, PathBuf)>,
    time_limit: Duration,
}

#[derive(Clone)]
pub struct Ended<Output = String> {
    pub status: ExitStatus,
    pub output: Output,
    /// It may quote any value of the input, so it is never printed as it is.
    pub errors: String,
}

impl Ended {
    /// What to say of a failure whose message is not in the program's usual form.
    pub fn without_message(&self) -> String {
        format!("it ended with {} and no error message that is safe to show; check that it runs", self.status)
    }
}

impl Program {
    /// `search_path` is a `PATH`.
    pub fn find(name: &str, search_path: &OsStr) -> Option<Self> {
        let is_program =
            |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
        // A relative folder could be the repository's own.
        let folders = env::split_paths(search_path).filter(|folder| folder.is_absolute());
        let path = folders.map(|folder| folder.join(name)).find(is_program)?;
        Some(Self { path, variables: &[], settings: Vec::new(), time_limit: MAX_TIME })
    }

    /// Returns an error if the program does not start or exceeds a limit. A program that fails is not an error.
    pub fn run(&self, args: &[impl AsRef<OsStr>], input: &str) -> anyhow::Result<Ended> {
        let Ended { status, output, errors } = self.run_for_bytes(args, input)?;
        Ok(Ended { status, output: into_text(output), errors })
    }

    pub fn run_for_bytes(&self, args: &[impl AsRef<OsStr>], input: &str) -> anyhow::Result<Ended<Vec<u8>>> {
        let (mut child, group) = Group::spawn(self.command().args(args))?;
        #[cfg(target_os = "linux")]
        limit_resources(&child);
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (running, ended) = mpsc::channel::<()>();
        let (group, time_limit) = (&group, self.time_limit);
        let (status, is_late, output, errors) = thread::scope(|scope| {
            // The program may stop before it has read everything; its own message then says why.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
            let (output, errors) = (scope.spawn(|| read(stdout, group)), scope.spawn(|| read(stderr, group)));
            let is_late = scope.spawn(move || {
                let is_late = ended.recv_timeout(time_limit) == Err(RecvTimeoutError::Timeout);
                // What it has started may still hold the pipes open.
                group.kill();
                is_late
            });
            let status = child.wait();
            drop(running);
            (status, is_late.join().unwrap_or_default(), output.join(), errors.join())
        });
        ensure!(!is_late, "it ran for longer than the limit of {} s", time_limit.as_secs());
        let [output, errors] =
            [output, errors].map(|text| text.unwrap_or_else(|_| Err(anyhow!("its output was lost"))));
        let ended = Ended { output: output?, errors: into_text(errors?), status: status? };
        let is_out_of_memory = |line: &str| {
            line.starts_with("fatal error: ") && (line.contains("out of memory") || line.contains("allocate memory"))
        };
        ensure!(
            ended.status.success() || !ended.errors.lines().any(is_out_of_memory),
            "it needs more memory than the limit of {} GiB",
            MAX_MEMORY_BYTES >> 30
        );
        Ok(ended)
    }

    fn command(&self) -> Command {
        let is_kept = |name: &str| {
            KEPT_VARIABLES.iter().chain(self.variables).any(|kept| kept.eq_ignore_ascii_case(name))
                || (KEPT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.contains("TOKEN"))
        };
        let mut command = Command::new(&self.path);
        command.env_clear().envs(env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_kept)));
        command.envs(self.settings.iter().cloned());
        // Both are written in Go. Collecting garbage is most of a short run, so they do it rarely, until memory is short.
        command.env("GOGC", "400").env("GOMEMLIMIT", (MAX_MEMORY_BYTES / 4 * 3).to_string());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// Bounds the heap and the files of the child, and of each process that it starts from now on. A core dump would have Secrets in it.
#[cfg(target_os = "linux")]
fn limit_resources(child: &std::process::Child) {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
    for (resource, limit) in
        [(Resource::Data, MAX_MEMORY_BYTES), (Resource::Fsize, MAX_FILE_BYTES), (Resource::Core, 0)]
    {
        let limit = Some(limit.min(getrlimit(resource).current.unwrap_or(limit)));
        // It may have ended already.
        let _ = prlimit(Some(Pid::from_child(child)), resource, Rlimit { current: limit, maximum: limit });
    }
}

fn read(pipe: Option<impl Read>, group: &Group) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?.take(MAX_OUTPUT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_OUTPUT_BYTES {
        group.kill();
        anyhow::bail!("it prints more than the limit of {} MiB", MAX_OUTPUT_BYTES >> 20);
    }
    Ok(bytes)
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, time_limit: Duration) -> anyhow::Result<Ended> {
        Program { time_limit, ..Program::find("sh", "/bin".as_ref()).unwrap() }.run(&["-c", script], "")
    }

    #[test]
    fn a_program_and_its_children_end_at_the_time_limit() {
        let error = shell("sleep 3600 & sleep 3600", Duration::from_millis(20)).err().unwrap();
        assert!(error.to_string().starts_with("it ran for longer than the limit"), "{error}");
    }

    #[test]
    fn endless_output_is_refused() {
        let error = shell("cat /dev/zero", MAX_TIME).err().unwrap();
        assert_eq!(error.to_string(), "it prints more than the limit of 128 MiB");
    }
}
