//! The library's core as the page calls it. Any worker can take any call, and be ended in the middle
//! of one: nothing is kept between calls but a study that could be made again.

mod answer;
mod command;
mod figures;
mod form;
mod house;
mod lists;
mod picture;
mod problem;
mod question;
mod remedies;
mod replay;
mod saving;
mod text;
