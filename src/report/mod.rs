//! Views of results: the terminal, pictures, HTML, JUnit and Markdown.

mod canvas;
mod case_data;
#[cfg(feature = "cli")]
pub(crate) mod ci;
pub(crate) mod failure;
pub(crate) mod folder;
#[cfg(feature = "cli")]
pub(crate) mod html;
pub(crate) mod inline_picture;
mod lettering;
mod markdown;
pub(crate) mod marks;
pub(crate) mod overlay;
mod plot;
mod scaled;
#[cfg(feature = "cli")]
mod stored_results;
pub(crate) mod strip;
pub(crate) mod terminal;
pub(crate) mod ticket;
pub(crate) mod triptych;
pub(crate) mod vanished;
