//! Finds, in what a crashed program wrote, what went wrong and in which line of the student's own code.

use crate::text;

const MAX_CHARS: usize = 300;
/// Frames with these in them are the language's own, or ours.
const NOT_THE_STUDENTS: [&str; 7] =
    [".puzzlehall", "java.base/", "jdk.", "node:", "<frozen", "/lib/python", "\\Lib\\"];

pub fn summary(errors: &str) -> String {
    let lines: Vec<&str> = errors.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_report = |line: &&str| !line.starts_with(char::is_whitespace) && names_an_error(line);
    let Some(index) = lines.iter().rposition(is_report) else {
        return cut(lines.last().unwrap_or(&""));
    };
    let (before, after) = lines.split_at(index);
    let own = |line: &&&str| !NOT_THE_STUDENTS.iter().any(|mark| line.contains(mark));
    // Python lists its frames before the error, and Java and JavaScript theirs after it.
    let place = after[1..].iter().filter(own).find_map(|line| place_after_at(line)).or_else(|| {
        before.iter().rev().filter(own).find_map(|line| python_place(line).or_else(|| place(line)))
    });
    let error = after[0].trim_start_matches("Exception in thread \"main\" ");
    match place {
        Some((file, line)) => cut(&format!("{}, line {line}: {error}", file_name(file))),
        None => cut(&error.split(' ').map(file_name_in_place).collect::<Vec<_>>().join(" ")),
    }
}

fn names_an_error(line: &str) -> bool {
    let is_name = |word: &str| word.ends_with("Error") || word.ends_with("Exception");
    line.contains(": error: ") || line.split([':', ' ']).take(4).any(is_name)
}

/// Reads the file and line from a frame such as `File "bot.py", line 3, in main`.
fn python_place(line: &str) -> Option<(&str, u32)> {
    let (file, rest) = line.trim().strip_prefix("File \"")?.rsplit_once("\", line ")?;
    Some((file, rest.split(',').next()?.parse().ok()?))
}

/// Reads the file and line from a frame such as `at Bot.main(Bot.java:7)` or `at main (bot.js:7:12)`.
fn place_after_at(line: &str) -> Option<(&str, u32)> {
    let frame = line.trim().strip_prefix("at ")?;
    place(frame.split_once('(').map_or(frame, |(_, inside)| inside.trim_end_matches(')')))
}

/// Reads the file and line from `bot.js:7`, with or without a column.
fn place(text: &str) -> Option<(&str, u32)> {
    let (file, number) = text.rsplit_once(':')?;
    let line = number.parse().ok()?;
    place(file).or(Some((file, line))).filter(|(file, _)| file.contains('.'))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Shortens a word such as `/x/B.java:3:` to its file's name and line, since a compiler prints the whole path.
fn file_name_in_place(word: &str) -> &str {
    if place(word.trim_end_matches(':')).is_some() { file_name(word) } else { word }
}

fn cut(line: &str) -> String {
    text::clean(line).chars().take(MAX_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn a_crash_is_told_by_its_error_and_the_students_own_line() {
        for (errors, expected) in [
            (
                "Traceback (most recent call last):\n  File \"/a b/bot.py\", line 9, in <module>\n    main()\n  File \"/a b/bot.py\", line 4, in main\n    random.choice([])\n  File \"/usr/lib/python3.11/random.py\", line 370, in choice\n    raise IndexError('empty')\nIndexError: empty\n",
                "bot.py, line 4: IndexError: empty",
            ),
            (
                "  File \"bot.py\", line 2\n    if x\n        ^\nSyntaxError: expected ':'\n",
                "bot.py, line 2: SyntaxError: expected ':'",
            ),
            (
                "Exception in thread \"main\" java.lang.NumberFormatException: For input string: \"/\"\n\tat java.base/java.lang.Integer.parseInt(Integer.java:654)\n\tat B.read(B.java:7)\n\tat B.main(B.java:1)\n",
                "B.java, line 7: java.lang.NumberFormatException: For input string: \"/\"",
            ),
            (
                "/x/bot.js:3\nnull.a;\n     ^\n\nTypeError: Cannot read properties of null (reading 'a')\n    at Object.<anonymous> (/x/bot.js:3:6)\n    at Module._compile (node:internal/modules/cjs/loader:1521:14)\n\nNode.js v20.20.2\n",
                "bot.js, line 3: TypeError: Cannot read properties of null (reading 'a')",
            ),
            (
                "/x/bot.js:2\n}}\n^\n\nSyntaxError: Unexpected token '}'\n    at wrapSafe (node:internal/modules/cjs/loader:1:1)\n\nNode.js v20.20.2",
                "bot.js, line 2: SyntaxError: Unexpected token '}'",
            ),
            (
                "/x/B.java:3: error: ';' expected\n  int x\n       ^\n1 error\nerror: compilation failed\n",
                "B.java:3: error: ';' expected",
            ),
            ("thinking\noops\x1b[2J\n\n", "oops[2J"),
        ] {
            assert_eq!(summary(errors), expected);
        }
    }
}
