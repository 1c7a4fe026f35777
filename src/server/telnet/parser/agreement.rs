//! Where one side stands on one option, by the Q method of RFC 1143.
//!
//! No second request is sent while one is unanswered, and no answer is answered, so the two sides cannot loop.

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Agreement {
    #[default]
    No,
    Yes,
    /// We have asked to turn the option on or off. If we have changed our mind since, the opposite is asked next.
    Asked {
        on: bool,
        then_opposite: bool,
    },
}

/// What to tell the other side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Say {
    Nothing,
    On,
    Off,
}

impl Agreement {
    /// Records that we want the option on or off, and returns what to tell the other side.
    pub fn want(&mut self, wanted: bool) -> Say {
        match (*self, wanted) {
            (Self::No, true) | (Self::Yes, false) => self.ask(wanted),
            (Self::No, false) | (Self::Yes, true) => Say::Nothing,
            (Self::Asked { on, .. }, _) => {
                *self = Self::Asked { on, then_opposite: on != wanted };
                Say::Nothing
            }
        }
    }

    /// Handles the other side's WILL or DO. `is_welcome` decides an offer that we did not ask for.
    pub fn hear_on(&mut self, is_welcome: bool) -> Say {
        match *self {
            Self::No if is_welcome => {
                *self = Self::Yes;
                Say::On
            }
            Self::No => Say::Off,
            Self::Asked { on: true, then_opposite: true } => self.ask(false),
            Self::Yes
            | Self::Asked { on: true, then_opposite: false }
            | Self::Asked { on: false, then_opposite: true } => self.settle(Self::Yes),
            // Nobody may refuse to turn an option off.
            Self::Asked { on: false, then_opposite: false } => self.settle(Self::No),
        }
    }

    /// Handles the other side's WONT or DONT.
    pub fn hear_off(&mut self) -> Say {
        match *self {
            Self::Yes => {
                *self = Self::No;
                Say::Off
            }
            Self::Asked { on: false, then_opposite: true } => self.ask(true),
            Self::No | Self::Asked { .. } => self.settle(Self::No),
        }
    }

    fn ask(&mut self, on: bool) -> Say {
        *self = Self::Asked { on, then_opposite: false };
        if on { Say::On } else { Say::Off }
    }

    fn settle(&mut self, state: Self) -> Say {
        *self = state;
        Say::Nothing
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// In each step we want the option on or off, or one message reaches a client that agrees to every change.
    #[test]
    fn any_order_of_wishes_and_answers_settles_on_the_last_wish() {
        const STEPS: u32 = 8;
        for mut choices in 0..4_u32.pow(STEPS) {
            let (mut ours, mut theirs, mut wish) = (Agreement::No, false, false);
            let (mut to_them, mut to_us) = (VecDeque::new(), VecDeque::new());
            let mut steps = Vec::new();
            for _ in 0..STEPS {
                steps.push(choices % 4);
                choices /= 4;
            }
            for step in steps.into_iter().chain([2, 3].repeat(3)) {
                let say = match step {
                    0 | 1 => {
                        wish = step == 1;
                        ours.want(wish)
                    }
                    2 => {
                        if let Some(on) = to_them.pop_front().filter(|&on| on != theirs) {
                            theirs = on;
                            to_us.push_back(on);
                        }
                        Say::Nothing
                    }
                    _ => match to_us.pop_front() {
                        Some(true) => ours.hear_on(wish),
                        Some(false) => ours.hear_off(),
                        None => Say::Nothing,
                    },
                };
                if say != Say::Nothing {
                    to_them.push_back(say == Say::On);
                }
            }
            assert!(to_them.is_empty() && to_us.is_empty());
            assert_eq!((ours, theirs), (if wish { Agreement::Yes } else { Agreement::No }, wish));
        }
    }
}
