//! The rules of a round, each with one owner, to be read beside the book.

pub mod area;
pub mod attack;
pub mod casting;
pub mod corridor;
pub mod damage;
pub mod declaration;
pub mod defence;
pub mod effects;
pub mod formulas;
pub mod melee;
pub mod missiles;
pub mod morale;
pub mod movement;
pub mod muster;
pub mod out;
pub mod parley;
pub mod plain_blows;
pub mod pools;
pub mod round_end;
pub mod saves;
pub mod surprise;
pub mod traits;
pub mod turning;
pub mod victims;
