use super::*;
use crate::{puzzle::Dice, testing::student};

#[test]
fn a_list_that_is_taken_in_again_does_not_bring_back_a_voided_code() {
    let (mut roster, ada) = (Roster::default(), student(1, "Ada"));
    assert_eq!(roster.update(StoredRoster { revision: 1, students: vec![ada.clone()] }), [ada.number]);
    let code = Token::new(&mut Dice::from_word("new"));
    roster.replace_code(ada.number, code);
    let moved = Student { section: "Thursday".into(), ..ada.clone() };
    assert_eq!(roster.update(StoredRoster { revision: 2, students: vec![moved] }), []);
    assert!(roster.with_code(ada.code).is_none());
    assert_eq!(&*roster.with_code(code).unwrap().section, "Thursday");
}
