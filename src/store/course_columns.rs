//! The export's columns about the course: whose game it is on the class list, and which assignment it was for.

use std::collections::HashMap;

use rusqlite::{Connection, Row};
use serde_json::Value;

use super::{assignments, roster, rows};
use crate::{
    course::Student,
    game::{Person, PlayerId, StudentId},
};

pub struct CourseColumns {
    students: HashMap<StudentId, Student>,
    /// The names of the assignments that gave a person a board, by the person and the board's code.
    assignments: HashMap<(Person, String), Vec<String>>,
}

impl CourseColumns {
    pub const HEADER: [&str; 4] = ["student_id", "name", "section", "assignment"];

    pub fn load(saved: &Connection, unsaved: Option<&Connection>) -> rusqlite::Result<Self> {
        let mut by_board: HashMap<_, Vec<String>> = HashMap::new();
        for database in [saved].into_iter().chain(unsaved) {
            for assignment in assignments::load(database, &mut rows::Players::default(), false)? {
                let name = assignment.name().to_string();
                for (person, _) in assignment.records() {
                    for board in assignment.boards_of(person) {
                        let names = by_board.entry((person, board.to_string())).or_default();
                        if !names.contains(&name) {
                            names.push(name.clone());
                        }
                    }
                }
            }
        }
        let students = roster::load(saved)?.students.into_iter().map(|student| (student.number, student));
        Ok(Self { students: students.collect(), assignments: by_board })
    }

    pub fn cells(&self, game: &Row) -> rusqlite::Result<[Value; 4]> {
        let number = rows::optional_number(game, "student")?.map(StudentId);
        let person = number.map_or(Person::Guest(PlayerId(rows::number(game, "seat")?)), Person::Student);
        let assignment =
            self.assignments.get(&(person, game.get("start")?)).map(|names| names.join("; ")).into();
        Ok(match number.and_then(|number| self.students.get(&number)) {
            Some(student) => {
                [(*student.id).into(), (*student.name).into(), (*student.section).into(), assignment]
            }
            None => [Value::Null, Value::Null, Value::Null, assignment],
        })
    }
}
