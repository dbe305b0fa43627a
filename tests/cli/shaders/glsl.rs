//! GLSL runs as it was written for OpenGL.

use super::fullscreen::with_fullscreen;

const CORE_VERTEX: &str = "\
#version 330 core
in vec3 aPos;
in vec2 aTexCoord;
out vec4 tint;
out vec2 uv;
uniform mat4 mvp;
void main() { uv = aTexCoord; tint = vec4(2.0); gl_Position = mvp * vec4(aPos, 1.0); }";

/// Lists its inputs in another order than the vertex shader its outputs.
const CORE_FRAGMENT: &str = "\
#version 330 core
in vec2 uv;
in vec4 tint;
out vec4 color;
uniform sampler2D image;
layout(std140) uniform Style { float gain; };
void main() { color = texture(image, uv) * tint * gain; }";

const MISTAKE_ON_LINE_3: &str = "\
#version 450
layout(location = 0) out vec4 color;
void main() { color = missing; }";

#[test]
fn opengl_glsl_runs_unedited() {
    let keys = "
        shader = 'a.frag'
        vertex_shader = 'a.vert'
        bind.image = 't'
        uniforms = { mvp = '@view-projection', gain = 2 }";
    let project = with_fullscreen(keys, "[40, 80, 120]");
    project.write("shaders/a.vert", CORE_VERTEX);
    project.write("shaders/a.frag", CORE_FRAGMENT);
    project.run("run").exits(0);

    project.write("shaders/a.frag", MISTAKE_ON_LINE_3);
    project.run("run").exits(2).says("a.frag:3");
}

const VERSION_120: &str = "\
#version 120
precision highp sampler2D;
varying vec2 uv;
uniform sampler2D image;
uniform bool on;
uniform float gain = 1.0;
void main() { gl_FragColor = on ? texture2D(image, uv) * gain : vec4(0.0); }";

#[test]
fn old_glsl_works() {
    let keys = "
        shader = 'a.frag'
        bind.image = 't'
        uniforms = { on = true, gain = 2 }";
    let project = with_fullscreen(keys, "[20, 40, 60]");
    project.write("shaders/a.frag", VERSION_120);

    project.run("run").exits(0);
}

const FIXED_FUNCTION: &str = "\
uniform sampler2D texture;
layout(origin_upper_left) in vec4 gl_FragCoord;
void main() { gl_FragData[0] = gl_Color * texture2D(texture, gl_TexCoord[0].xy); }";

#[test]
fn fixed_function_names_work_in_a_fragment_shader() {
    let keys = "
        shader = 'a.frag'
        texture = 't'
        color = [1.0, 0.5, 0.0]";
    let project = with_fullscreen(keys, "[10, 10, 0]");
    project.write("shaders/a.frag", FIXED_FUNCTION);

    project.run("run").exits(0);
}
