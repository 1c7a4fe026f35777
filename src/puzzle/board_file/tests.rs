use super::*;

const TILES: &str = "slide:4,1,3/7,2,5/8,0,6";
const BLANK_FIRST: &str = "slide:0,1,3/4,2,5/7,8,6";
const BLANK_LAST: &str = "slide:4,1,3/7,2,5/8,6,0";
const GRID: &str = "lights:101/000/101";

fn codes(source: &str, layout: Layout) -> Vec<String> {
    let file = read_boards("f", source, layout).unwrap_or_else(|why| panic!("{why}\n{source}"));
    deal(file.requests, None).unwrap().iter().map(Board::to_string).collect()
}

fn notes(source: &str) -> String {
    read_boards("f", source, Layout::Rows).unwrap().notes.concat()
}

#[test]
fn a_board_reads_the_same_however_it_was_written() {
    for (source, expected) in [
        ("3\n 0  1  3\n 4  2  5\n 7  8  6\n", BLANK_FIRST),
        ("# week 4\n\n3,,\n0,1,3\n,,\n4,2,5\n7,8,6", BLANK_FIRST),
        ("sep=;\n\"3\";;\n\"0\";\"1\";\"3\"\n4.0;2.0;5.0\n7\t8\t6", BLANK_FIRST),
        ("3 0 1 3 4 2 5 7 8 6", BLANK_FIRST),
        ("3\n0 1 3 4 2 5 7 8 6", BLANK_FIRST),
        ("[\n  [0, 1, 3],  # top\n  [4, 2, 5],\n  [7, 8, 6]\n]", BLANK_FIRST),
        ("\"SLIDE:0,1,3/4,2,5/7,8,6\",,", BLANK_FIRST),
        ("[['2' '3' '4']\n ['1' '5' ' ']\n ['7' '6' '8']]\n", "slide:2,3,4/1,5,0/7,6,8"),
        ("[[' ' '1' '3']\r\n ['4' '2' '5']\r\n ['7' '8' '6']]", BLANK_FIRST),
        ("['4' '1' '3']\n['7' '2' '5']\n['8' '6' ' ']", BLANK_LAST),
        ("413\n725\n806\n", TILES),
        ("[4, 1, 3]\n[7, 2, 5]\n[8, 0, 6]\n", TILES),
        ("((4, 1, 3),\n (7, 2, 5),\n (8, 0, 6))\n", TILES),
        ("array([[4, 1, 3],\n       [7, 2, 5],\n       [8, 0, 6]], dtype=int64)\n", TILES),
        ("[[4. 1. 3.]\n [7. 2. 5.]\n [8. 0. 6.]]", TILES),
        ("int[][] start = {\n  {4, 1, 3},\n  {7, 2, 5},\n  {8, 0, 6}\n};", TILES),
        ("[4 1 3\n 7 2 5\n 8 0 6]", TILES),
        ("4.0,1.0,3.0,7.0,2.0,5.0,8.0,0.0,6.0\n", TILES),
        (
            "4.000e+00 1.000e+00 3.000e+00\n7.000e+00 2.000e+00 5.000e+00\n8.000e+00 0.000e+00 6.000e+00",
            TILES,
        ),
        ("3x3:4,1,3,7,2,5,8,0,6\n", TILES),
        ("3 3\n4 1 3\n7 2 5\n8 0 6", TILES),
        ("3\n413\n725\n806", TILES),
        ("┌───┬───┬───┐\n│ 4 │ 1 │ 3 │\n├───┼───┼───┤\n│ 7 │ 2 │ 5 │\n│ 8 │   │ 6 │\n└───┴───┴───┘", TILES),
        ("1 2 3\n4 0 5\n", "slide:1,2,3/4,0,5"),
        ("2 3\n1 2 3\n4 0 5\n", "slide:1,2,3/4,0,5"),
        ("2 3\n1 0", "slide:2,3/1,0"),
        ("3\n1 0 1\n0 0 0\n1 0 1\n", GRID),
        ("((1, 0, 1),\n (0, 0, 0),\n (1, 0, 1))\n", GRID),
        ("[1 0 1\n 0 0 0\n 1 0 1]", GRID),
        (" 1 [1, 0, 1]\n 2 [0, 0, 0]\n 3 [1, 0, 1]\n    a  b  c", GRID),
        ("[1, 0, 1,\n 0, 0, 0]", "lights:101000"),
        ("TRUE,FALSE,TRUE", "lights:101"),
        ("True False True", "lights:101"),
        ("6\n0 1 1 0 0 1", "lights:011001"),
        ("{\"board\": [[4, 1, 3], [7, 2, 5], [8, 0, 6]]}", TILES),
        ("010", "lights:010"),
        ("[10]", "lights:10"),
        ("[True, False, True]", "lights:101"),
        ("[0, 0, 0, 0, 0, 0, 0, 0, 0]\n 0  1  2  3  4  5  6  7  8\n", "lights:000000000"),
        ("[1, 0]\n 0  1\n", "lights:10"),
    ] {
        assert_eq!(codes(source, Layout::Rows), [expected], "{source}");
    }
}

