//! `gradebook`, on each system's export.

use std::fs;

use super::{folder_of, source, within};
use crate::harness::refusal;

fn export(system: &str) -> String {
    fs::read_to_string(source(&format!("tests/data/class-lists/{system}.csv"))).unwrap()
}

/// Runs `gradebook`, and returns the file to upload and what was printed on standard error.
fn filled(
    marks: impl AsRef<[u8]>,
    export: impl AsRef<[u8]>,
    column: &str,
    options: &str,
) -> (Vec<u8>, String) {
    let folder = folder_of(&[("marks.csv", marks.as_ref()), ("export.csv", export.as_ref())]);
    let mut command =
        within(&folder, &format!("gradebook marks.csv --into export.csv --output up.csv {options} --column"));
    let output = command.arg(column).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    (fs::read(folder.path().join("up.csv")).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_fills(
    marks: &str,
    export: &str,
    column: &str,
    options: &str,
    changes: &[(&str, &str)],
    said: &[&str],
) {
    let (upload, notes) = filled(marks, export, column, options);
    let expected = changes.iter().fold(export.to_owned(), |text, (old, new)| super::planted(&text, old, new));
    assert_eq!(String::from_utf8(upload).unwrap(), expected, "{notes}");
    for words in said {
        assert!(notes.contains(words), "{notes}");
    }
}

fn refused(marks: &str, export: &str, column: &str, options: &str) -> String {
    let folder = folder_of(&[("marks.csv", marks), ("export.csv", export)]);
    refusal(within(&folder, &format!("gradebook marks.csv --into export.csv {options} --column")).arg(column))
}

const WORKSHEET: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n\
    Participant 501,Ida Voss,Submitted,Pair A,,100.00\nParticipant 502,Tom Reyl,Submitted,Pair A,,100.00\n\
    Participant 17,Jo Roe,Submitted,Pair B,,100.00\n";

#[test]
fn canvas_gets_marks_by_id_and_no_blank_over_a_mark() {
    let marks = "student,score,out_of,id,status,style\nobrienzoe,,85,7101,partly-marked,\nleesam,75,85,7102,marked,12.5\n\
        leesam,85,85,7103,marked,15\nnobody,85,85,7999,marked,15\n";
    let changes = [("Tuesday,,", "Tuesday,8.75,"), ("Thursday,7,", "Thursday,10,")];
    let said = [
        "Lee, Sam (7103): 7 is now 10",
        "the score is empty:\n  O'Brien, Zoë",
        "no such student:\n  nobody (7999)",
    ];
    assert_fills(marks, &export("canvas"), "lab 1", "--out-of 10", &changes, &said);
    let marks = "student,score,id,status\nobrienzoe,0,7101,not-marked\nleesam,5,,marked\n";
    assert_fills(
        marks,
        &export("canvas"),
        "Lab 1 (4411)",
        "",
        &[("Tuesday,9,", "Tuesday,0,")],
        &["entered as typed", "two students have that name"],
    );
}

#[test]
fn brightspace_gets_a_new_column_before_its_last_and_goes_by_names() {
    let marks = "student,score,id,submission\nZOE OBRIEN,80,310,310-1 - Z - 1 2\nSam Lee,70,43,43-1 - S - 1 2\n\
        明 李,60,42,42-1 - M - 1 2\n";
    let changes = [
        (",End-of", ",Lab 2 Points Grade,End-of"),
        (",9,#", ",9,80,#"),
        ("edu,,#", "edu,,,#"),
        (",7,#", ",7,,#"),
        (",10,#", ",10,60,#"),
    ];
    assert_fills(marks, &export("brightspace"), "Lab 2", "", &changes, &["Sam Lee (43)", "Sam Lee (#0043)"]);
    assert!(
        refused(marks, &export("brightspace"), "Lab 1", "").contains("nothing says what they are out of")
    );
}

#[test]
fn moodle_keeps_its_separator_and_decimal_comma() {
    let report = "sep=;\r\nID;Name;Solved\r\n41;Zoë O'Brien;2,5\r\n43;Sam Lee;3\r\n;;\r\n";
    let changes = [(";9,00", ";2,5"), (";7,00", ";3")];
    assert_fills(report, &export("moodle"), "Course total", "--from solved", &changes, &[]);
    let worksheet = "ID,\"Vollständiger Name\",ID-Nummer,Bewertung\n\"Teilnehmer/in5513\",\"Sam Lee\",5514,\"1,00\"\n\
        Teilnehmer/in5514,\"Sam Lee\",9,\nTeilnehmer/in5515,Ada King,7,";
    let marks = "student,score,id\nSam Lee,66.67,5514\nSam Lee,2,5513\nAda King,3,5515\n";
    let changes = [("\"1,00\"", "\"2\""), (",9,", ",9,\"66,67\""), (",7,", ",7,3")];
    assert_fills(marks, worksheet, "Bewertung", "", &changes, &[]);
}

#[test]
fn every_other_byte_stays_in_any_encoding() {
    let utf16 = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let blackboard = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab 5 [Total Pts: 100 Score] |881\"\r\n\
        \"Lee\"\t\"Sam\"\t\"slee\"\t\"\"\r\n\"李\"\t\"明\"\t\"lee\"\t\"Needs Grading\"\r\n";
    let (upload, _) = filled("student,score,id\nlee,90,lee\n", utf16(blackboard), "Lab 5", "");
    assert_eq!(upload, utf16(&blackboard.replace("Needs Grading", "90")));
    let from_excel = b"Student;ID;Lab\r\nO'Brien, Zo\xeb;7101;\r\n?, ?;7104\r\n";
    let (upload, _) = filled("student,score,id\nZoë O'Brien,7.5,7101\n明 李,8,7104\n", from_excel, "Lab", "");
    assert_eq!(upload, b"Student;ID;Lab\r\nO'Brien, Zo\xeb;7101;7,5\r\n?, ?;7104;8\r\n");
}

#[test]
fn what_is_doubtful_is_left_out_and_named() {
    let export = "Student,ID,Lab\nAda King,1,5\nSam Lee,2,5\nJo Roe,3,5\nAl Poe,4,5\n";
    let marks = "student;score;out_of;id;style\nAda King;6667;100;1;1\nSam Lee;1;100;2;1\nSam Lee;2;100;2;1\nJo Roe;07. Mai;100;3;1\nAl Poe;9;100;4;\n";
    let said = [
        "decimal point was lost",
        "rows in the sheet differ",
        "\"07. Mai\" is no number",
        "style is empty",
        "0 marks",
    ];
    assert_fills(marks, export, "Lab", "--out-of 10", &[], &said);
    let folder = folder_of(&[
        ("m.csv", marks),
        ("e.csv", export),
        ("e.xlsx", "PK\u{3}\u{4}\0"),
        ("two.csv", "Student,A (1),A (2)\n"),
    ]);
    for (words, cause) in [
        ("e.csv --column ID", "holds no marks"),
        ("two.csv --column A", "may be any of"),
        ("e.xlsx --column A", "Save the sheet as CSV"),
        ("e.csv --column A --from solved", "no column is called \"solved\""),
        ("e.csv --column A --output m.csv", "would replace the marks"),
    ] {
        assert!(
            refusal(&mut within(&folder, &format!("gradebook m.csv --into {words}"))).contains(cause),
            "{words}"
        );
    }
}

#[test]
fn a_namesake_in_another_section_gets_nothing_and_an_email_is_an_id() {
    for (file, export) in [
        ("leesam_7103_1_a.py", "Student,ID,Lab\n\"Lee, Sam\",7102,\n"),
        ("Sam Lee_7103_assignsubmission_file/a.py", "Identifier,Full name,Lab\nParticipant 7102,Sam Lee,\n"),
    ] {
        let marks = format!("student,submission,score,id\nSam Lee,{file},60,7103\n");
        assert_fills(&marks, export, "Lab", "", &[], &["only a namesake"]);
    }
    let marks =
        "student,score,id,style\nSam Lee,5,42.0,1\nSam Lee,6,SLee2@example.edu,0\nZoë O'Brien,6,41,150\n";
    assert_fills(
        marks,
        &export("moodle"),
        "Course total",
        "",
        &[(";-", ";6"), (";7,00", ";6")],
        &["style is not from 0 to 15"],
    );
}

#[test]
fn another_id_is_another_person_unless_the_teacher_says_otherwise() {
    let thursday: String =
        export("canvas").split_inclusive('\n').filter(|row| !row.contains("Tuesday")).collect();
    let marks = "name,id,score\nSam Lee,7102,10\n明 李,7104,9\n";
    let ming = ("Thursday,10,", "Thursday,9,");
    assert_fills(
        marks,
        &thursday,
        "Lab 1",
        "",
        &[ming],
        &["--by-name):\n  Sam Lee (7102) as Lee, Sam (7103)"],
    );
    assert_fills("name,id,score\nSam Lee,7102,10\n", &thursday, "Lab 1", "", &[], &["only a namesake"]);
    assert_fills(marks, &thursday, "Lab 1", "--by-name", &[ming, (",7,", ",10,")], &["by name alone"]);
    for export in [
        "LastName,FirstName,ID,Lab\nLee,Sam,7103,7\n",
        "Etunimi;Sukunimi;Numero;Lab\nSam;Lee;7103;7\n",
        "Name,Matrikel,Lab\nSam Lee,7103,7\n",
    ] {
        assert_fills(marks, export, "Lab", "", &[], &["only a namesake"]);
    }
    for export in
        ["Name,Email,Lab\nSam Lee,s@x.edu,7\n", "Name,ID,Lab\nSam Lee,,7\n", "Name,Quiz,Lab\nSam Lee,55,7\n"]
    {
        assert_fills(marks, export, "Lab", "", &[(",7\n", ",10\n")], &[]);
    }
}

#[test]
fn marks_go_in_only_out_of_what_the_column_is_out_of() {
    let marks = "student,id,score,out_of\nIda Voss,501,80,100\n";
    for (export, column, out_of, mark) in [
        ("Student,ID,Lab (1)\n Points Possible,,10\nIda Voss,501,@\n", "Lab", "10", "8"),
        ("Student,ID,Lab (1)\n Points Possible,,\"1,000.00\"\nIda Voss,501,@\n", "Lab", "1000", "800"),
        ("Student;ID;Lab (1)\n Mögliche Punkte;;1.000\nIda Voss;501;@\n", "Lab", "1000", "800"),
        ("Name,ID,Lab Points Grade <Numeric MaxPoints:12.5 Weight:5>\nIda Voss,501,@\n", "Lab", "12.5", "10"),
        ("Name\tID\tLab [Total Pts: 1,500 Score] |88\nIda Voss\t501\t@\n", "Lab", "1500", "1200"),
        ("Identifier,Full name,Grade,Maximum Grade\nParticipant 501,Ida Voss,@,10.00\n", "Lab", "10", "8"),
    ] {
        let empty = export.replace('@', "");
        for options in ["", "--out-of 100"] {
            assert!(
                refused(marks, &empty, column, options).contains(&format!("--out-of {out_of}")),
                "{export}"
            );
        }
        let (upload, _) = filled(marks, &empty, column, &format!("--out-of {out_of}"));
        assert_eq!(String::from_utf8(upload).unwrap(), export.replace('@', mark));
    }
    let export = "Student,ID,Lab\nPoints Possible,,100\nIda Voss,501,\n";
    let marks = "student,id,score,out_of,style\nIda Voss,501,75,85,";
    assert!(refused(marks, export, "Lab", "").contains("out of 85"));
    assert_fills(&format!("{marks}10"), export, "Lab", "", &[("501,", "501,85")], &[]);
    let term = "id,name,section,player,days,Lab\n501,Ida Voss,,Ida,,2\n";
    assert!(refused(term, export, "Lab", "--from Lab").contains("--from solved"));
    let unscaled = "Student,ID,Lab\nIda Voss,501,5\n";
    assert_fills(&term.replace(",2", ",0"), unscaled, "Lab", "--from Lab", &[], &["not started"]);
}

#[test]
fn only_a_column_that_the_course_system_reads_is_filled_or_added() {
    let marks = "student,id,score\nIda Voss,501,80\n";
    let ida = ("Voss,Submitted,Pair A,", "Voss,Submitted,Pair A,80");
    assert_fills(marks, WORKSHEET, "Lab 2", "", &[ida], &["put into \"Grade\""]);
    assert!(refused(marks, WORKSHEET, "Maximum Grade", "").contains("Choose \"Grade\""));
    assert!(
        refused(marks, &WORKSHEET.replace(",Grade", ",Arvosana"), "Lab 2", "").contains("Moodle ignores")
    );
    let canvas = "Student,ID,Section,Lab 2 | Lights (41),Quiz 03 (42),Labs Final Score,Sum\n\
        Points Possible,,,100,100,,(read only)\n\"Voss, Ida\",501,A,,,1,1\n";
    for (column, cause) in [
        ("Section", "holds no marks"),
        ("Labs Final Score", "reserved"),
        ("Override Grade", "reserved"),
        ("Sum", "read only"),
        ("Lab 2", "it has \"Lab 2 | Lights (41)\""),
        ("lab2", "it has \"Lab 2 | Lights (41)\""),
        ("Quiz 3", "it has \"Quiz 03 (42)\""),
        ("Qiuz 3", "it has \"Quiz 03 (42)\""),
    ] {
        assert!(refused(marks, canvas, column, "").contains(cause), "{column}");
    }
    assert_fills(marks, canvas, "lab 2 | lights", "", &[("A,,", "A,80,")], &[]);
    assert!(filled(marks, canvas, "Quiz 4", "").1.contains("a new column"));
}

#[test]
fn pairs_and_hidden_names_get_their_marks() {
    let sheet = |name: &str, id: u32, rest: &str| {
        format!("student,id,score,submission\n{name},{id},80,{name}_{id}_{rest}\n")
    };
    let moodle = |name: &str, id: u32| sheet(name, id, "assignsubmission_file/lab.py");
    assert_fills(&moodle("Pair A", 17), WORKSHEET, "Grade", "", &[("Pair A,,", "Pair A,80,")], &["2 marks"]);
    for name in ["Pair A-Ida Voss", "Participant", "Pair A-Participant"] {
        let ida = ("Voss,Submitted,Pair A,", "Voss,Submitted,Pair A,80");
        assert_fills(&moodle(name, 501), WORKSHEET, "Grade", "", &[ida], &["1 mark "]);
    }
    let blind = "Identifier,Status,Grade,Maximum Grade\nParticipant 501,Submitted,,100\n";
    for name in ["Participant", "Ida Voss"] {
        assert_fills(&moodle(name, 501), blind, "Grade", "", &[(",,", ",80,")], &[]);
    }
    // A group's number must not be taken for a participant's.
    assert_fills(&moodle("Pair C", 17), WORKSHEET, "Grade", "", &[], &["another name for that id"]);
    let canvas = "Student,ID,Lab\n\"Voss, Ida\",501,\n\"Reyl, Tom\",502,\n";
    assert_fills(&sheet("paira", 501, "88_lab.py"), canvas, "Lab", "", &[("501,", "501,80")], &["partner"]);
}

#[test]
fn points_typed_on_the_rubrics_lines_count() {
    let export = "Student,ID,Lab\nA A,1,5\nB B,2,5\nC C,3,5\nD D,4,5\n";
    let marks = "student,id,score,out_of,status,toggle,neighbours,edges,invalid,stops,random-list,computer,bonus\n\
        A A,1,,100,partly-marked,20,20,20,10,20,,,50\nB B,2,,100,partly-marked,20,20,20,,20,0,0\n\
        C C,3,80,100,marked,20,20,20,20,20,0,0\nD D,4,0,100,not-marked\n";
    let changes = [("1,5", "1,90"), ("3,5", "3,80"), ("4,5", "4,0")];
    let said = ["rubric's lines:\n  A A (1)", "line of the rubric:\n  B B (2)", "something else:\n  C C (3)"];
    assert_fills(marks, export, "Lab", "", &changes, &said);
}

#[test]
fn an_export_is_read_under_its_titles_and_says_its_encoding() {
    let marks = "Marks:|week 2\nstudent|id|score\nHélène Roy|7|5\n";
    for separator in [",", ";", "\t", "|"] {
        let export = "Course:,CS 5\n\nName,ID,Lab\nHélène Roy,7,\n".replace(',', separator);
        assert_fills(
            marks,
            &export,
            "Lab",
            "",
            &[(&format!("7{separator}"), &format!("7{separator}5"))],
            &[],
        );
    }
    let (upload, said) = filled(marks, b"Name,ID,Lab\nH\x8el\x8fne Roy,7,\n", "Lab", "--encoding macintosh");
    assert_eq!(upload, b"Name,ID,Lab\nH\x8el\x8fne Roy,7,5\n");
    assert!(said.contains("read as macintosh, which gives \"Hélène Roy\""), "{said}");
}

#[test]
fn a_maximum_counts_wherever_either_sheet_states_it() {
    let marks = "student,id,score,out_of\nAda Byron,1,50,100\n";
    for export in [
        "Name,ID,Lab 2 (out of 10)\nAda Byron,1,\n",
        "Name,ID,Lab 2 (10 pts)\nAda Byron,1,\n",
        "Name,ID,Lab 2 /10\nAda Byron,1,\n",
        "Points possible,,10\nName,ID,Lab 2\nAda Byron,1,\n",
        "Name,ID,Lab 2,Max points\nAda Byron,1,,10\n",
        "Name,ID,Lab 2,Total\nAda Byron,1,,10\nSam Lee,2,,10\n",
        "Name,ID,Lab 2 (10)\nAda Byron,1,\n",
        "Name,ID,Lab 2 (sur 10)\nAda Byron,1,\n",
        "Name,ID,Lab 2\nTotal marks,,10\nAda Byron,1,\n",
        "Name,ID,Lab 2\nMax,,10\nAda Byron,1,\n",
        "Name,ID,Lab 2\n,,/10\nAda Byron,1,\n",
    ] {
        assert!(refused(marks, export, "Lab 2", "").contains("--out-of 10"), "{export}");
    }
    // These figures are sums, a count of labs and a course system's id.
    for export in [
        "Name,ID,Lab 2\nAda Byron,1,\nTotal marks,,10\n",
        "Name,ID,Lab 2,Total\nAda Byron,1,,10\nSam Lee,2,,9\n",
        "Name,ID,Lab 2 (2)\nAda Byron,1,\n",
        "Name,ID,Lab 2 (4411)\nAda Byron,1,\n",
    ] {
        assert_fills(marks, export, "Lab 2", "", &[("Byron,1,", "Byron,1,50")], &[]);
    }
    let in_percent = "Name,ID,Lab 2 (%)\nAda Byron,1,\n";
    assert!(
        refused("student,score,out_of\nAda Byron,8,10\n", in_percent, "Lab 2", "").contains("--out-of 100")
    );
    let export = "Name,ID,Lab 2 (out of 10)\nAda Byron,1,\n";
    for marks in [
        "Name,ID,Mark (out of 8)\nAda Byron,1,4\n",
        "Name,ID,Mark,Max points\nAda Byron,1,4,8\n",
        "Name,ID,Mark\nOut of,,8\nAda Byron,1,4\n",
    ] {
        assert_fills(marks, export, "Lab 2", "--from Mark --out-of 10", &[(",1,", ",1,5")], &[]);
    }
    let with_total = "student,id,score,out_of,total\nAda Byron,1,85,85,100\n";
    assert!(refused(with_total, export, "Lab 2", "--from total --out-of 10").contains("nothing says"));
}

#[test]
fn an_id_under_any_heading_keeps_a_mark_from_a_namesake() {
    let export = "Name,Student ID,Lab\nSam Lee,2,\nAda Byron,3,\n";
    let marks = "Name,Student ID,score\nSam Lee,1,7\nAda Byron,3,8\n";
    assert_fills(marks, export, "Lab", "", &[(",3,", ",3,8")], &["namesake"]);
    let export = "Name,Numero,Lab\nSam Lee,20242,\nAda Byron,20243,\n";
    let marks = "Name,Numero,score\nSam Lee,20241,7\nAda Byron,20243,8\n";
    assert_fills(marks, export, "Lab", "", &[("20243,", "20243,8")], &["namesake"]);
}

#[test]
fn what_moodle_would_not_read_is_not_filled() {
    let marks = "student,id,score\nAda Byron,1,7\n";
    let export = "Name,ID number,Lab 1 (Letter)\nAda Byron,1,\n";
    assert!(refused(marks, export, "Lab 1 (Letter)", "").contains("reserved"));
    let scale = "Identifier,Full name,Grade,Scale\nParticipant 1,Ada Byron,,Pass\n";
    assert!(refused(marks, scale, "Grade", "").contains("scale"));
    let locked =
        "Identifier,Full name,Grade,Maximum Grade,Grade can be changed\nParticipant 1,Ada Byron,,10,No\n";
    assert_fills(marks, locked, "Grade", "", &[], &["locked"]);
}
