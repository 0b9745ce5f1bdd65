//! `make image`, with a stand-in for the image builder.

use rig::{Run, Scratch, repository};

#[test]
fn make_image_passes_the_platform_on() {
    let scratch = Scratch::default();
    let build = |platform: &str| {
        let mut make = scratch.command("make");
        make.args(["-s", "-C", &repository(""), "image", "ENGINE=echo", "IMAGE=gate:1", platform]);
        make.run().succeeds().stdout
    };
    assert_eq!(build("PLATFORM=linux/arm64"), "build --platform linux/arm64 -t gate:1 .\n");
    assert_eq!(build("PLATFORM="), "build -t gate:1 .\n");
}
