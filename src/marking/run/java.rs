//! Reads the names that a Java file must have, which a course system or a student may have changed.

use std::path::PathBuf;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Names {
    package: Vec<String>,
    /// The class that the file must be named after: its public class, or else its first.
    file: Option<String>,
    /// The class that has `main`.
    main: Option<String>,
}

impl Names {
    pub fn of(source: &str) -> Self {
        let code = without_comments_and_strings(source);
        let spaced = code.replace('{', " { ").replace('}', " } ").replace(';', " ; ");
        let is_in_word = |c: char| c.is_alphanumeric() || "_$.{};".contains(c);
        let words: Vec<&str> = spaced.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
        let mut names = Self::default();
        let mut depth = 0;
        let mut is_public = false;
        let mut class = None;
        for pair in words.windows(2) {
            match (pair[0], pair[1]) {
                ("{", _) => depth += 1,
                ("}", _) => depth -= 1,
                ("package", name) if depth == 0 => {
                    names.package =
                        name.split('.').filter(|part| !part.is_empty()).map(String::from).collect();
                }
                ("public", _) if depth == 0 => is_public = true,
                ("class" | "interface" | "enum" | "record", name) if depth == 0 => {
                    class = Some(name.to_owned());
                    if std::mem::take(&mut is_public) || names.file.is_none() {
                        names.file.clone_from(&class);
                    }
                }
                ("void", "main") if depth == 1 && names.main.is_none() => names.main.clone_from(&class),
                _ => {}
            }
        }
        names
    }

    /// Returns the path that the file must have, below the root of the sources.
    pub fn path(&self) -> PathBuf {
        let mut path: PathBuf = self.package.iter().collect();
        path.push(format!("{}.java", self.file.as_deref().unwrap_or("Main")));
        path
    }

    pub fn main_class(&self) -> String {
        let class = self.main.as_deref().or(self.file.as_deref()).unwrap_or("Main");
        self.package.iter().map(String::as_str).chain([class]).collect::<Vec<_>>().join(".")
    }
}

fn without_comments_and_strings(source: &str) -> String {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut code = String::new();
    let mut closing: Option<&str> = None;
    let mut rest = source;
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        match closing {
            Some(end) if rest.starts_with(end) => (closing, length) = (None, end.len()),
            Some(end) if next == '\\' && end.starts_with(['"', '\'']) => {
                length += rest[1..].chars().next().map_or(0, char::len_utf8);
            }
            Some(_) => {}
            None => match SKIPPED.into_iter().find(|(start, _)| rest.starts_with(start)) {
                Some((start, end)) => {
                    (closing, length) = (Some(end), start.len());
                    code.push(' ');
                }
                None => code.push(next),
            },
        }
        rest = &rest[length..];
    }
    code
}

/// Java has no way to turn its sleeps off from outside, so their lengths are multiplied by 0.
pub fn without_pauses(source: &str) -> String {
    let mut pieces = source.split(".sleep(");
    let mut quick = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_a_pause = quick.ends_with("Thread") || quick.ends_with("SECONDS");
        let takes_a_number = !piece.split(';').next().unwrap_or_default().contains("Duration");
        quick += if is_a_pause && takes_a_number { ".sleep(0 * " } else { ".sleep(" };
        quick += piece;
    }
    quick
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_come_from_the_code_alone() {
        let names = Names::of(
            "// public class Old {\npackage lab.five;\nclass Board { char c = '{'; String s = \"\\\"}\"; }\n\
             public final class Game<T> { class Inner {} public static void main(String[] a) {} }",
        );
        assert_eq!((names.path(), names.main_class()), ("lab/five/Game.java".into(), "lab.five.Game".into()));
        assert_eq!(Names::of("class A {} class B { static void main(String[] a) {} }").main_class(), "B");
        assert_eq!(Names::of("package ../../x; class ../y {}").path(), PathBuf::from("...java"));
        assert_eq!(
            without_pauses("Thread.sleep(250); cat.sleep(a);"),
            "Thread.sleep(0 * 250); cat.sleep(a);"
        );
    }
}
