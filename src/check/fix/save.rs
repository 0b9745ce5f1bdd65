//! Writes the new text into the file itself. A new file in its place would lose its ACL and other attributes.

use std::fs::{self, File};
use std::io::{self, Seek, Write};

use crate::prelude::*;

/// `old` is the text that was checked. A private copy of it stays beside the file until the new text is on disk.
pub fn overwrite(path: &Path, old: &str, new: &str) -> anyhow::Result<()> {
    let (bytes, metadata) = (fs::read(path)?, fs::metadata(path)?);
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    #[cfg(unix)]
    ensure!(std::os::unix::fs::MetadataExt::nlink(&metadata) == 1, "it has a hard link, which would change with it");
    if encoded(old, &bytes) != bytes {
        ensure!(yaml::read_text(&*bytes)? == old, "it has changed since it was checked");
        anyhow::bail!("it has invalid characters or a byte order mark inside, which would be lost; save it as UTF-8");
    }
    let mut file = File::options().write(true).open(path).context("cannot write it")?;
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut copy = tempfile::Builder::new()
        .prefix(".storage-gate")
        .tempfile_in(folder)
        .context("cannot write a backup in its folder")?;
    fill(copy.as_file_mut(), &bytes).context("cannot write a backup in its folder")?;
    let written = fill(&mut file, &encoded(new, &bytes));
    if written.is_err() && fill(&mut file, &bytes).is_err() {
        let (_, kept) = copy.keep()?;
        return written
            .with_context(|| format!("it is written only in part, and its old text is in {}", kept.display()));
    }
    written.context("cannot write it")
}

fn fill(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// In the encoding of `model`, with its byte order mark.
fn encoded(text: &str, model: &[u8]) -> Vec<u8> {
    let utf16 = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    match model {
        [0xff, 0xfe, ..] => utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => utf16().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => ["\u{feff}", text].concat().into(),
        _ => text.into(),
    }
}
