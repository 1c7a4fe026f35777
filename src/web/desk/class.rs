//! The class list at the desk.

use axum::{
    Json,
    body::Body,
    extract::{Query, State},
};
use rand::RngExt;

use super::{Answered, Parameters, Site, encoding_hint, run_blocking, upload};
use crate::{
    course::{Student, sections_in},
    game::StudentId,
    hall::logins,
    protocol::desk::{Enrolment, ListChanges, ListColumns, ListOptions, Receipt, StudentEntry},
    puzzle::Dice,
    sheets::{
        Table,
        class_list::{self, ColumnChoice, Entry},
    },
    store::{Intake, IntakeOptions},
    text,
};

const MAX_HEADINGS: usize = 256;

pub async fn students(State(site): State<Site>) -> Json<Vec<StudentEntry>> {
    let entry = |student: &Student| StudentEntry {
        number: student.number.0,
        id: student.id.to_string(),
        name: student.name.to_string(),
        section: student.section.to_string(),
        sections: sections_in(&student.section).into_iter().map(String::from).collect(),
        player: student.player.to_string(),
        kicked: student.barred,
        dropped: student.dropped,
    };
    Json(site.shared.with_hall(|hall| hall.course().roster.iter().map(entry).collect()))
}

pub async fn set_enrolment(
    State(site): State<Site>,
    Json(enrolment): Json<Enrolment>,
) -> Answered<Json<Receipt>> {
    site.shared.save();
    let roster = site.shared.store.set_dropped(StudentId(enrolment.student), enrolment.dropped).await?;
    site.shared.with_hall(|hall| logins::update_roster(hall, roster));
    Ok(Json(Receipt::default()))
}

pub async fn take_list(
    State(site): State<Site>,
    Query(query): Query<Parameters>,
    body: Body,
) -> Answered<Json<ListChanges>> {
    let (options, bytes): (ListOptions, _) = upload(&query, body).await?;
    let choice = options.columns.map(choice_of).unwrap_or_default();
    let hint = encoding_hint(&options.text)?;
    let (headings, encoding_note, list) =
        run_blocking(move || match Table::read(&bytes, &hint, &choice.headings()) {
            Ok(table) => {
                let headings =
                    table.header().cells().filter(|heading| !heading.is_empty()).take(MAX_HEADINGS);
                let encoding_note = table.encoding_note().map(|note| note.without_advice().to_owned());
                (headings.map(String::from).collect(), encoding_note, class_list::read(&table, &choice))
            }
            Err(problem) => (Vec::new(), None, Err(problem)),
        })
        .await?;
    let mut list = match list {
        Ok(list) => list,
        Err(problem) => {
            let problem = Some(problem.without_advice());
            return Ok(Json(ListChanges { headings, encoding_note, problem, ..ListChanges::default() }));
        }
    };
    let section = text::clean(&options.section);
    list.put_in_section(&section);
    let students = list.entries.len();
    let how = IntakeOptions {
        section: Some(section).filter(|section| !section.is_empty()),
        drop_missing: options.drop_missing,
        rename: options.rename || !options.apply,
    };
    let dice = Dice::new(rand::rng().random());
    let shared = &site.shared;
    shared.save();
    let intake = if options.apply {
        let (intake, roster) = shared.store.take_in_list(list.entries, how, dice).await?;
        shared.with_hall(|hall| logins::update_roster(hall, roster));
        intake
    } else {
        shared.store.try_list(list.entries, how, dice).await?
    };
    let columns = list.columns.map(columns_of);
    Ok(Json(ListChanges {
        headings,
        encoding_note,
        columns,
        reading: list.reading,
        students,
        ..changes_of(&intake)
    }))
}

fn choice_of(columns: ListColumns) -> ColumnChoice {
    let name: Vec<String> = columns.name.into_iter().filter(|heading| !heading.is_empty()).collect();
    ColumnChoice {
        name: Some(name).filter(|name| !name.is_empty()),
        id: Some(columns.id),
        section: Some(columns.section),
        no_header: columns.no_header,
    }
}

fn columns_of(choice: ColumnChoice) -> ListColumns {
    ListColumns {
        name: choice.name.unwrap_or_default(),
        id: choice.id.unwrap_or_default(),
        section: choice.section.unwrap_or_default(),
        no_header: choice.no_header,
    }
}

fn described(name: &str, id: &str, section: &str) -> String {
    match [id, section].into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(", ") {
        facts if facts.is_empty() => name.into(),
        facts => format!("{name} ({facts})"),
    }
}

fn changes_of(intake: &Intake) -> ListChanges {
    let known = |student: &Student| described(&student.name, &student.id, &student.section);
    let listed = |entry: &Entry| described(&entry.name, &entry.id, &entry.section);
    let change =
        |(student, entry): &(Student, Entry)| format!("{} becomes {}", known(student), listed(entry));
    let is_only_changed = |pair: &&(Student, Entry)| !pair.0.dropped && !intake.strangers.contains(pair);
    ListChanges {
        added: intake.added.iter().map(listed).collect(),
        changed: intake.updated.iter().filter(is_only_changed).map(change).collect(),
        returned: intake.returned.iter().map(known).collect(),
        missing: intake.missing.iter().map(known).collect(),
        strangers: intake.strangers.iter().map(change).collect(),
        namesakes: intake.namesakes,
        ..ListChanges::default()
    }
}
