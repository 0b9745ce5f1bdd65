//! Lists the driver files, so that adding one needs no Rust.

use std::path::PathBuf;
use std::{env, fs, io};

const DRIVERS: &str = "src/catalogue/drivers";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={DRIVERS}");
    let mut names = Vec::new();
    for entry in fs::read_dir(DRIVERS)? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".yaml")));
    }
    names.sort();
    let entry =
        |name| format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{DRIVERS}/\", {name:?}))),");
    let list: String = names.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("drivers.rs"), format!("&[{list}]"))
}
