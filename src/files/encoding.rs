//! Turns the bytes of a file into text, and back.

use std::{fmt, str::FromStr};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use yore::{CodePage, code_pages};

use crate::text;

/// The most bytes that the detector reads past the first that is not ASCII. It is slow, and needs no more.
const SAMPLE_BYTES: usize = 256 << 10;
/// The country that is assumed when the locale names none.
const DEFAULT_COUNTRY: &str = "us";

type DosPage = &'static (dyn CodePage + Sync);

/// The DOS code pages. Each row starts with the encodings that the detector expects in the countries that use the page.
const DOS_PAGES: [(&[&str], &str, DosPage); 6] = [
    (&["windows-1252"], "cp850", &code_pages::CP850),
    (&[], "cp437", &code_pages::CP437),
    (&["windows-1250", "ISO-8859-2"], "cp852", &code_pages::CP852),
    (&["windows-1253", "ISO-8859-7"], "cp737", &code_pages::CP737),
    (&["windows-1254"], "cp857", &code_pages::CP857),
    (&["windows-1255"], "cp862", &code_pages::CP862),
];

#[derive(Clone, Copy)]
pub enum Encoding {
    Standard(&'static encoding_rs::Encoding),
    /// Windows still writes the names in a zip in a DOS code page.
    Dos(&'static str, DosPage),
}

impl Encoding {
    pub fn is_unicode(self) -> bool {
        matches!(self, Self::Standard(encoding) if [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding))
    }

    /// Decodes the bytes. A byte order mark stays in the text, and invalid bytes become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Standard(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Self::Dos(_, page) => page.decode_lossy(bytes).into_owned(),
        }
    }

    /// Encodes the text, or returns `None` if it has a character that this encoding lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Standard(encoding) if encoding == UTF_16LE => {
                Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
            }
            Self::Standard(encoding) if encoding == UTF_16BE => {
                Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
            }
            Self::Standard(encoding) => {
                let (bytes, _, lacks_a_character) = encoding.encode(text);
                if lacks_a_character { None } else { Some(bytes.into_owned()) }
            }
            Self::Dos(_, page) => page.encode(text).ok().map(Vec::from),
        }
    }

    /// Tells the teacher which encoding was guessed, with a sample by which they can judge the guess.
    pub fn explain(self, sample: &str) -> text::Wording {
        text::advised(
            format!("It is not Unicode, and was read as {self}, which gives \"{}\".", text::shorten(sample)),
            "If that is misspelled, name another encoding, as in --encoding windows-1250.",
        )
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Standard(encoding) => formatter.write_str(&encoding.name().to_lowercase()),
            Self::Dos(name, _) => formatter.write_str(name),
        }
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let label = text::fold(typed).replace(' ', "-");
        if let Some((_, name, page)) = DOS_PAGES.into_iter().find(|(_, name, _)| *name == label) {
            return Ok(Self::Dos(name, page));
        }
        match encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Ok(Self::Standard(encoding)),
            None => Err("expected an encoding such as windows-1252, macintosh, cp850 or shift_jis".into()),
        }
    }
}

/// What is known about a file that may not be Unicode.
#[derive(Clone, Default)]
pub struct EncodingHint {
    /// The encoding that the user has named.
    pub chosen: Option<Encoding>,
    /// The locale of the user's browser, such as `pl-PL`. Without one, this computer's is used.
    pub locale: Option<String>,
}

impl EncodingHint {
    pub fn encoding_of(&self, bytes: &[u8]) -> Encoding {
        if let Some((marked, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Encoding::Standard(marked);
        }
        let end = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..end], end == bytes.len());
        let guess = Encoding::Standard(detector.guess(Some(self.country().as_bytes()), Utf8Detection::Allow));
        if guess.is_unicode() { guess } else { self.chosen.unwrap_or(guess) }
    }

    /// Guesses the encoding of the names in a zip. The detector knows no DOS code page, so bytes 0x80 to 0xa5, where
    /// only those pages have accented letters, decide.
    pub fn encoding_of_zip_names(&self, names: &[u8]) -> Encoding {
        let detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let usual = detector.guess(Some(self.country().as_bytes()), Utf8Detection::Deny);
        if self.chosen.is_none()
            && names.iter().any(|byte| (0x80..=0xa5).contains(byte))
            && let Some((_, name, page)) = DOS_PAGES.into_iter().find(|page| page.0.contains(&usual.name()))
        {
            return Encoding::Dos(name, page);
        }
        self.encoding_of(names)
    }

    /// Returns the locale's country as two letters in lower case, since the detector panics at anything else.
    fn country(&self) -> String {
        let locale = self.locale.clone().or_else(sys_locale::get_locale).unwrap_or_default();
        let mut parts = locale.split(['-', '_', '.', '@']).skip(1);
        let country = parts.find(|part| part.len() == 2 && part.bytes().all(|it| it.is_ascii_alphabetic()));
        country.unwrap_or(DEFAULT_COUNTRY).to_ascii_lowercase()
    }
}

/// Decodes a file as editors save it, with any line ends.
pub fn decode_text(bytes: &[u8]) -> String {
    let text = EncodingHint::default().encoding_of(bytes).decode(bytes);
    text.replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ")
        .replace(['\u{feff}', '\u{200b}', '\u{1a}'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_locale(locale: &str) -> EncodingHint {
        EncodingHint { chosen: None, locale: Some(locale.into()) }
    }

    #[test]
    fn files_read_alike_however_they_were_saved() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&utf16[..], b"\xef\xbb\xbf\xc3\xa9\r\nb", b"\xc3\xa9\rb"] {
            assert_eq!(decode_text(bytes), "é\nb");
        }
    }

    #[test]
    fn one_accented_name_is_read_as_the_country_would_write_it() {
        for (locale, encoding, names) in [
            ("en-US", "windows-1252", "Hélène Zoë Søren José Müller François Ñuño Åsa Björn João Inês Noël"),
            ("C", "windows-1252", "Hélène Søren"),
            ("pl-PL", "windows-1250", "Łukasz Michał Wiśniewski"),
            ("sr-Cyrl-RS", "windows-1251", "Милица"),
            ("ÉÉ-É.é", "windows-1252", "Hélène"),
        ] {
            let encoding: Encoding = encoding.parse().unwrap();
            for name in names.split(' ') {
                let list = format!("{}{name} Roy\n", "Ada King\n".repeat(25));
                let bytes = encoding.encode(&list).unwrap();
                assert_eq!(in_locale(locale).encoding_of(&bytes).decode(&bytes), list, "{locale}");
            }
        }
    }

    #[test]
    fn the_names_in_a_zip_may_be_in_either_code_page_of_the_country() {
        for (locale, bytes, name) in [
            ("en-US", &b"S\x9bren"[..], "Søren"),
            ("fr-FR", b"H\x82l\x8ane", "Hélène"),
            ("fr-FR", b"H\xe9l\xe8ne", "Hélène"),
            ("pl-PL", b"Micha\x88", "Michał"),
            ("ru-RU", b"\x88\xa2\xa0\xad\xae\xa2\xa0 \x8c\xa0\xe0\xa8\xef", "Иванова Мария"),
        ] {
            assert_eq!(in_locale(locale).encoding_of_zip_names(bytes).decode(bytes), name);
        }
    }
}
