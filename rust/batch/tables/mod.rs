//! Adding a segmented column to the rows of a table. The rest of each row keeps its own text.

mod delimited;
mod json_lines;
mod records;

pub use delimited::DelimitedTable;
pub use json_lines::JsonTable;
pub use records::{Dialect, RowSplitter};
