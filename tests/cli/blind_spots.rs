//! No check is skipped or blind in silence.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

use crate::project::{Project, RECT, Said, case, statuses};

/// Two rects in a render target, the first `width` wide, and the target laid on the frame.
fn layered(width: u32, layer: &str, below: &str, blend: &str, expect: &str) -> Said {
    let rest = format!(
        "texture.layer = {{ size = [16, 8]{layer} }}\ndraw = [{below}\
         {{ kind = 'rect', name = 'tiles', rect = [0, 0, {width}, 8], target = 'layer' }},\
         {{ kind = 'rect', name = 'tiles', rect = [8, 0, 8, 8], target = 'layer' }},\
         {{ kind = 'fullscreen', texture = 'layer', blend = '{blend}' }}]\nexpect = [{{ {expect} }}]"
    );
    Project::with(&[("cases/a.toml", &case([16, 8], &rest))]).run("run")
}

#[test]
fn covered_sees_into_render_targets() {
    let backdrop = "{ kind = 'fullscreen', color = 'blue' },";
    let inner_backdrop = "{ kind = 'fullscreen', color = 'blue', target = 'layer' },";
    let clear = ", clear = '#00000000'";
    layered(8, "", "", "alpha", "kind = 'covered'").exits(0);
    layered(7, "", "", "alpha", "kind = 'covered'").exits(1).says("8 pixels in column 7").says("render target `layer`");
    layered(7, "", inner_backdrop, "alpha", "kind = 'covered'").exits(0);
    layered(7, "", inner_backdrop, "alpha", "kind = 'covered', by = 'tiles'").exits(1).says("column 7");
    layered(8, clear, backdrop, "alpha", "kind = 'covered', by = 'tiles'").exits(0);
    layered(7, clear, backdrop, "alpha", "kind = 'covered', by = 'tiles'").exits(1);
    layered(7, clear, backdrop, "replace", "kind = 'covered'").exits(1);
    // An overlay and a glow are meant to have holes.
    layered(7, clear, backdrop, "premultiplied", "kind = 'covered'").exits(0);
    layered(7, "", backdrop, "add", "kind = 'covered'").exits(0);
}

#[test]
fn covered_sees_a_hole_in_a_clear_target_through_a_post_pass() {
    let shader = "@group(0) @binding(0) var t: texture_2d<f32>;\n\
        @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(textureLoad(t, vec2i(at.xy), 0).rgb, 1.0); }";
    let rest = "params.width = 16\ntexture.scene = { size = [16, 8], clear = '#00000000' }\nexpect = [{ kind = 'covered' }]\n\
        draw = [{ kind = 'rect', rect = [0, 0, 'width', 8], target = 'scene' }, { kind = 'fullscreen', texture = 'scene', shader = 's.wgsl' }]";
    let project = Project::with(&[("cases/s.wgsl", shader), ("cases/a.toml", &case([16, 8], rest))]);
    project.run("run").exits(0);
    project.run("run --set width=15").exits(1).says("8 pixels in column 15");
}

#[test]
fn overdraw_sees_into_render_targets() {
    for layer in ["", ", msaa = 4"] {
        layered(8, layer, "", "alpha", "kind = 'overdraw', max = 1").exits(0);
        layered(9, layer, "", "alpha", "kind = 'overdraw', max = 1")
            .exits(1)
            .says("2 times in the render target `layer`; wrong: 8 pixels in column 8");
    }
    layered(9, "", "", "alpha", "kind = 'overdraw', max = 1, rect = [0, 0, 8, 8]").exits(0);
    layered(9, "", "", "alpha", "kind = 'overdraw', max = 1, rect = [8, 2, 1, 1]").exits(1);
}

const COLORS: [[u8; 4]; 3] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];

