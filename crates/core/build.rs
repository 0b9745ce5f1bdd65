//! Builds the catalogue's files in, so that adding one needs no Rust. They go in as JSON, which is far quicker to read at each start.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let (catalogue, out) = (Path::new("src/catalogue"), PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()));
    for part in ["drivers", "images", "makers"] {
        let mut files = BTreeMap::new();
        println!("cargo::rerun-if-changed={}", catalogue.join(part).display());
        for entry in fs::read_dir(catalogue.join(part))? {
            let entry = entry?;
            if let Some(name) = entry.file_name().into_string().ok().filter(|name| name.ends_with(".yaml")) {
                files.insert(name, as_json(&entry.path())?);
            }
        }
        fs::write(out.join(format!("{part}.rs")), format!("&{:?}", Vec::from_iter(files)))?;
    }
    let conventions = catalogue.join("conventions.yaml");
    println!("cargo::rerun-if-changed={}", conventions.display());
    Ok(fs::write(out.join("conventions.json"), as_json(&conventions)?)?)
}

fn as_json(file: &Path) -> Result<String, Box<dyn Error>> {
    let content = serde_saphyr::from_str::<serde_json::Value>(&fs::read_to_string(file)?);
    Ok(content.map_err(|error| format!("{}: {error}", file.display()))?.to_string())
}
