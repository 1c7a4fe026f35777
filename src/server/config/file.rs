//! Reads the TOML file. Every error names the file, the line and the key, and none repeats a secret.

use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::{Config, ConfigError, canonical_key};
use crate::{files, text};

/// A setting's key with its table's name, its value as text, and its byte offset in the file.
type Entry = (String, Option<String>, usize);

pub fn load(path: &Path) -> Result<Config, ConfigError> {
    let source = files::read_text(path).map_err(ConfigError)?;
    let error = |offset: usize, key: &str, problem: &str| {
        let line = 1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        ConfigError(format!("{}, line {line}: {key}: {problem}", path.display()))
    };
    let table = DeTable::parse(&source).map_err(|syntax| {
        let offset = syntax.span().map_or(0, |span| span.start);
        let line_start = source.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
        let key = source[line_start..].trim_start().split(['=', ':', ' ', '\n']).next().unwrap_or("");
        error(
            offset,
            text::quote(key).trim_matches('"'),
            &format!("{}. A line reads: key = \"value\"", syntax.message()),
        )
    })?;
    let mut entries = Vec::new();
    flatten("", table.get_ref(), &mut entries);
    entries.sort_by_key(|(key, _, offset)| (canonical_key(key) == "lan", *offset));

    let mut config = Config::default();
    for (key, value, offset) in entries {
        let value =
            value.ok_or_else(|| error(offset, &key, "expected text, a whole number, true or false"))?;
        config.apply(&key, &value).map_err(|problem| error(offset, &key, &problem))?;
        let beside_the_file = |named| path.parent().unwrap_or(path).join(named);
        match canonical_key(&key).as_str() {
            "data" => config.data = config.data.map(beside_the_file),
            "ssh_host_key" => config.ssh_host_key = config.ssh_host_key.map(beside_the_file),
            _ => {}
        }
    }
    Ok(config)
}

fn flatten(prefix: &str, table: &DeTable, entries: &mut Vec<Entry>) {
    for (key, value) in table {
        let name = format!("{prefix}{}", text::clean(key.get_ref()));
        let text = match value.get_ref() {
            DeValue::Table(inner) => {
                flatten(&format!("{name}."), inner, entries);
                continue;
            }
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).ok().map(|number| number.to_string())
            }
            DeValue::Boolean(flag) => Some(flag.to_string()),
            _ => None,
        };
        entries.push((name, text, key.span().start));
    }
}
