//! From bytes to text that the parser takes wherever kubectl's does.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::parse::json_stream;

const MAX_FILE_BYTES: u64 = 128 << 20;

/// As in kubectl, text is UTF-8 unless a byte order mark says UTF-16, and a byte that is invalid reads as U+FFFD.
pub fn read_text(from: impl Read) -> anyhow::Result<String> {
    let (mut limited, mut text) = (from.take(MAX_FILE_BYTES + 1), String::new());
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(&mut limited)
        .read_to_string(&mut text)?;
    ensure_size(MAX_FILE_BYTES + 1 - limited.limit())?;
    // Files that were joined keep their marks.
    if text.contains('\u{feff}') {
        text = text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
    }
    // One character for another, so that columns stay right.
    if text.trim_start().starts_with('{') && text.contains(is_valid_only_in_json) && json_stream(&text).is_some() {
        text = text.replace(is_valid_only_in_json, "\u{fffd}");
    }
    text.shrink_to_fit();
    Ok(text)
}

pub fn ensure_size(bytes: u64) -> anyhow::Result<()> {
    anyhow::ensure!(bytes <= MAX_FILE_BYTES, "it is over the limit of {} MiB; split it", MAX_FILE_BYTES >> 20);
    Ok(())
}

fn is_valid_only_in_json(c: char) -> bool {
    matches!(c, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}')
}