#[test]
fn the_one_cell_that_is_no_tile_is_the_blank() {
    for (expected, place) in [(BLANK_FIRST, 0), (TILES, 7), (BLANK_LAST, 8)] {
        for blank in
            ["0", "_", "x", "X", "*", "-", ".", "9", "#", " ", "", "-1", "None", "NaN", "' '", "#N/A"]
        {
            let mut cells: Vec<&str> = expected[6..].split([',', '/']).collect();
            cells[place] = blank;
            let rows = |start: &str, between: &str, end: &str| -> String {
                cells.chunks(3).map(|row| format!("{start}{}{end}", row.join(between))).collect()
            };
            let mut sources = vec![
                rows("", ",", "\n"),
                rows("", ";", ";;\n"),
                rows("", "\t", "\n"),
                rows("|", "|", "|\n+-+-+-+\n"),
                format!("[{}]", rows("[", ", ", "], ")),
                format!("3\n{}", rows("", ",", "\n")),
                cells.join(","),
                cells.join("\t"),
            ];
            if blank.len() <= 1 {
                sources.push(rows("", " ", "\n"));
            }
            if blank.len() == 1 {
                sources.extend([rows(" ", "  ", "\n"), rows("", "", "\n")]);
            }
            if blank.len() == 1 && blank != " " {
                sources.push(cells.join(" "));
            }
            // A line that starts with # is a comment, as long as the file makes sense without it.
            for source in sources.iter().filter(|source| !source.starts_with('#') || source.contains('\n')) {
                assert_eq!(codes(source, Layout::Rows), [expected], "{source}");
            }
        }
    }
    let fifteen = " 1  2  3  4\n 5  6  7  8\n 9 10    12\n13 14 11 15";
    assert_eq!(codes(fifteen, Layout::Rows), ["slide:1,2,3,4/5,6,7,8/9,10,0,12/13,14,11,15"]);
}

#[test]
fn a_row_of_two_digit_tiles_is_one_row_with_any_separator() {
    for expected in [
        "slide:1,2,3,4/5,6,7,8/9,10,11,0/13,14,15,12",
        "slide:13,14,15,12/1,2,3,4/5,6,7,8/9,10,11,0",
        "slide:1,2,3,4,5/6,7,8,9,0/11,12,13,14,15/16,17,18,19,20/21,22,23,24,10",
    ] {
        for separator in [",", ";", "|", " | ", "\t", " "] {
            let source = expected[6..].replace(',', separator).replace('/', "\n");
            assert_eq!(codes(&source, Layout::Rows), [expected], "{source}");
        }
    }
    assert_eq!(codes("12;30\n10|11", Layout::Rows), ["slide:1,2/3,0", "lights:10/11"]);
}

