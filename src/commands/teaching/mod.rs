//! A teacher's commands, as they are typed and as the desk asks for them.

pub mod assignment_list;
pub mod assignments;
pub mod demonstrations;
pub mod desk;
pub mod desk_people;
pub mod desk_races;
pub mod people;
pub mod room_controls;
