use std::io::{Cursor, Write};

use proptest::prelude::*;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

fn shown(bytes: &[u8]) -> String {
    match Table::read(bytes, &EncodingHint::default(), &[]) {
        Ok(table) => {
            let rows = [table.header()].into_iter().chain(table.body());
            rows.map(|row| row.cells().take(row.width()).collect::<Vec<_>>().join("|"))
                .collect::<Vec<_>>()
                .join(" / ")
        }
        Err(error) => error.to_string(),
    }
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// It starts with a chart and a hidden sheet. Style 1 has the first of the formats.
fn xlsx(strings: &str, formats: &[&str], rows: &str) -> Vec<u8> {
    let numbered = || (164..).zip(formats);
    let codes: String =
        numbered().map(|(id, code)| format!("<numFmt numFmtId='{id}' formatCode='{code}'/>")).collect();
    let styles: String = numbered().map(|(id, _)| format!("<xf numFmtId='{id}'/>")).collect();
    let links = "<a><Relationship Id='c' Type='x/chartsheet' Target='chart.xml'/>\
        <Relationship Id='h' Type='x/worksheet' Target='hidden.xml'/>\
        <Relationship Id='s' Type='x/worksheet' Target='/xl/Sheet.xml'/></a>";
    zip_of(&[
        ("xl/workbook.xml", "<a><sheet r:id='c'/><sheet r:id='h' state='hidden'/><sheet r:id='s'/></a>"),
        ("xl/_rels/workbook.xml.rels", links),
        ("xl/sharedStrings.xml", &format!("<sst>{strings}</sst>")),
        (
            "xl/styles.xml",
            &format!("<a>{codes}<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/>{styles}</cellXfs></a>"),
        ),
        ("xl/sheet.xml", &format!("<sheetData>{rows}</sheetData>")),
    ])
}

fn ods(rows: &str) -> Vec<u8> {
    let hidden = "<style name='h'><table-properties display='false'/></style>\
        <table style-name='h'><table-row><table-cell><p>name</p></table-cell></table-row></table>";
    zip_of(&[("content.xml", &format!("<a>{hidden}<table>{rows}</table></a>"))])
}

#[test]
fn the_header_is_found_under_titles_with_any_separator() {
    for separator in [",", ";", "\t", "|"] {
        for title in ["", "Course:,CS 5\n", "Section:,A,\n,,\nGrades,,\n", "sep=,\n", "Marks\n\n"] {
            for header in ["Name,ID,Lab", "Nimi,Numero,Työ"] {
                for line_end in ["\n", "\r\n", "\r"] {
                    let file = format!("{title}{header}\n\"Lee~ Sam\",7,\"1~5\"\nAda,8,\n");
                    let file = file.replace(',', separator).replace('~', ",").replace('\n', line_end);
                    let expected = format!("{} / Lee, Sam|7|1,5 / Ada|8", header.replace(',', "|"));
                    assert_eq!(shown(file.as_bytes()), expected, "{file:?}");
                }
            }
        }
    }
    assert_eq!(
        shown(b"Nimi;A;B\nLee, Sam;1,5;2,5\nRoe, Jo;1,5;2,5"),
        "Nimi|A|B / Lee, Sam|1,5|2,5 / Roe, Jo|1,5|2,5"
    );
}

#[test]
fn a_workbook_is_read_as_it_is_shown() {
    let strings =
        "<si><t>name</t></si><si><r><t>A &amp; </t></r> <r><t>Zo&#235;</t></r><rPh><t>x</t></rPh></si>";
    let formats = ["h:mm", "000\\-00\\-0000", "\"S\"00000", "d-mmm", "#,##0.00", "0.00E+00"];
    let values = ["0.3888888888888889", "1234567", "42", "46085", "20260042", "123456789012"];
    let cells: String =
        (1..).zip(values).map(|(style, it)| format!("<c s='{style}'><f>1</f><v>{it}</v></c>")).collect();
    let rows = format!(
        "<row><c t='s'><v>0</v></c><c r='C1' t='inlineStr'><is><t>id</t></is></c></row>\
         <row><c t='s'><v>1</v></c>{cells}<c r='XFD2'><v>1</v></c></row>"
    );
    let expected = "name||id / A & Zoë|9:20|001-23-4567|S00042|4-Mar|20260042|123456789012";
    assert_eq!(shown(&xlsx(strings, &formats, &rows)), expected);

    let rows = "<table-row><table-cell><annotation><p>note</p></annotation><p>name</p></table-cell></table-row>\
        <table-row number-rows-repeated='1000'><table-cell number-columns-repeated='16384'/></table-row>\
        <table-row><table-cell><p>Sam<s/>Lee</p></table-cell><table-cell number-columns-repeated='2'/>\
        <table-cell value='7'><p>007</p></table-cell><table-cell time-value='PT09H20M'><p>9:20</p></table-cell>\
        </table-row><table-row number-rows-repeated='1047000'><table-cell/></table-row>";
    assert_eq!(shown(&ods(rows)), "name / Sam Lee|||007|9:20");
}

#[test]
fn a_merged_section_is_that_of_every_student_beside_it() {
    let rows = [["name", "section"], ["Ada", "A"], ["Sam", ""], ["Jo", ""]];
    let excel = rows.map(|[a, b]| format!("<row><c t='str'><v>{a}</v></c><c t='str'><v>{b}</v></c></row>"));
    let open = rows.map(|[a, b]| {
        let span = if b == "A" { 2 } else { 1 };
        let section = format!("<table-cell number-rows-spanned='{span}'><p>{b}</p></table-cell>");
        format!("<table-row><table-cell><p>{a}</p></table-cell>{section}</table-row>")
    });
    for file in [xlsx("", &[], &(excel.concat() + "<mergeCell ref='B2:B3'/>")), ods(&open.concat())] {
        let table = Table::read(&file, &EncodingHint::default(), &[]).unwrap();
        let list = crate::sheets::class_list::read(&table, &Default::default()).unwrap();
        assert_eq!(list.entries.iter().map(|it| &*it.section).collect::<Vec<_>>(), ["A", "A", ""]);
    }
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_table() {
    let long_string = format!("<si><t>{}</t></si>", "a".repeat(32_000));
    let repeated = |rows: u64, columns: u64| {
        let cell = format!("<table-cell number-columns-repeated='{columns}'><p>a</p></table-cell>");
        ods(&format!("<table-row number-rows-repeated='{rows}'>{cell}</table-row>"))
    };
    for (file, limit) in [
        ("a\n".repeat(2_500_000).into_bytes(), "50,000 rows"),
        ("a,".repeat(2_500_000).into_bytes(), "2,000,000 cells"),
        (format!("name,id{}\n{}", ",a".repeat(9000), "a,1\n".repeat(9000)).into_bytes(), "2,000,000 cells"),
        ("a".repeat(1 << 20).into_bytes(), "131,072 bytes"),
        (xlsx(&long_string, &[], &"<row><c t='s'><v>0</v></c></row>".repeat(2000)), "16 MB of text"),
        (xlsx("", &[], &" ".repeat(51 << 20)), "50 MB when it is unpacked"),
        (xlsx("", &[], &"<a>".repeat(1000)), "nested too deeply"),
        (xlsx("", &[], "<row r='1048000'><c><v>1</v></c></row>"), "50,000 rows"),
        (repeated(u64::MAX, 1), "50,000 rows"),
        (repeated(40_000, u64::MAX), "2,000,000 cells"),
    ] {
        assert!(shown(&file).contains(limit), "{limit}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn no_number_format_panics(
        code in r#"([0#?.,%/;:@_* -]|[ymdhsb]{1,5}|E\+|e|AM/PM|\[h\]|\[s\]|\[>9\]|\[\$é-409\]|"é"|\\é|é|9{1,12}|0{20}|\?{12}){1,10}"#,
        number in prop_oneof![-1e15..1e15, -2.0..3e6, 0.0..1.0, Just(0.0), Just(1e-300)],
    ) {
        let rows = format!("<row><c t='str'><v>a</v></c><c s='1'><v>{number}</v></c></row>");
        prop_assert!(shown(&xlsx("", &[&code], &rows)).starts_with('a'));
    }
}
