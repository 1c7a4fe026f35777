//! A message whose advice on what to type can be left out, for a page that has buttons instead.

use std::fmt;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wording {
    whole: String,
    /// The message without its advice, or `None` if it has no advice.
    news: Option<String>,
}

pub fn advised(news: impl Into<String>, advice: impl Into<String>) -> Wording {
    Wording::from(news.into()).and(Wording::advice(advice))
}

impl Wording {
    pub fn advice(advice: impl Into<String>) -> Self {
        Self { whole: advice.into(), news: Some(String::new()) }
    }

    pub fn whole(&self) -> &str {
        &self.whole
    }

    /// Returns the message without its advice, or `None` if it has no advice.
    pub fn news(&self) -> Option<&str> {
        self.news.as_deref()
    }

    pub fn without_advice(&self) -> &str {
        self.news().unwrap_or(&self.whole)
    }

    /// Appends another sentence.
    pub fn and(self, next: impl Into<Self>) -> Self {
        self.joined(" ", &next.into())
    }

    /// Joins messages, each on a line of its own.
    pub fn lines(lines: impl IntoIterator<Item = Self>) -> Self {
        lines.into_iter().fold(Self::default(), |all, line| all.joined("\n", &line))
    }

    fn joined(&self, separator: &str, next: &Self) -> Self {
        let join = |first: &str, second: &str| {
            let separator = if first.is_empty() || second.is_empty() { "" } else { separator };
            format!("{first}{separator}{second}")
        };
        let has_advice = self.news.is_some() || next.news.is_some();
        Self {
            whole: join(&self.whole, &next.whole),
            news: if has_advice { Some(join(self.without_advice(), next.without_advice())) } else { None },
        }
    }
}

impl From<String> for Wording {
    fn from(whole: String) -> Self {
        Self { whole, news: None }
    }
}

impl From<&str> for Wording {
    fn from(whole: &str) -> Self {
        whole.to_owned().into()
    }
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.whole)
    }
}
