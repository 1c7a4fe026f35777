//! A board worked through, as on a blackboard.

/// One piece of an explanation. The views fit it to their width.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Chalk {
    Text(String),
    /// Rows of cells, to be set in columns.
    Table(Vec<Vec<String>>),
}
