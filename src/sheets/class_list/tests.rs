use super::*;

fn summary(source: &str) -> String {
    summary_of(source.as_bytes(), "")
}

fn summary_of(bytes: &[u8], columns: &str) -> String {
    let choice: ColumnChoice = columns.parse().unwrap_or_default();
    match Table::read(bytes, &Default::default(), &choice.headings()).and_then(|table| read(&table, &choice))
    {
        Ok(list) => list
            .entries
            .iter()
            .map(|entry| format!("[{}|{}|{}]", entry.id, entry.name, entry.section))
            .collect(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_gradebooks_exports_are_read() {
    let canvas =
        "[7101|O'Brien, Zoë|Tuesday][7102|Lee, Sam|Tuesday][7103|Lee, Sam|Thursday][7104|李, 明|Thursday]";
    let others = "[0041|Zoë O'Brien|][0042|Sam Lee|][0043|Sam Lee|][0044|明 李|]";
    assert_eq!(summary(include_str!("../../../tests/data/class-lists/canvas.csv")), canvas);
    assert_eq!(summary(include_str!("../../../tests/data/class-lists/moodle.csv")), others);
    assert_eq!(summary(include_str!("../../../tests/data/class-lists/brightspace.csv")), others);
}

#[test]
fn plain_lists_are_read_however_they_were_saved() {
    for (source, expected) in [
        ("name,id,section\nAda,07,A\nTotal,,\n", "[07|Ada|A]"),
        ("Student\nsep=;\n\n NAME ; Student ID;Group;;\r\nAda;=\"07\";A;;\r\n;;;;\r\n", "[07|Ada|A]"),
        ("Surname\tName\nLovelace\tAda\nSurname\tName\n", "[|Ada Lovelace|]"),
        ("Name\nLee, Sam\n\"Hopper,Grace\",\n", "[|Lee, Sam|][|Hopper,Grace|]"),
        ("Ada\n\n  Sam  Lee \nStudent 3", "[|Ada|][|Sam Lee|][|Student 3|]"),
    ] {
        assert_eq!(summary(source), expected, "{source}");
    }
}

#[test]
fn a_list_that_is_not_understood_is_refused_with_the_line_and_the_cause() {
    for (source, expected) in [
        ("", "line 1: there is no student"),
        ("name,id\n", "line 1: there is no student"),
        ("Etunimi;Sukunimi\nAda;Lovelace", "line 1: this is more than a name"),
        ("Ada\nSam Lee, 0042", "line 2: this is more than a name"),
        ("name,id\n\nLee, Sam,42", "line 3: it has 3 cells, and the header 2"),
        ("name,id\nAda,1\n,2", "line 3: the student with the id \"2\" has no name"),
        ("name,id\nAda,1\nBob,1", "line 3: the id \"1\" is on line 2 too"),
        ("name,id\n\"Ada,1\nBob,2", "line 2: a quotation mark is not closed"),
        ("Ada\n12345", "line 2: \"12345\" is no name"),
        ("PK\u{3}\u{4}", "this is not text"),
    ] {
        assert!(summary(source).starts_with(expected), "{source}: {}", summary(source));
    }
}

#[test]
fn moodle_in_other_languages_and_lists_of_addresses_are_read() {
    for (source, expected) in [
        ("Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen\nJo,Maß,07,j@x.de,Di", "[07|Jo Maß|Di]"),
        ("Prénom;Nom de famille;Numéro d’identification;Groupes\nZoé;Roy;7;A", "[7|Zoé Roy|A]"),
        ("Nombre,Apellido(s),\"Número de ID\",Grupos\nAna,Ruiz Gil,7,A", "[7|Ana Ruiz Gil|A]"),
        ("Student,ID,Section\n\"Student, Test\",9,A\n\"Test, Ada\",7,A", "[7|Test, Ada|A]"),
        ("Email\nAda.King@x.edu\n\n123@x.edu", "[ada.king@x.edu|Ada King|][123@x.edu|123@x.edu|]"),
        (
            "\"Lee, Sam\" <sl@x.edu>; Bo <b@x.edu>, cy@x.edu",
            "[sl@x.edu|Lee, Sam|][b@x.edu|Bo|][cy@x.edu|Cy|]",
        ),
        ("Email address,Group\nbo_li@x.edu,A", "[bo_li@x.edu|Bo Li|A]"),
    ] {
        assert_eq!(summary(source), expected, "{source}");
    }
    assert!(summary("Ada,7,ada@x.edu").starts_with("line 1: this is more than a name"));
}

#[test]
fn columns_can_be_named_or_ignored() {
    let source = "Kurs 7\nRufname;Familie;Matrikel;ID;Gruppe\nJo;Ng;007;1;Di".as_bytes();
    for (columns, expected) in [
        ("name=rufname+FAMILIE, id=Matrikel", "[007|Jo Ng|Di]"),
        ("name=Familie,id=none,section=none", "[|Ng|]"),
        ("name=Rufname,id=Nummer", "line 2: no column is called \"Nummer\". It has \"Rufname\", \"Familie\""),
    ] {
        assert!(summary_of(source, columns).starts_with(expected), "{}", summary_of(source, columns));
    }
    assert!(["Name", "name=none", "age=Alter"].iter().all(|wrong| wrong.parse::<ColumnChoice>().is_err()));
}

#[test]
fn spreadsheets_keep_their_ids() {
    let expected = "[007|Zoë O'Brien|Tuesday][20260042|Sam Lee|2]";
    assert_eq!(summary_of(include_bytes!("../../../tests/data/class-lists/sheet.ods"), ""), expected);
    // Its third id is the number 9 in the format 000.
    let excel = summary_of(include_bytes!("../../../tests/data/class-lists/sheet.xlsx"), "");
    assert_eq!(excel, format!("{expected}[009|明 李|Thursday]"));
}

#[test]
fn english_headings_are_read_by_their_words() {
    for header in [
        "Student First Name,Student Last Name,Student ID,Email",
        "Student's Legal First Name,Student's Legal Last Name,Student ID Number,School Email",
        "StudentFirstName,StudentLastName,Student #,E-mail",
        "first_name (preferred),LAST NAME:,University ID,Parent Email",
        "Preferred Name,Surname,Student No.,Guardian Name",
        "Voornaam,Achternaam,Studentnummer,E-mail",
    ] {
        assert_eq!(summary(&format!("{header}\nAda,King,07,ak1@x.edu")), "[07|Ada King|]", "{header}");
    }
    assert_eq!(summary("#,Full Name,First Name\n1,Ada King,Ada"), "[|Ada King|]");
}

#[test]
fn headings_that_are_not_understood_are_never_passed_over() {
    for source in [
        "Etunimi;Sukunimi;Numero;E-mail\nAda;King;7;ak1@x.edu",
        "Etunimi,Sukunimi,Rooli\nAda,King,Student\nSam,Lee,Student",
        "Name:,Dr Roe\nEtunimi,Sukunimi\nAda,King",
        "Nimi\nAda King\nSam Lee\nJo Roe",
        "Sukunimi, Etunimi\nKing, Ada, 7",
        "Ada King,Computer Science\nSam Lee,Computer Science",
    ] {
        assert!(summary(source).contains("--columns name="), "{source}: {}", summary(source));
    }
    assert_eq!(
        summary_of(b"Nimi\nAda King\nSam Lee\nJo Roe", "name=Nimi"),
        "[|Ada King|][|Sam Lee|][|Jo Roe|]"
    );
    assert_eq!(summary_of(b"Nimi;E-mail\nA;ak@x.edu", "name=E-mail"), "[ak@x.edu|Ak|]");
}

#[test]
fn a_heading_a_title_or_a_row_of_points_is_no_student() {
    for (source, expected) in [
        ("Class list\nAda King\nGroup B\nFranz List\nTotal: 2", "[|Ada King|][|Franz List|]"),
        ("CS 5, Fall 2026\nAda King\nMax", "[|Ada King|][|Max|]"),
        ("Students\nada@x.edu", "[ada@x.edu|Ada|]"),
        ("Course:,CS 5\nSection:,A\nName,Lab\nMax points,10\nAda,7\nClass average,7", "[|Ada|]"),
        ("ID,Name,Lab\nPoints Possible,,10\n7,Ada,7\nTuesday lab,,", "[7|Ada|]"),
        ("LastName,FirstName,ID\n  Points Possible,,\nVoss,Ida,7\nStudent,Test,8", "[7|Ida Voss|]"),
        ("Name,ID\nMean,7\nSid,8", "[7|Mean|][8|Sid|]"),
    ] {
        assert_eq!(summary(source), expected, "{source}");
    }
    assert!(summary("name,id\nAda,1.23457E+11").contains("has rounded the id"));
}

#[test]
fn staff_titles_and_summaries_are_no_students() {
    for source in [
        "Period 3 Roster\nAda Lovelace\n",
        "Name,Mark\nAda Lovelace,3\nAvg,3\nHighest,3\nStd dev,0\nDue date,\n",
        "Name,Role\nAda Lovelace,Student\nJo Park,Teacher\nAl Doe,Non-editing teacher\n",
        "First Name,Last Name\nAda,Lovelace\nJo,Park_PreviewUser\n",
    ] {
        assert_eq!(summary(source), "[|Ada Lovelace|]", "{source}");
    }
}

#[test]
fn every_part_of_a_name_is_kept_and_no_second_list_is_lost() {
    assert_eq!(summary("Apellidos,Nombres\nRuiz Gil,Ana\n"), "[|Ana Ruiz Gil|]");
    assert_eq!(summary("Nombre,Primer apellido,Segundo apellido\nAna,Ruiz,Gil\n"), "[|Ana Ruiz Gil|]");
    assert_eq!(
        summary("Voornaam,Tussenvoegsel,Achternaam\nJan,de,Wit\nEva,,Bos\n"),
        "[|Jan de Wit|][|Eva Bos|]"
    );
    assert!(summary("Name,ID,,Name,ID\nAda,1,,Sam,2\n").contains("two columns are called \"Name\""));
}

#[test]
fn a_title_or_a_second_row_of_headings_is_no_student() {
    for source in [
        "Name:,Jo Park,Class:,5\nName,ID\nAda King,7\n",
        "Name,Jo Park,Class,5\nName,ID\nAda King,7\n",
        "Name,ID,Lab\nManual Posting,,\nPunkte,,10\nTuesday,,\nAda King,7,3\nNumber of students,1,\nPage 1 of 1,,\n",
        "Name,ID\n\"(last, first)\",(number)\nAda King,7\n",
        "Name,ID\nStudent name,Student number\nAda King,7\n",
        "Student,,ID\nFirst,Last,\nAda,King,7\n",
        "Course: CS 5\nStudent Name,,Student ID,Email\nFirst,Last\nAda,King,7,a@x.edu\n",
        "Student,,ID,Marks,\nLast name,First name,,Lab 1,Lab 2\nKing,Ada,7,1,2\n",
    ] {
        assert_eq!(summary(source), "[7|Ada King|]", "{source}");
    }
    for title in
        ["Intro to Programming\nMs Roe's class", "Data Structures", "Advanced Python", "Monday Morning"]
    {
        assert_eq!(summary(&format!("{title}\nAda King")), "[|Ada King|]", "{title}");
    }
    assert_eq!(summary("Name,ID\nAda King,7\nLate Adds,\nJo Java,"), "[7|Ada King|][|Jo Java|]");
}

#[test]
fn a_row_that_may_be_no_student_is_asked_about() {
    let names = "Ada King\nSam Lee\nJo Roe\nAl Doe\n";
    for (source, cause) in [
        (format!("Ohjelmoinnin perusteet\n\n{names}"), "line 1: \"Ohjelmoinnin perusteet\" may be"),
        (format!("Puzzles Galore\nDr Voss\n\n{names}"), "line 1: \"Puzzles Galore\" may be"),
        (format!("Oppilas\nSukarno\n{}", names.repeat(3)), "line 1: \"Oppilas\" may be"),
        ("Oppilas\nAda King\nSam Lee".into(), "line 1: \"Oppilas\" may be"),
        (format!("Oppilaan nimi\n{names}"), "line 1: \"Oppilaan nimi\" may be"),
        (format!("Name\n{names}\nTiistain ryhmä\n{names}"), "line 7: \"Tiistain ryhmä\" may be"),
        ("Name,ID\nAda King,7\nJoined in May too,\nSam Lee,8".into(), "line 3: \"Joined in May too\" may be"),
        ("Name,ID\nAda King,7\nSam Lee,8\nYhteensä,".into(), "line 4: \"Yhteensä\" may be"),
        ("Name,ID\nNimi,Numero\nAda King,7\nSam Lee,8".into(), "line 2: \"Nimi\" may be"),
        ("Student Name,,ID\nAda,King,7\nSam,Lee,8".into(), "line 1: the column after \"Student Name\""),
    ] {
        assert!(summary(&source).starts_with(cause), "{source}: {}", summary(&source));
    }
    let expected = summary(names);
    for source in
        [names.replace('\n', "\n\n"), names.replace("Lee", "Lee\n"), format!("Dr Voss\nName\n{names}")]
    {
        assert_eq!(summary(&source), expected, "{source}");
    }
    assert_eq!(summary("Name,,ID\nAda King,absent,7"), "[7|Ada King|]");
}

#[test]
fn a_summary_or_a_group_is_no_student_in_whichever_columns_it_stands() {
    for source in [
        "Name,ID,HW\nWeight,,10%\nTotal marks,,20\nTuesday 10am,,\nWei Li,101,7",
        "ID,Surname,Forename\n101,Li,Wei\nTotal,2,",
        "Name;Vorname;Matrikelnr.\nLi;Wei;101\nKöpfe;2;",
        "N° étudiant;NOM;Prénom\n101;Li;Wei\n;Moyenne;",
        "No.,Name,Matric No\n1,Wei Li,101\n,Lecturer's signature,",
    ] {
        assert_eq!(summary(source), "[101|Wei Li|]", "{source}");
    }
    assert_eq!(summary("Red Team\nWei Li\n\nBlue Team\nJo Roe"), "[|Wei Li|][|Jo Roe|]");
    for source in ["Name,ID\nWei Li,20241\nJo Roe,20242\nMiehiä,5", "Name,Lab\nMax,20\nWei Li,\nJo Roe,"] {
        assert!(summary(source).contains("may be a heading or a student"), "{source}");
    }
}

#[test]
fn a_plain_list_may_have_numbers_bullets_and_ids() {
    for source in ["CS 5\n1. Wei Li\n2. Jo Roe", "1)\tWei Li\n2)\tJo Roe", "• Wei Li\n• Jo Roe"] {
        assert_eq!(summary(source), "[|Wei Li|][|Jo Roe|]", "{source}");
    }
    for source in
        ["0041 Wei Li\n0042 Jo Roe", "1. Wei Li (0041)\n2. Jo Roe (0042)", "Wei Li - 0041\nJo Roe - 0042"]
    {
        assert_eq!(summary(source), "[0041|Wei Li|][0042|Jo Roe|]", "{source}");
    }
    assert!(summary("Spring 2027\n0041 Wei Li\n0042 Jo Roe").starts_with("line 1: \"Spring 2027\" may be"));
}

#[test]
fn a_last_name_is_not_taken_for_the_whole_name() {
    assert_eq!(summary("Roepnaam;Tussenvoegsel;Achternaam\nJan;de;Vries"), "[|Jan de Vries|]");
    assert!(summary("Etunimi,Surname\nAda,King").ends_with("--columns \"name=Etunimi+Surname\""));
    assert_eq!(summary("Nom,Ville\nRoy Zoé,Lyon"), "[|Roy Zoé|]");
}

#[test]
fn one_unusual_thing_about_a_student_casts_no_doubt() {
    for (source, students) in [
        ("Ada King\nSukarno\nSam lee\nJo Roe\nAl Doe", 5),
        ("ada king\nsam lee\njo roe", 3),
        ("Wit, Jan de\nKing, Ada\nLee, Sam", 3),
        ("Luc d'Arc\nAda King\nSam Lee", 3),
        ("Name\nSukarno\nAda King\nSam Lee", 3),
        ("Name,ID\nSukarno,6\nAda King,7\nSam Lee,8\nJo Roe,", 4),
        ("Name,ID,Section\nAda King,7,A\nSam Lee,8,A\nSukarno,,A", 3),
    ] {
        assert_eq!(summary(source).matches('[').count(), students, "{source}: {}", summary(source));
    }
}

#[test]
fn a_student_may_have_a_row_for_each_section_and_no_id_yet() {
    let source =
        "Name,ID,Section\nAda,7,Lab A\nSam,N/A,Lab A\nAda,7,Lecture\nSam,#N/A,\nAda,7,Lecture\nJo,-,";
    assert_eq!(summary(source), "[7|Ada|Lab A, Lecture][|Sam|Lab A][|Sam|][|Jo|]");
}

#[test]
fn a_row_that_cannot_be_told_from_a_student_is_pointed_out() {
    for (source, expected) in [
        ("Alan Turing\nAda King\nSam Lee", "The first student is \"Alan Turing\"."),
        ("Name,ID\nAda King,7\nJo Roe,\nSam Lee,8", "though they have no id: \"Jo Roe\"."),
    ] {
        let table = Table::read(source.as_bytes(), &Default::default(), &[]).unwrap();
        let reading = read(&table, &ColumnChoice::default()).unwrap().reading;
        assert!(reading.ends_with(expected), "{reading}");
    }
}
