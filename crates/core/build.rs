//! Builds the catalogue's files in, so that adding one needs no Rust. They go in as JSON, which is far quicker to read at each start.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    ["drivers", "makers"].into_iter().try_for_each(build_in)
}

fn build_in(part: &str) -> Result<(), Box<dyn Error>> {
    let folder = format!("src/catalogue/{part}");
    println!("cargo::rerun-if-changed={folder}");
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let Some(name) = entry.file_name().into_string().ok().filter(|name| name.ends_with(".yaml")) else { continue };
        let content: serde_json::Value =
            serde_saphyr::from_str(&fs::read_to_string(entry.path())?).map_err(|error| format!("{name}: {error}"))?;
        files.insert(name, content.to_string());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    Ok(fs::write(out.join(format!("{part}.rs")), format!("&{:?}", Vec::from_iter(files)))?)
}
