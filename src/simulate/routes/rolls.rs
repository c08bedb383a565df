//! The common rolls of every arm. Arms play on the same dice, so each is made once for them all.

use std::collections::BTreeMap;

use super::Routes;
use crate::dice::{Address, LaneDice, Lanes, Total};

/// In the order of their addresses, so that twins are neighbours.
pub struct CommonRolls(Vec<(Address, Total)>);

impl CommonRolls {
    /// Also tells each arm where its own are.
    pub fn new(arms: &mut [Routes]) -> Self {
        let key = |address: Address, total: &Total| (address, total.roll().count, total.roll().sides);
        let mut all = BTreeMap::new();
        for Routes { bundles, diagram, .. } in arms.iter() {
            let rolls = bundles.iter().flatten().map(|common| &diagram.rolls[common.roll]);
            all.extend(rolls.map(|own| (key(own.address, &own.total), (own.address, own.total.clone()))));
        }
        for Routes { bundles, diagram, .. } in arms {
            for common in bundles.iter_mut().flatten() {
                let own = &diagram.rolls[common.roll];
                common.shared = all.range(..key(own.address, &own.total)).count();
            }
        }
        Self(all.into_values().collect())
    }

    /// What each shows in each lane, as pips above its least.
    #[inline(always)]
    pub fn make(&self, dice: &LaneDice, pips: &mut Vec<Lanes>) {
        pips.clear();
        for twins in self.0.chunk_by(|one, other| one.0.twin() == other.0.twin()) {
            let throw = dice.throw(twins[0].0);
            for (address, total) in twins {
                pips.push(throw.pips(address.is_twin(), total));
            }
        }
    }
}
