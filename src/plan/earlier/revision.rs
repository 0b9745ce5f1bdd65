//! A git revision as a source. It reads from the disk, except for the paths that differ from the revision. So ignored
//! files and unchanged submodules are on both sides.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::Component;

use super::git::{Git, Tracked};
use crate::check::source::{Entry, Files, Source, Unreadable, Walked};
use crate::prelude::*;

/// A larger file, and every file beyond the total, is read from git only if a build asks for it.
const MAX_PRELOADED_BYTES: u64 = 1 << 20;
const MAX_PRELOADED_TOTAL: u64 = 64 << 20;
const MAX_LINKS: usize = 40;

pub struct Revision {
    pub git: Git,
    disk: Source,
    current_folder: PathBuf,
    /// The paths that differ from the disk, by real path.
    changed: BTreeMap<PathBuf, Node>,
    blobs: HashMap<String, Arc<[u8]>>,
    /// The submodules that were at another commit.
    pub unknown_submodules: Vec<PathBuf>,
    /// Whether a chart has a link, which may lead to any file.
    has_linking_chart: bool,
}

#[derive(Clone)]
enum Node {
    Absent,
    Folder,
    File { id: String, size: u64 },
    Link(PathBuf),
}

impl Revision {
    pub fn new(git: Git, commit: &str, disk: &Source) -> anyhow::Result<Self> {
        let ((tree, differences), untracked) =
            rayon::join(|| rayon::join(|| git.tree(commit), || git.differences(commit)), || git.untracked());
        let (tree, differences) = (tree?, differences?);
        let is_absent = |path: &Path| git.root.join(path).symlink_metadata().is_err();
        if let Some((path, _)) = differences.iter().find(|(path, is_tracked)| *is_tracked && is_absent(path)) {
            bail!("the change touches {}, which this sparse checkout leaves out", quoted(&path.to_string_lossy()));
        }
        let paths: BTreeSet<_> = differences.into_iter().map(|(path, _)| path).chain(untracked?).collect();

        let old = Vec::from_iter(paths.iter().filter_map(|path| tree.get(path)));
        let sizes = git.sizes(commit, &Vec::from_iter(old.iter().filter_map(|it| it.id())))?;
        let mut total = 0;
        let preloaded = old.iter().filter_map(|tracked| match tracked {
            Tracked::Link { id } => Some(id.as_str()),
            Tracked::File { id } if sizes[id.as_str()] <= MAX_PRELOADED_BYTES => {
                total += sizes[id.as_str()];
                (total <= MAX_PRELOADED_TOTAL).then_some(id.as_str())
            }
            _ => None,
        });
        let blobs = git.blobs(&Vec::from_iter(preloaded))?;
        let mut changed = BTreeMap::new();
        let has_below =
            |folder: &Path| tree.range(folder.to_owned()..).next().is_some_and(|(it, _)| it.starts_with(folder));
        for path in &paths {
            let node = match tree.get(path) {
                Some(Tracked::File { id }) => Node::File { id: id.clone(), size: sizes[id.as_str()] },
                Some(Tracked::Link { id }) => Node::Link(OsStr::from_bytes(&blobs[id.as_str()]).into()),
                None if has_below(path) => Node::Folder,
                // What a submodule had at its earlier commit is not known.
                Some(Tracked::Submodule) | None => Node::Absent,
            };
            changed.insert(git.root.join(path), node);
            for folder in path.ancestors().skip(1).filter(|it| !it.as_os_str().is_empty() && !tree.contains_key(*it)) {
                changed.insert(git.root.join(folder), if has_below(folder) { Node::Folder } else { Node::Absent });
            }
        }
        let blobs = blobs.into_iter().map(|(id, blob)| (id.to_owned(), blob)).collect();
        let unknown_submodules =
            paths.iter().filter(|it| matches!(tree.get(*it), Some(Tracked::Submodule))).cloned().collect();
        let mut links = tree.iter().filter(|(_, it)| matches!(it, Tracked::Link { .. }));
        let has_linking_chart =
            links.any(|(path, _)| path.ancestors().any(|it| tree.contains_key(&it.join("Chart.yaml"))));
        let mut revision = Self {
            git,
            unknown_submodules,
            has_linking_chart,
            disk: disk.clone(),
            current_folder: disk.current_folder(),
            changed,
            blobs,
        };
        // Paths are shown relative to the current folder, so it must exist even if the change created it.
        for folder in revision.current_folder.ancestors() {
            revision.changed.entry(folder.to_owned()).and_modify(|node| *node = Node::Folder);
        }
        let stale = revision.stale_dependencies(|folder| folder.strip_prefix(&revision.git.root).is_ok_and(has_below));
        revision.changed.extend(stale.into_iter().map(|folder| (folder, Node::Absent)));
        Ok(revision)
    }

