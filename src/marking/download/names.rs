//! Reads who handed a file in from the name that their course system gave it.

use std::collections::HashSet;

use crate::sheets::gradebook::CourseSystem;

const MONTHS: &str = "january february march april may june july august september october november december";
const MAX_GROUP_DIGITS: usize = 2;

/// What the name of one entry at the top of a download says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Label {
    pub system: CourseSystem,
    pub student: String,
    pub id: String,
    pub late: Option<bool>,
    /// A later attempt has a greater order. It is empty if the name has no date that can be read.
    pub order: Vec<u64>,
    /// The name that the student gave the file, which is empty for a folder or a receipt.
    pub file: String,
    /// What a file's name must start with for the system to hand it back.
    pub prefix: String,
}

/// Returns the label of each name, where it has one. Some names can be read only beside the others.
pub fn labels(names: &[&str]) -> Vec<Option<Label>> {
    let title = blackboard_title(names);
    let read = |name: &&str| {
        moodle(name)
            .or_else(|| brightspace(name))
            .or_else(|| blackboard(name, title))
            .or_else(|| canvas(name))
    };
    let mut labels: Vec<Option<Label>> = names.iter().map(read).collect();
    // Canvas numbers every file anew, so `hw_3_1_ada.py` beside `hw_3_1_sam.py` is not its work.
    let mut seen = HashSet::new();
    let mut repeated = HashSet::new();
    for label in labels
        .iter()
        .flatten()
        .filter(|label| label.system == CourseSystem::Canvas && !label.order.is_empty())
    {
        if !seen.insert(&label.prefix) {
            repeated.insert(label.prefix.clone());
        }
    }
    for label in &mut labels {
        label.take_if(|label| repeated.contains(&label.prefix));
    }
    labels
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// Reads a name such as `Zoë O'Brien_5512_assignsubmission_file_bot.py`.
fn moodle(name: &str) -> Option<Label> {
    let (author, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = author.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    Some(Label {
        system: CourseSystem::Moodle,
        student: student.into(),
        id: id.into(),
        late: None,
        order: Vec::new(),
        file: rest.split_once('_').map_or("", |(_, file)| file).into(),
        prefix: format!("{author}_assignsubmission_file_"),
    })
}

/// Reads a name such as `310-4411 - Zoë O'Brien - Oct 10, 2025 1022 AM - bot.py`.
fn brightspace(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split(" - ").collect();
    let (id, _) = parts[0].split_once('-').filter(|(id, folder)| is_number(id) && is_number(folder))?;
    let date = (2..parts.len()).find(|&at| numbers(parts[at]).len() >= 2)?;
    Some(Label {
        system: CourseSystem::Brightspace,
        student: parts[1..date].join(" - "),
        id: id.into(),
        late: None,
        order: parse_date(parts[date]),
        file: parts[date + 1..].join(" - "),
        prefix: format!("{} - ", parts[..=date].join(" - ")),
    })
}

/// Reads `Oct 10, 2025 922 PM`, `10 October 2025 21_22` or `2025-10-10 2122`, from the year down. Any other date
/// gives nothing, since its day and its month could be mistaken.
fn parse_date(text: &str) -> Vec<u64> {
    let text = text.to_lowercase().replace('.', "").replace(" a m", " am").replace(" p m", " pm");
    let mut words: Vec<&str> =
        text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let half_of_day = words.pop_if(|word| ["am", "pm"].contains(word));
    let month_called =
        |word: &str| MONTHS.split(' ').position(|month| word.len() >= 3 && month.starts_with(word));
    let numbers = numbers(&text);
    let (year, month, day, clock) = match (&words[..], &numbers[..]) {
        ([word], [day @ ..=31, year @ 2000..=9999, clock @ ..]) => match month_called(word) {
            Some(month) => (*year, month as u64 + 1, *day, clock),
            None => return Vec::new(),
        },
        ([], [year @ 2000..=9999, month, day, clock @ ..]) => (*year, *month, *day, clock),
        _ => return Vec::new(),
    };
    let clock = clock.iter().take(2).fold(0, |clock, part| clock * 100 + part % 10_000);
    let clock = match half_of_day {
        Some("pm") => clock % 1200 + 1200,
        Some(_) => clock % 1200,
        None => clock,
    };
    vec![year, month, day, clock]
}

/// Splits a name such as `Lab 5_zob_attempt_2025-10-10-10-22-05_bot.py` after the user name and after the time.
fn blackboard_parts(name: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = name.split_once("_attempt_")?;
    let (time, file) = rest.split_at_checked("2025-10-10-10-22-05".len())?;
    if numbers(time).len() == 6 { Some((head, time, file.strip_prefix('_').unwrap_or(""))) } else { None }
}

/// Both a title and a user name may hold `_`, so the title is what the names of all students start with.
fn blackboard_title<'a>(names: &[&'a str]) -> &'a str {
    let heads: Vec<&str> = names.iter().filter_map(|name| Some(blackboard_parts(name)?.0)).collect();
    let Some(first) = heads.first() else { return "" };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| heads.iter().all(|head| head.starts_with(start))).unwrap_or("")
}

fn blackboard(name: &str, title: &str) -> Option<Label> {
    let (head, time, file) = blackboard_parts(name)?;
    let user = if title.is_empty() { head.rsplit('_').next()? } else { head.strip_prefix(title)? };
    Some(Label {
        system: CourseSystem::Blackboard,
        student: user.into(),
        id: user.into(),
        late: None,
        order: numbers(time),
        file: file.into(),
        prefix: format!("{head}_attempt_{time}_"),
    })
}

