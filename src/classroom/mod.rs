//! The live hall: what a class meets in, from its rules to its sockets, its pages and its database.

pub mod config;
pub mod course;
pub mod hall;
pub mod hall_name;
pub mod server;
pub mod service;
pub mod session;
mod shares;
pub mod store;
pub mod view;
pub mod web;
pub mod wire;
