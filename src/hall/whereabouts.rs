//! Where somebody is, as the teacher is told it.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Whereabouts {
    Here,
    /// The person is connected, but waits at a closed door.
    Outside,
    /// The person has lost the connection, and may resume.
    Away,
    /// This student belongs to the room, and is in another.
    Elsewhere,
    /// The person took part, and has left the hall.
    Left,
    /// A teacher has stopped this student's code.
    Kicked,
    /// This student is not in the hall, and has not taken part.
    Absent,
}

impl Whereabouts {
    pub fn name(self) -> &'static str {
        match self {
            Self::Here => "here",
            Self::Outside => "outside",
            Self::Away => "away",
            Self::Elsewhere => "elsewhere",
            Self::Left => "left",
            Self::Kicked => "kicked",
            Self::Absent => "absent",
        }
    }
}
