//! From a file in the golden folder back to its golden, where no case is known to make an id from.

use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::case::GoldenId;

const PICTURE_EXTENSION: &str = "png";
const SIDECAR_EXTENSION: &str = "toml";

/// These work on the path itself, since a file that was found need not have a name in UTF-8.
impl GoldenId {
    /// The name of the golden that this picture or sidecar would be part of.
    pub(super) fn name_of_file(file: &Path, golden_folder: &Path) -> String {
        paths::relative(&file.with_extension(""), golden_folder)
    }

    pub(super) fn is_picture_path(file: &Path) -> bool {
        paths::has_extension(file, PICTURE_EXTENSION)
    }

    pub(super) fn is_sidecar_path(file: &Path) -> bool {
        paths::has_extension(file, SIDECAR_EXTENSION)
    }

    pub(super) fn picture_beside(sidecar: &Path) -> PathBuf {
        sidecar.with_extension(PICTURE_EXTENSION)
    }

    pub(super) fn sidecar_beside(picture: &Path) -> PathBuf {
        picture.with_extension(SIDECAR_EXTENSION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::suite::Suite;

    #[test]
    fn either_file_of_a_golden_leads_to_its_name_and_to_the_other() {
        let folder = tempfile::tempdir().unwrap();
        let suite = Suite::open(folder.path()).unwrap();
        let name = "ui/v1.5@frame-7@warp";
        let id = GoldenId::parse("ui/v1.5", name).unwrap();
        let picture = id.picture_path(&suite);
        let sidecar = id.sidecar_path(&suite);

        assert!(GoldenId::is_picture_path(&picture));
        assert!(GoldenId::is_sidecar_path(&sidecar));
        assert_eq!(GoldenId::name_of_file(&picture, &suite.golden), name);
        assert_eq!(GoldenId::name_of_file(&sidecar, &suite.golden), name);
        assert_eq!(GoldenId::picture_beside(&sidecar), picture);
        assert_eq!(GoldenId::sidecar_beside(&picture), sidecar);
    }
}
