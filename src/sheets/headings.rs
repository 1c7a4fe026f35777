//! What the headings of a table say about its students.

use std::{collections::HashMap, sync::LazyLock};

use crate::text;

/// No heading that is known here is longer.
const MAX_HEADING_BYTES: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    WholeName,
    GivenName,
    /// Dutch lists keep `van der` and the like in a column of their own.
    NameInfix,
    FamilyName,
    /// A second family name, which Spanish lists keep apart from the first.
    SecondFamilyName,
    /// Whether a person is a student or one of the staff.
    Capacity,
    /// The number by which the school or the course system knows a student.
    Id,
    /// A user name or the like, which tells students apart but is not the id on a roster.
    Login,
    Email,
    Section,
}

/// Headings as [`text::plain`] gives them, in English, German, French, Spanish, Dutch, Italian and Portuguese.
/// Of several that a table has, the earlier here is used.
const HEADINGS: [(Role, &str); 10] = [
    (
        Role::WholeName,
        "name student fullname studentname displayname sortablename names students participant participants pupil \
         learner lastfirst firstlast lastnamefirstname firstnamelastname firstandlastname namelastfirst \
         vollstandigername nomcomplet nombrecompleto volledigenaam naam nomecompleto studente estudiante alumno etudiant",
    ),
    (
        Role::GivenName,
        "firstname givenname first forename givennames firstnames forenames fname vorname prenom nombre nombres voornaam \
         roepnaam voornamen nome",
    ),
    (
        Role::FamilyName,
        "lastname surname familyname last lname nachname familienname nomdefamille nom apellidos apellido primerapellido apellidopaterno \
         achternaam cognome sobrenome",
    ),
    (Role::NameInfix, "tussenvoegsel tussenvoegsels voorvoegsel voorvoegsels"),
    (Role::SecondFamilyName, "segundoapellido apellidomaterno"),
    (Role::Capacity, "role roles rolle rollen rol"),
    (
        Role::Id,
        "id idnumber orgdefinedid studentid studentnumber studentno sisuserid userid idnummer \
         numerodidentification numerodeid sid idno matrikelnummer studentnummer sisid studentnr matrikelnr \
         matrnr matricno matricnumber matriculationnumber rollno rollnumber regno registrationno registrationnumber \
         admissionno admissionnumber netudiant noetudiant numeroetudiant numerodetudiant matricola matricula dni",
    ),
    (
        Role::Login,
        "identifier identifiant identificador username sisloginid loginid login benutzername nomdutilisateur \
         nombredeusuario gebruikersnaam",
    ),
    (Role::Email, "email emailaddress emailadresse adressedecourriel direcciondecorreo emailadres"),
    (
        Role::Section,
        "section sections group groups class gruppen gruppe groupes groupe grupos grupo groep groepen \
         sectionname groupname labsection labgroup classsection coursesection tutorialgroup",
    ),
];

/// English words that leave a heading's meaning as it is, as in `Student's Legal First Name`.
const QUALIFIERS: &str = "student students s pupil learner participant candidate legal preferred official \
    primary school university campus what is your the of";

static KNOWN: LazyLock<HashMap<&str, (Role, usize)>> = LazyLock::new(|| {
    let mut known = HashMap::new();
    for (role, headings) in HEADINGS {
        for heading in headings.split_whitespace() {
            known.insert(heading, (role, known.len()));
        }
    }
    known
});

/// Gives a heading's role and its rank. Of two columns with one role, the one with the lower rank is used.
pub fn meaning(heading: &str) -> Option<(Role, usize)> {
    if heading.len() > MAX_HEADING_BYTES {
        return None;
    }
    let heading = heading.replace('#', " number");
    if let Some(&meaning) = KNOWN.get(text::plain(&heading).as_str()) {
        return Some(meaning);
    }
    // A remark such as `(preferred)` is passed over, but a number in brackets makes it an assignment.
    let heading = match heading.split_once('(') {
        Some((start, remark)) if !remark.contains(char::is_numeric) => start,
        _ => &heading,
    };
    let mut words = text::words(heading);
    words.retain(|word| !QUALIFIERS.split_whitespace().any(|qualifier| qualifier == word));
    let &(role, rank) = KNOWN.get(words.concat().as_str())?;
    Some((role, KNOWN.len() + rank))
}

/// Parts a heading such as `Lab 2 (out of 10)`, `Lab 2 (10 pts)` or `Lab 2 /10` into its title and its maximum.
pub fn split_maximum(heading: &str) -> Option<(&str, &str)> {
    let is_numeric = |c: char| c.is_ascii_digit() || ".,".contains(c);
    let end = heading.rfind(|c: char| c.is_ascii_digit())? + 1;
    let before = heading[..end].trim_end_matches(is_numeric);
    let (number, unit) = (&heading[before.len()..end], text::plain(&heading[end..]));
    let before = before.trim_end_matches([' ', ':']);
    let mut title = None;
    for word in ["out of", "max.", "max", "sur", "von", "/"] {
        let Some((start, rest)) = before.split_at_checked(before.len().saturating_sub(word.len())) else {
            continue;
        };
        // `Quiz 10/12` has a date, and `Minimax 2` has no word of its own.
        let stands_apart =
            !start.ends_with(char::is_numeric) && (word == "/" || !start.ends_with(char::is_alphabetic));
        if rest.eq_ignore_ascii_case(word) && stands_apart {
            title = Some(start);
        }
    }
    let has_a_unit = ["pt", "pts", "point", "points", "marks", "punkte"].contains(&unit.as_str());
    let title = match title {
        Some(title) if unit.is_empty() || has_a_unit => title,
        None if has_a_unit && before.ends_with(['(', '[']) => before,
        Some(_) | None => return None,
    };
    Some((title.trim_end_matches([' ', '(', '[']), number))
}

/// Gives the number that a heading such as `Lab 2 (20)` or `Lab 2 [20]` ends in, which may be its maximum.
pub fn bracketed_number(heading: &str) -> Option<&str> {
    let (_, number) = heading.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    Some(number)
}

pub fn is_a_percentage(heading: &str) -> bool {
    let folded = text::fold(heading);
    let endings = [
        "(%)",
        "[%]",
        " %",
        "(percentage)",
        "(prozentsatz)",
        "(pourcentage)",
        "(porcentaje)",
        "(percentuale)",
    ];
    endings.iter().any(|ending| folded.ends_with(ending))
}
