//! Shaders that come compiled.

use super::fullscreen::with_fullscreen;

#[test]
fn spirv_runs() {
    let keys = "
        shader = 'a.spv'
        uniforms.tint = [0.2, 0.4, 0.6, 1]";
    let project = with_fullscreen(keys, "[51, 102, 153]");
    project.write("shaders/a.spv", include_bytes!("tint.spv"));

    project.run("run").exits(0);
}
