//! No file that rendercheck did not write is replaced or deleted.

mod pruning;
mod writing;
