//! Before, After and Reference in one picture that explains itself.

mod layout;
mod regions;
mod sheet;
mod zoom;

pub(crate) use sheet::{causes, draw, draw_with_ranking};
