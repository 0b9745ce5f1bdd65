//! A chart's files in memory, with the archives of its subcharts unpacked. A chart may be hostile, so everything has a
//! limit.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;

use crate::check::source::{Source, Walked, is_hidden, is_inside};
use crate::prelude::*;

/// Helm's own limit on an unpacked chart.
const MAX_BYTES: u64 = 100 << 20;
const MAX_FILES: usize = 20_000;
pub const MAX_SUBCHART_DEPTH: usize = 10;

/// By their paths in the chart.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Reads one chart with its subcharts.
pub struct Reader<'s> {
    source: &'s Source,
    pub bytes: u64,
    paths: usize,
}

impl<'s> Reader<'s> {
    pub fn new(source: &'s Source) -> Self {
        Self { source, bytes: 0, paths: 0 }
    }

    /// A link may lead anywhere below `root`.
    pub fn folder(&mut self, folder: &Path, root: &Path) -> anyhow::Result<Files> {
        let (source, mut leaves, mut files) = (self.source, false, Files::new());
        ensure!(source.is_file(&folder.join("Chart.yaml")), "it has no Chart.yaml");
        // Do not follow a link out of `root`, because it may lead to any file on the machine.
        let mut is_wanted = |path: &Path| {
            let is_skipped = is_hidden(path) && (source.is_folder(path) || path.ends_with(".git"));
            leaves |= !is_skipped && source.real(path).is_ok_and(|real| !is_inside(&real, root));
            self.paths += 1;
            !(is_skipped || leaves || self.paths > MAX_FILES)
        };
        let walked = source.walk(folder, true, &mut is_wanted);
        ensure!(!leaves, "it has a link that leaves the repository");
        self.count(0)?;
        for Walked { path, is_file, .. } in walked {
            let name = Vec::from_iter(path.strip_prefix(folder)?.iter().map(|part| part.to_string_lossy())).join("/");
            if is_file.context(name.clone())? {
                let bytes = self.read(source.open(&path).context(name.clone())?)?;
                self.add(&mut files, name, bytes, 0)?;
            }
        }
        Ok(files)
    }

    pub fn archive(&mut self, archive: impl Read) -> anyhow::Result<Files> {
        self.unpack(archive, 0)
    }

    fn unpack(&mut self, archive: impl Read, depth: usize) -> anyhow::Result<Files> {
        ensure!(depth <= MAX_SUBCHART_DEPTH, "subcharts are nested deeper than the limit of {MAX_SUBCHART_DEPTH}");
        let bytes = self.read(GzDecoder::new(archive)).context("it is neither a chart's folder nor a usable .tgz")?;
        let mut files = Files::new();
        for entry in tar::Archive::new(&*bytes).entries()? {
            let mut entry = entry?;
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let Some((_, name)) = path.split_once('/').filter(|_| entry.header().entry_type().is_file()) else {
                continue;
            };
            let steps: Vec<_> = name.split('/').filter(|step| !["", "."].contains(step)).collect();
            ensure!(!steps.is_empty() && !steps.contains(&".."), "its archive has a path that leaves the chart");
            // Each folder takes room on the disk too.
            self.count(1 + steps.len() / 8)?;
            // `.helmignore` was already applied when the archive was created.
            if steps != [".helmignore"] {
                let mut content = Vec::new();
                entry.read_to_end(&mut content)?;
                self.add(&mut files, steps.join("/"), content, depth)?;
            }
        }
        Ok(files)
    }

    fn add(&mut self, files: &mut Files, name: String, bytes: Vec<u8>, depth: usize) -> anyhow::Result<()> {
        let steps: Vec<_> = name.split('/').collect();
        let is_subchart = steps.len() % 2 == 0 && steps.iter().step_by(2).all(|step| *step == "charts");
        match name.strip_suffix(".tgz").filter(|_| is_subchart) {
            Some(folder) => {
                put(files, &format!("{folder}-unpacked"), self.unpack(&*bytes, depth + 1).context(name.clone())?)
            }
            None => drop(files.insert(name, bytes)),
        }
        Ok(())
    }

    fn count(&mut self, paths: usize) -> anyhow::Result<()> {
        self.paths += paths;
        ensure!(self.paths <= MAX_FILES, "it has more than the limit of {MAX_FILES} files");
        Ok(())
    }

    fn read(&mut self, from: impl Read) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        from.take(MAX_BYTES.saturating_sub(self.bytes) + 1).read_to_end(&mut bytes)?;
        self.bytes += bytes.len() as u64;
        ensure!(self.bytes <= MAX_BYTES, "unpacked, it is over the limit of {} MiB", MAX_BYTES >> 20);
        Ok(bytes)
    }
}

pub fn put(files: &mut Files, folder: &str, below: Files) {
    files.extend(below.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
}

pub fn write(files: &Files, folder: &Path) -> std::io::Result<()> {
    for (name, bytes) in files {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, bytes)?;
    }
    Ok(())
}
