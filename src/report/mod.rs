//! Views of outcomes: the terminal, pictures, HTML, JUnit and Markdown.

mod canvas;
pub(crate) mod case_data;
pub(crate) mod ci;
pub(crate) mod folder;
pub(crate) mod html;
pub(crate) mod inline_picture;
pub(crate) mod marks;
pub(crate) mod overlay;
pub(crate) mod panels;
pub(crate) mod plot;
pub(crate) mod terminal;
pub(crate) mod ticket;
pub(crate) mod triptych;
