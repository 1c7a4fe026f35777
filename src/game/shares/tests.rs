use proptest::prelude::*;

use super::*;
use crate::{
    game::{AddressHash, StudentId},
    testing::seeded,
};

const FLOOD: QuotaOwner = QuotaOwner::Guest(AddressHash(1));
const CLASS: QuotaOwner = QuotaOwner::Guest(AddressHash(2));
const STUDENT: QuotaOwner = QuotaOwner::Student(StudentId(1));

#[test]
fn guests_give_way_first_and_of_them_the_address_with_the_most() {
    let held = [
        (STUDENT, 1),
        (STUDENT, 2),
        (STUDENT, 3),
        (STUDENT, 4),
        (CLASS, 5),
        (FLOOD, 6),
        (FLOOD, 7),
        (FLOOD, 8),
    ];
    let mut shares: Shares<u8> = held.into_iter().collect();
    let asking = [(CLASS, 0), (QuotaOwner::Teacher, 0), (FLOOD, 0), (FLOOD, 9)];
    assert_eq!(
        asking.map(|(quota_owner, key)| shares.displaced_by(quota_owner, key)),
        [Some(6), Some(6), None, Some(6)]
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fitting_a_list_is_the_same_as_giving_way_one_by_one(
        holders in prop::collection::vec(prop::sample::select(&[FLOOD, CLASS, STUDENT, QuotaOwner::Teacher][..]), 0..30),
        room in 0..30_usize,
    ) {
        let mut items: Vec<(QuotaOwner, usize)> = holders.iter().copied().zip(0..).collect();
        let (mut shares, mut left): (Shares<usize>, _) = (items.iter().copied().collect(), items.clone());
        while left.len() > room {
            let weakest = shares.weakest().unwrap();
            shares.remove(holders[weakest], weakest);
            left.retain(|&(_, key)| key != weakest);
        }
        fit(&mut items, room, |&item| item);
        prop_assert_eq!(items, left);
    }
}