/// Reads a name such as `leesam_LATE_7102_88220_bot-1.py` or `leesam_7102_text.html`.
fn canvas(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split('_').collect();
    let mut id = (1..parts.len()).find(|&at| is_number(parts[at]))?;
    // A group's name may end in a small number, as in `group_1_7106_88213_bot.py` or `group_1_LATE_7106_text.html`.
    if parts[id].len() <= MAX_GROUP_DIGITS {
        match &parts[id + 1..] {
            [late, user, _, ..] if late.eq_ignore_ascii_case("late") && is_number(user) => id += 2,
            [user, number, _, ..] if is_number(user) && is_number(number) => id += 1,
            [user, "text.html" | "link.html"] if is_number(user) => id += 1,
            _ => {}
        }
    }
    let (order, file) = match &parts[id + 1..] {
        [number, _, ..] if is_number(number) => (numbers(number), id + 2),
        ["text.html" | "link.html"] => (Vec::new(), id + 1),
        _ => return None,
    };
    let is_late = id > 1 && parts[id - 1].eq_ignore_ascii_case("late");
    Some(Label {
        system: CourseSystem::Canvas,
        student: parts[..id - usize::from(is_late)].join("_"),
        id: parts[id].into(),
        late: Some(is_late),
        order,
        file: parts[file..].join("_"),
        prefix: format!("{}_", parts[..file].join("_")),
    })
}

/// Canvas adds `-1` to a file that is handed in again, and the student's other files know it without that.
pub fn without_canvas_suffix(file: &str) -> String {
    let Some((mut stem, extension)) = file.rsplit_once('.') else { return file.into() };
    while let Some((start, number)) = stem.rsplit_once('-')
        && is_number(number)
        && number.len() <= 2
        && !start.is_empty()
    {
        stem = start;
    }
    format!("{stem}.{extension}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(names: &[&str]) -> Vec<String> {
        let shown = |label: Option<Label>| {
            label.map_or("none".into(), |it| format!("{}|{}|{}", it.student, it.id, it.file))
        };
        labels(names).into_iter().map(shown).collect()
    }

    #[test]
    fn the_author_is_read_from_each_systems_names() {
        for (name, expected) in [
            ("obrienzoe_7101_88213_my_bot.py", "obrienzoe|7101|my_bot.py"),
            ("leesam_LATE_7102_88220_bot-1.py", "leesam|7102|bot-1.py"),
            ("leesam_7102_88220_20260042_bot.py", "leesam|7102|20260042_bot.py"),
            ("group_1_7106_5_lab.py", "group_1|7106|lab.py"),
            ("group_12_LATE_7106_88221_lab.py", "group_12|7106|lab.py"),
            ("group_1_7106_text.html", "group_1|7106|text.html"),
            ("de_la_cruzana_7103_text.html", "de_la_cruzana|7103|text.html"),
            ("Zoë O'Brien_5512_assignsubmission_file_", "Zoë O'Brien|5512|"),
            ("Zoë O'Brien_5512_assignsubmission_file", "Zoë O'Brien|5512|"),
            ("Sam Lee_5513_assignsubmission_file_my_1_2_bot.py", "Sam Lee|5513|my_1_2_bot.py"),
            ("310-4411 - Zoë O'Brien - Oct 10, 2025 1022 AM", "Zoë O'Brien|310|"),
            ("311-4411 - Ana Ruiz - Gil - Oct 9, 2025 922 PM - a - b.py", "Ana Ruiz - Gil|311|a - b.py"),
            ("Lab_5_20067930_attempt_2025-10-10-10-22-05_lab_1_2.py", "20067930|20067930|lab_1_2.py"),
            ("Lab 5_zob_attempt_2025-10-10-10-22-05.txt", "zob|zob|"),
            ("ada_lovelace_2.py", "none"),
        ] {
            assert_eq!(read(&[name]), [expected]);
        }
    }

    #[test]
    fn names_that_could_mislead_are_read_beside_the_others() {
        let names = [
            "Lab_5_jo_doe_attempt_2025-10-10-10-22-05_a.py",
            "Lab_5_al_doe_attempt_2025-10-10-10-22-05_a.py",
        ];
        assert_eq!(read(&names), ["jo_doe|jo_doe|a.py", "al_doe|al_doe|a.py"]);
        assert_eq!(read(&["hw_3_1_ada.py", "hw_3_1_sam.py"]), ["none", "none"]);
    }

    #[test]
    fn a_date_that_is_in_doubt_is_not_read() {
        for date in
            ["9 Okt. 2025 0922", "9. marraskuuta 2025 0922", "9 de oct de 2025 922", "10-09-2025 1022 AM"]
        {
            assert_eq!(parse_date(date), [0; 0], "{date}");
        }
    }

    #[test]
    fn later_moments_are_greater() {
        let moments = [
            "Dec 31, 2024 1159 PM",
            "Sep 30, 2025 100 PM",
            "Oct 9, 2025 1201 AM",
            "Oct 9, 2025 922 AM",
            "Oct 9, 2025 1022 AM",
            "Oct 9, 2025 1215 PM",
            "9 October 2025 13_05",
            "Oct 10, 2025 105 AM",
            "2025-10-10 104 p. m.",
        ];
        assert!(moments.map(parse_date).is_sorted_by(|a, b| a < b));
    }
}
