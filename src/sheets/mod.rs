//! A teacher's tables: reading any of them, taking a class from one, putting marks into one, and writing new ones.

pub mod class_list;
pub mod gradebook;
mod headings;
pub mod maxima;
mod numbers;
mod people;
mod problem;
mod row;
mod table;
mod writing;

pub use numbers::{Points, parse as parse_number};
pub use people::{PeopleColumns, RowKind, id_key};
pub use problem::SheetError;
pub use row::Row;
pub use table::Table;
pub use writing::{JsonRows, Sheet, SheetFormat, Spreadsheet, create_spreadsheet};