fn animated_png(side: u32, frames: &[usize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for &color in frames {
        writer.write_image_data(&COLORS[color].repeat((side * side) as usize)).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn animated_gif(frames: &[usize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let frames =
        frames.iter().map(|&color| image::Frame::new(image::RgbaImage::from_pixel(4, 4, COLORS[color].into())));
    image::codecs::gif::GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();
    bytes
}

/// Lossless frames in the container that the WebP specification describes.
fn animated_webp(frames: &[usize]) -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let size = [3, 0, 0, 3, 0, 0];
    let mut body =
        [&b"WEBP"[..], &chunk(b"VP8X", &[&[2, 0, 0, 0][..], &size].concat()), &chunk(b"ANIM", &[0; 6])].concat();
    for &color in frames {
        let mut still = Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(4, 4, COLORS[color].into()).write_to(&mut still, ImageFormat::WebP).unwrap();
        body.extend(chunk(b"ANMF", &[&[0; 6][..], &size, &[9, 0, 0, 2], &still.get_ref()[12..]].concat()));
    }
    chunk(b"RIFF", &body)
}

#[test]
fn every_frame_of_an_animation_counts() {
    let small_png = |frames: &[usize]| animated_png(4, frames);
    let large_png = |frames: &[usize]| animated_png(1024, frames);
    for animate in [small_png, large_png, animated_gif, animated_webp] {
        let project = Project::with(&[("cases/a.toml", "image = '../a'")]);
        for (name, frames) in [("a", &[0, 1, 0][..]), ("same", &[0, 1, 0]), ("other", &[0, 2, 0]), ("short", &[0, 1])] {
            project.write(name, animate(frames));
        }
        project.run("compare a same").exits(0);
        assert_eq!(
            project.run("compare a other --format json").exits(1).json()["frames"]["differing"],
            serde_json::json!([1])
        );
        project.run("compare a short").exits(1).says("it has 2 frames, not 3");
        project.run("bless").exits(2).says("it is an animation");
    }
}

#[test]
fn compare_passes_over_no_file_in_silence() {
    let project = Project::with(&[("a/notes.txt", "x"), ("a/.DS_Store", "x"), ("b/LICENSE", "Public domain")]);
    for extension in ["png", "gif", "tiff"] {
        project.paint(&format!("a/p.{extension}"), [255, 0, 0]);
        project.paint(&format!("b/p.{extension}"), [255, 0, 0]);
    }
    project.run("compare a b").exits(0).says("3 of 3 images").says("notes.txt");
    project.paint("b/p.tiff", [0, 0, 255]);
    project.run("compare a b").exits(1).says("Differs b/p.tiff");
    project.write("b/sky.exr", "v/1");
    project.run("compare a b").exits(2).says("b/sky.exr");
    project.write("a/sky.exr", "v/1");
    project.run("compare a b").exits(2).says("sky.exr: it is not an image in a known format");
}

#[test]
fn a_picture_that_is_cut_short_or_has_more_pages_is_not_judged() {
    let project = Project::new();
    let mut random = fastrand::Rng::with_seed(1);
    let noise = RgbImage::from_fn(64, 64, |_, _| Rgb([random.u8(..), 0, 0]));
    for extension in ["jpg", "png", "bmp", "tga", "qoi", "webp", "gif", "tiff", "ppm"] {
        let [whole, cut] = ["whole", "cut"].map(|name| format!("{name}.{extension}"));
        noise.save(project.path(&whole)).unwrap();
        let bytes = project.read(&whole);
        project.write(&cut, &bytes[..bytes.len() * 3 / 4]);
        project.run(&format!("compare {whole} {whole}")).exits(0);
        project.run(&format!("compare {cut} {cut}")).exits(2).says("cut short");
    }
    let webp = project.read("whole.webp");
    project.write("cut.webp", &webp[..webp.len() - 2]);
    project.run("compare cut.webp cut.webp").exits(2).says("shorter than its header says");
    project.write("trailer.jpg", [project.read("whole.jpg"), b"a camera's own data".to_vec()].concat());
    project.run("compare whole.jpg trailer.jpg").exits(0);

    let mut pages =
        tiff::encoder::TiffEncoder::new(std::fs::File::create(project.path("pages.tiff")).unwrap()).unwrap();
    for level in [0, 9] {
        pages.write_image::<tiff::encoder::colortype::Gray8>(1, 1, &[level]).unwrap();
    }
    project.run("compare pages.tiff pages.tiff").exits(2).says("several pages");
}

#[test]
fn a_tolerance_counts_levels_of_255_at_16_bits_too() {
    for (steps, code) in [(2 * 257, 0), (2 * 257 + 1, 1)] {
        let project = Project::with(&[
            ("cases/a.toml", "image = 'frame.png'\ntolerance.channel = 2"),
            (
                "cases/b.toml",
                "image = 'frame.png'\ngolden = 'off'\nexpect = [{ kind = 'same-as', image = 'golden/a.png', tolerance = 2 }]",
            ),
            ("golden/a.png", ""),
        ]);
        for (name, red) in [("golden/a.png", 1000_u16), ("cases/frame.png", 1000 + steps)] {
            image::ImageBuffer::from_pixel(2, 2, Rgb([red, 0, 0])).save(project.path(name)).unwrap();
        }
        assert_eq!(statuses(&project.json("run")), [["pass", "fail"][code]; 2]);
    }
}

#[test]
fn an_xfail_expires_unless_its_golden_is_known_to_be_right() {
    let blue = "[[expect]]\nkind = 'pixel'\nat = [3, 3]\ncolor = 'blue'\n";
    let known_fault = format!("xfail = 'red'\n{RECT}{blue}");
    // The golden shows the fault: it is older than the assertion, or it was forced.
    for (blessed, flag) in
        [(RECT.to_owned(), ""), (format!("{RECT}{blue}"), " --force"), (known_fault.clone(), " --force")]
    {
        let project = Project::with(&[("cases/a.toml", &blessed)]);
        project.run(&format!("bless{flag}")).exits(0);
        project.write("cases/a.toml", &known_fault);
        project.run("run").exits(0).says("XFAIL");
        project.edit("cases/a.toml", "color = 'red'", "color = 'blue'");
        project.run("run").exits(1).says("remove `xfail`");
    }
    let sound = RECT.replace("'red'", "'blue'") + blue;
    let project = Project::with(&[("cases/a.toml", &sound)]);
    project.run("bless").exits(0);
    project.write("cases/a.toml", format!("xfail = 'moved'\n{}", sound.replace("x = 2", "x = 3")));
    project.run("run").exits(0).says("XFAIL");
}

#[test]
fn whatever_selects_nothing_is_named() {
    let project = Project::with(&[("cases/a.toml", &format!("tags = ['ui']\n{RECT}")), ("empty/notes.txt", "")]);
    project.run("bless").exits(0);
    project.run("run --filter a --filter typo").exits(2).says("PASS a").says("no case matched `--filter typo`");
    project.run("run --tag ui --tag typo").exits(2).says("PASS a").says("no case matched `--tag typo`");
    for shard in [1, 2] {
        project.run(&format!("run --tag ui --filter a --shard {shard}/2")).exits(0);
    }
    project.run("run cases empty").exits(0).says("no case was found in empty");
    project.write("cases/c.toml.off", RECT);
    project.run("run").exits(0).says("cases/c.toml.off is not read");
    project.write("cases/.wip/d.toml", RECT);
    project.run("run").exits(0).says("cases/.wip/d.toml is not read");
    project.write("cases/other.toml", format!("tags = ['world']\n{RECT}"));
    project.run("run --tag ui --tag world --filter a").exits(0);
    project.write("cases/b.toml.txt", RECT);
    project.run("run").exits(2).says("rename it to cases/b.toml");
}

#[test]
fn a_suite_of_skipped_cases_says_that_it_checked_nothing() {
    let project = Project::with(&[("cases/a.toml", &format!("skip = 'later'\n{RECT}"))]);
    project.run("run --summary s.md").exits(0).says("nothing was checked: every case is skipped");
    assert!(
        project.text("s.md").contains("nothing was checked")
            && project.text("reports/index.html").contains("nothing was checked")
    );
}

#[test]
fn users_text_is_no_workflow_command() {
    let text = format!("description = \"::stop-commands::x\\n  ::error::y\\nz ##[error]z\"\n{RECT}");
    let project = Project::with(&[("cases/##[warning]a.toml", &text)]);
    for arguments in ["run", "run --format json"] {
        let said = project.run(arguments).exits(1).says("stop-commands");
        assert!(
            !said.text.contains("##[") && !said.text.lines().any(|line| line.trim_start().starts_with("::")),
            "{}",
            said.text
        );
    }
    assert_eq!(project.json("run")["cases"][0]["name"], "##[warning]a");
}

#[test]
fn the_limit_on_all_texels_comes_before_any_texture_is_built() {
    // Building the first would fail in another way.
    let first = "texture.a = { pattern = 'checker', size = [8192, 8192], cell = 0 }";
    let rest = "texture.b = { pattern = 'noise', size = [8192, 8192] }\ntexture.c.file = 'c.png'";
    let project = Project::with(&[("cases/a.toml", &format!("size = [8, 8]\n{first}\n{rest}"))]);
    project.paint("cases/c.png", [0; 3]);
    project.run("run").exits(2).says("134217856 texels in all is over the limit");
}

#[test]
fn text_is_utf8_unless_a_mark_says_otherwise() {
    let rest = "draw = [{ kind = 'fullscreen', shader = 's.wgsl' }]\nexpect = [{ kind = 'fill', color = 'white' }]";
    let text = case([4, 4], rest);
    let project = Project::new();
    project.write("cases/s.wgsl", b"// \xa9 Ren\xe9\n@fragment fn f() -> @location(0) vec4f { return vec4f(1.0); }");
    project.write("cases/a.toml", [b"# caf\xe9\n", text.as_bytes()].concat());
    project.run("run").exits(0);
    project.write("cases/a.toml", [b"\ndescription = 'caf\xe9'\n", text.as_bytes()].concat());
    project.run("run").exits(2).says("not UTF-8").says("a.toml:2");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("cases/a.toml", &utf16);
    project.run("run").exits(2).says("UTF-16 without a byte order mark");
    project.write("cases/a.toml", [&[0xff, 0xfe], &utf16[..]].concat());
    project.run("run").exits(0);
}