    /// The ignored `charts` folders that `helm dependency build` has filled for other versions than the revision's.
    fn stale_dependencies(&self, is_tracked: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let dependencies = |files: &dyn Files, file: &Path| {
            let text = yaml::read_text(files.open(file).ok()?).ok()?;
            Some(yaml::single(&text).ok()??.get(&["dependencies"])?.to_json())
        };
        let lists = self.changed.keys().filter(|path| path.ends_with("Chart.yaml") || path.ends_with("Chart.lock"));
        let differing = lists
            .filter(|file| dependencies(self, file).is_some_and(|old| Some(old) != dependencies(&*self.disk, file)));
        differing.map(|file| file.with_file_name("charts")).filter(|folder| !is_tracked(folder)).collect()
    }

    pub fn changes_chart(&self) -> bool {
        self.has_linking_chart || self.changed.keys().any(|path| self.disk.is_file(&path.join("Chart.yaml")))
    }

    /// `None` if the disk and the revision are the same at this path.
    fn node(&self, real: &Path) -> Option<Node> {
        self.changed.get(real).cloned().or_else(|| std::fs::read_link(real).ok().map(Node::Link))
    }

    fn resolve(&self, path: &Path, links: &mut usize) -> io::Result<PathBuf> {
        let mut real = self.current_folder.clone();
        for part in path.components() {
            match part {
                Component::CurDir => continue,
                Component::ParentDir => drop(real.pop()),
                part => real.push(part),
            }
            match self.node(&real) {
                Some(Node::Absent) => return Err(io::ErrorKind::NotFound.into()),
                Some(Node::Link(_)) if *links >= MAX_LINKS => return Err(io::Error::other("too many links")),
                Some(Node::Link(target)) => {
                    *links += 1;
                    real = self.resolve(&real.with_file_name(target), links)?;
                }
                _ => {}
            }
        }
        Ok(real)
    }

    fn entry_at(&self, real: &Path) -> Option<Entry> {
        match self.changed.get(real) {
            Some(Node::File { size, .. }) => Some(Entry::File(*size)),
            Some(Node::Folder) => Some(Entry::Folder),
            Some(_) => None,
            None => self.disk.entry(real),
        }
    }

    fn names_in(&self, real: &Path) -> BTreeSet<PathBuf> {
        let on_disk = std::fs::read_dir(real).into_iter().flatten().flatten().map(|it| PathBuf::from(it.file_name()));
        let below = self.changed.range(real.to_owned()..).map_while(|(path, _)| path.strip_prefix(real).ok());
        let own = below.filter(|name| name.components().count() == 1).map(Path::to_owned);
        on_disk.chain(own).filter(|name| !matches!(self.changed.get(&real.join(name)), Some(Node::Absent))).collect()
    }

    /// `above` has the real paths of the folder and of the folders that lead to it.
    fn walk_in(
        &self,
        folder: &Path,
        above: &mut Vec<PathBuf>,
        follows_links: bool,
        is_wanted: &mut dyn FnMut(&Path) -> bool,
        all: &mut Vec<Walked>,
    ) {
        let here = above.last().cloned().unwrap_or_default();
        for name in self.names_in(&here) {
            let (path, own) = (folder.join(&name), here.join(&name));
            if !is_wanted(&path) {
                continue;
            }
            let is_link = matches!(self.node(&own), Some(Node::Link(_)));
            let real = if is_link && follows_links { self.real(&own) } else { Ok(own) };
            let entry = real.as_ref().ok().filter(|_| follows_links || !is_link).and_then(|real| self.entry_at(real));
            match real {
                Err(error) => all.push(Walked { path, is_link, is_file: Err(Unreadable::Io(error)) }),
                Ok(real) if is_link && above.contains(&real) => {
                    all.push(Walked { path, is_link, is_file: Err(Unreadable::Loop) })
                }
                Ok(real) => {
                    all.push(Walked {
                        path: path.clone(),
                        is_link,
                        is_file: Ok(matches!(entry, Some(Entry::File(_)))),
                    });
                    if entry == Some(Entry::Folder) {
                        above.push(real);
                        self.walk_in(&path, above, follows_links, is_wanted, all);
                        above.pop();
                    }
                }
            }
        }
    }
}

impl Files for Revision {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read>> {
        let real = self.resolve(file, &mut 0)?;
        let Some(Node::File { id, .. }) = self.changed.get(&real) else { return self.disk.open(&real) };
        let blob = match self.blobs.get(id) {
            Some(blob) => Arc::clone(blob),
            None => self.git.blobs(&[id]).map_err(io::Error::other)?.into_values().next().unwrap_or_default(),
        };
        Ok(Box::new(io::Cursor::new(blob)))
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        self.entry_at(&self.resolve(path, &mut 0).ok()?)
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.resolve(path, &mut 0)?;
        self.entry_at(&real).map(|_| real).ok_or(io::ErrorKind::NotFound.into())
    }

    fn walk(&self, folder: &Path, follows_links: bool, is_wanted: &mut dyn FnMut(&Path) -> bool) -> Vec<Walked> {
        let mut all = Vec::new();
        if let Ok(real) = self.real(folder) {
            self.walk_in(folder, &mut vec![real], follows_links, is_wanted, &mut all);
        }
        all
    }
}
