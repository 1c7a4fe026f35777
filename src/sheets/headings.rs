//! What the headings of a table say about its students.

use std::{collections::HashMap, sync::LazyLock};

use crate::text;

/// No heading that is known here is longer.
const MAX_HEADING_BYTES: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    WholeName,
    GivenName,
    FamilyName,
    /// The number by which the school or the course system knows a student.
    Id,
    /// A user name or the like, which tells students apart but is not the id on a roster.
    Login,
    Email,
    Section,
}

/// Headings as [`text::plain`] gives them, in English, German, French, Spanish, Dutch, Italian and Portuguese.
/// Of several that a table has, the earlier here is used.
const HEADINGS: [(Role, &str); 7] = [
    (
        Role::WholeName,
        "name student fullname studentname displayname sortablename names students participant participants pupil \
         learner lastfirst firstlast lastnamefirstname firstnamelastname firstandlastname namelastfirst \
         vollstandigername nomcomplet nombrecompleto volledigenaam naam nomecompleto",
    ),
    (
        Role::GivenName,
        "firstname givenname first forename givennames firstnames forenames fname vorname prenom nombre voornaam nome",
    ),
    (
        Role::FamilyName,
        "lastname surname familyname last lname nachname familienname nomdefamille nom apellidos apellido \
         achternaam cognome sobrenome",
    ),
    (
        Role::Id,
        "id idnumber orgdefinedid studentid studentnumber studentno sisuserid userid idnummer \
         numerodidentification numerodeid sid idno matrikelnummer studentnummer",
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
