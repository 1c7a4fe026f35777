//! Email addresses in place of names, as a mail program or a mailing list gives them.

use crate::text;

/// Each address with its owner's name. `None` if the line has anything else.
pub fn read_line(line: &str) -> Option<Vec<(String, String)>> {
    let mut found = Vec::new();
    let mut pending = String::new();
    // A comma ends an entry only after its address, since a name may have one too.
    for piece in line.split_inclusive([',', ';', '\t']) {
        pending += piece;
        if !piece.contains('@') {
            continue;
        }
        let entry = std::mem::take(&mut pending);
        let entry = entry.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c));
        let (name, addresses) = match entry.split_once('<') {
            Some((name, address)) => (text::clean(text::unquoted(name.trim())), address.strip_suffix('>')?),
            None => (String::new(), text::unquoted(entry)),
        };
        for address in addresses.split_whitespace() {
            let address = plain_address(address)?;
            found.push((if name.is_empty() { name_in(&address) } else { name.clone() }, address));
        }
    }
    if pending.trim().is_empty() { Some(found) } else { None }
}

pub fn plain_address(word: &str) -> Option<String> {
    let address = text::fold(word);
    let (user, host) = address.trim_start_matches("mailto:").split_once('@')?;
    let is_part = |part: &str| !part.is_empty() && !part.contains(['@', ',', ';', '|', '<', '>', '"', ' ']);
    if is_part(user) && is_part(host) { Some(format!("{user}@{host}")) } else { None }
}

/// `ada.king@example.edu` is Ada King. An address without a word in it stands for itself.
pub fn name_in(address: &str) -> String {
    let user = address.split('@').next().unwrap_or("");
    if !user.contains(char::is_alphabetic) {
        return address.into();
    }
    let mut words = Vec::new();
    for word in user.split(['.', '_']) {
        let mut letters = word.chars();
        words.extend(letters.next().map(|first| first.to_uppercase().chain(letters).collect::<String>()));
    }
    words.join(" ")
}
