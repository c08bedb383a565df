//! What a spell or an ability may need of the place where the fight is.

use super::{Combatant, REACH_FEET};
use crate::input::{Findings, Reader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Circumstance {
    Sky,
    Plants,
    Darkness,
    /// Room to rise out of reach.
    Headroom,
}

impl Circumstance {
    pub(super) fn read(own: &Reader) -> Option<Self> {
        own.choice("requires", &[Self::Sky, Self::Plants, Self::Darkness, Self::Headroom])
    }

    /// As in "it needs the open sky".
    pub fn needs(self) -> &'static str {
        match self {
            Self::Sky => "needs the open sky",
            Self::Plants => "needs growing plants",
            Self::Darkness => "needs darkness",
            Self::Headroom => "needs room overhead",
        }
    }

    /// A note on something that is without it.
    pub(super) fn is_lacked_by(self, name: &str) -> String {
        let setting = match self {
            Self::Sky => "outdoors = true",
            Self::Plants => "outdoors = true, or plants = true",
            Self::Darkness => "daylight = false",
            Self::Headroom => "height = 20 or more",
        };
        format!("{name} {}, and does nothing here; it would with {setting}", self.needs())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    pub sky: bool,
    plants: bool,
    headroom: bool,
    pub daylight: bool,
}

impl Surroundings {
    pub(super) fn read(file: &Reader, outdoors: bool, ceiling: Option<i32>) -> Self {
        Self {
            sky: outdoors,
            plants: file.switch("plants").unwrap_or(outdoors),
            headroom: outdoors || ceiling.is_none_or(|feet| feet >= 2 * REACH_FEET),
            daylight: file.is_on("daylight"),
        }
    }

    /// What is required, if it is not to be had here.
    pub fn lack(self, required: Option<Circumstance>) -> Option<Circumstance> {
        required.filter(|required| match required {
            Circumstance::Sky => !self.sky,
            Circumstance::Plants => !self.plants,
            Circumstance::Darkness => self.daylight,
            Circumstance::Headroom => !self.headroom,
        })
    }

    pub(super) fn note_idle_magic(self, one: &Combatant, findings: &Findings) {
        for magic in &one.magic {
            if let Some(lacking) = self.lack(magic.delivery.as_ref().and_then(|delivery| delivery.requires)) {
                findings.note(&one.name, lacking.is_lacked_by(&magic.name));
            }
        }
    }
}
