//! Compiles a shader as a case would, through the public API and with no adapter.

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;

/// What comes after it in an input is a second file, `other`, for the first to import or include.
const SEPARATOR: u8 = 0;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

/// Any error is fine. A panic, a crash or a hang is a finding.
pub fn compile(input: &[u8], extension: &str) {
    let mut files = input.splitn(2, |&byte| byte == SEPARATOR);
    let case = format!(
        "size = [1, 1]
        golden = 'off'
        draw = [{{ kind = 'fullscreen', shader = 'main.{extension}', unset = 'zero', defines = {{ A = true, N = 2 }} }}]
        expect = [{{ kind = 'fill', color = [0, 0, 0, 0] }}]"
    );

    let write = |name: &str, bytes: &[u8]| fs::write(FOLDER.path().join(name), bytes).unwrap();
    fs::create_dir_all(FOLDER.path().join("cases")).unwrap();
    write("rendercheck.toml", b"");
    write("cases/a.toml", case.as_bytes());
    for name in ["main", "other"] {
        write(
            &format!("{name}.{extension}"),
            files.next().unwrap_or_default(),
        );
    }

    let case = rendercheck::Case::open(FOLDER.path().join("cases/a.toml")).unwrap();
    let _ = case.check_image(&image::RgbaImage::new(1, 1));
}
