//! A round from its declarations to its end, and what comes before the first.

pub mod acts;
pub mod declaration;
pub mod initiative;
pub mod muster;
pub mod openings;
pub mod order;
pub mod round_end;
pub mod schedule;
pub mod surprise;
pub mod timings;
