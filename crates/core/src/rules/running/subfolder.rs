//! Moving an app's data out of the top folder of a disk, which contains `lost+found`.

use super::App;
use crate::rules::prelude::*;

const SUBFOLDER: &str = "data";

/// The fix for any image. It has no edits, because the same change would hide the data of a volume that is in use.
pub fn lost_and_found_fix(container: &Container, mount: &VolumeMount, cx: &Context<'_>) -> Fix {
    let app = App::of(container, cx);
    let has_no_flag = |app: &&App<'_>| app.known.data_flags.iter().all(|flag| app.argument(flag).is_none());
    let variable = app.as_ref().filter(has_no_flag).and_then(|app| app.known.data_env.first());
    let subfolder = text::quoted(&format!("{}/{SUBFOLDER}", mount.path.trim_end_matches('/')));
    let change = match variable {
        Some(variable) => format!("set the variable {variable} to {subfolder}"),
        // The kubelet creates a subPath's folder with root as its owner, and a database must own its folder.
        None if app.is_none() && container.user.is_some_and(|user| user != 0) => {
            format!("set the app's data folder, such as PGDATA, to {subfolder}")
        }
        None => format!("add subPath: {SUBFOLDER} to the mount at {}", text::quoted(&mount.path)),
    };
    Fix::new(format!(
        "If the volume has no data yet, {change} in the container {}. On a volume with data, that would start the app \
         empty: stop the app and move the files into the subfolder {SUBFOLDER:?} first.",
        text::quoted(&container.name)
    ))
}