#[test]
fn boards_of_every_form_may_follow_each_other() {
    let source = "lights:01\n2\n1 2\n0 3\n[0, 1, 1]\nslide seed monday\n413\n725\n806\n413\n725\n806\n\
                  +-+-+-+\n|1|2|3|\n|4| |5|\n+-+-+-+\n0 1\n1 2 3 0\n";
    assert_eq!(codes(source, Layout::Rows).len(), 9);
}

#[test]
fn bare_lines_of_lights_are_rows_unless_grids_are_asked_for() {
    let source = "1 0 1\n0 0 0\n1 0 1\n";
    assert_eq!(codes(source, Layout::Rows), ["lights:101", "lights:000", "lights:101"]);
    assert!(notes(source).contains("--grid"));
    assert_eq!(notes("lights:101\nlights:000\n101\n\n000"), "");
    let mixed = "101\n000\n101\n\n0110\n\n3\n1 0 1\n0 0 0\n1 0 1\nlights:01\n413725806\n413725806";
    assert_eq!(codes(mixed, Layout::Grids), [GRID, "lights:0110", GRID, "lights:01", TILES, TILES]);
    assert!(read_boards("f", "101\n00", Layout::Grids).unwrap_err().starts_with("f, line 2: Row 2"));
}

#[test]
fn a_spreadsheets_error_is_not_dropped_without_a_word() {
    let source = "#N/A,1,3,7,2,5,8,0,6\n1,2,3,4,5,6,7,0,8\n";
    assert_eq!(codes(source, Layout::Rows).len(), 1);
    assert!(notes(source).starts_with("f, line 1: # starts a comment, so #N/A"));
    assert!(notes("lights:01\n0,1,1,#REF!,1").contains("line 2"));
}

#[test]
fn a_seed_word_deals_the_same_board_in_every_encoding() {
    let utf16: Vec<u8> = "\u{feff}slide seed Zoë\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"slide seed Zo\xeb\r\n", b"slide seed Zo\xeb"] {
        assert_eq!(
            codes(&crate::files::decode_text(bytes), Layout::Rows),
            codes("slide seed Zoë", Layout::Rows)
        );
    }
}

#[test]
fn a_bad_board_is_named_with_its_line() {
    let long_list = format!("[\n{}]", "[0, 1, 1],\n".repeat(2000));
    let long_line = "1, ".repeat(5000);
    for (source, expected) in [
        ("3\n0 1 3\n4 2\n7 8 6", "f, line 3: Row 2 has 2 cells"),
        ("3\n0 1 3\n4 2 5\n7 8 5", "f, line 4: Tile 5 is there twice. Tile 6 is missing."),
        ("1 2 3\n4 0 5\n7 8 8", "f, line 3: Tile 8 is there twice"),
        ("4 1 3 7 2 5 8 0 8\n4 1 3 7 2 5 8 0 6", "f, line 1: Tile 8 is there twice"),
        ("1,2,3\n4,5\n6,7,8", "f, line 2: Row 2 has 2 cells"),
        ("\n3\n0 1 3\n4 2 5", "f, line 2: This starts"),
        ("2\n0 1\n2 x", "f, line 3: \"x\" is not a tile"),
        ("1 2\n3 2.5", "f, line 2: \"2.5\" is not a tile"),
        ("lights:01\nlights:012", "f, line 2: A light"),
        ("4 1 3\n7 2 5", "f, line 2: \"7\" is not a tile from 1 to 5. Is a row missing?"),
        ("2\n0 1 1 0\n0 1 1 1", "f, line 1: No board of 2x2 follows"),
        ("2\n413725806\n123456708", "f, line 1: No board of 2x2 follows"),
        ("0 1 1 2 0 1", "f, line 1: A light is 0 or 1, not \"2\""),
        ("# nothing", "f has no boards"),
        (&long_list, "f, line 1: The list that starts here is too long"),
        (&long_line, "f, line 1: This line is too long"),
    ] {
        let error = read_boards("f", source, Layout::Rows).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}
