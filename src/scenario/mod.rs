//! Scenarios: who fights whom, and how. A [`Draft`] is the file as typed; a [`Scenario`] is
//! one that has been checked.

mod abilities;
mod adventure;
mod against;
mod arms;
mod choices;
mod circumstances;
mod classes;
mod combatant;
mod draft;
mod effects;
mod endowment;
mod facts;
mod fields;
pub mod foes;
mod groups;
mod guesses;
mod handouts;
mod hit_points;
mod items;
mod kinds;
mod lacks;
mod library;
mod magic;
mod matchup;
mod modifiers;
mod omissions;
mod options;
mod orders;
mod presets;
mod reactions;
mod setting;
mod shelf;
mod sides;
mod slots;
mod spellbook;
mod steps;
mod summons;
mod sweep;
mod swept;

mod traits;
mod walls;
mod wording;

pub use abilities::Ability;
pub use adventure::{Brought, Rest, Stop, in_encounter};
pub use against::FOES;
pub use arms::{Melee, OffHand, Shooting};
pub use choices::Whose;
pub use circumstances::{Circumstance, Surroundings};
pub use combatant::{Combatant, Role};
pub use draft::Draft;
pub(crate) use draft::rulesets;
pub use effects::{Consequence, Effect, Grip, Points, Save};
pub use fields::{COMBATANT as COMBATANT_FIELDS, ENCOUNTER as ENCOUNTER_FIELDS, SCENARIO as FIELDS};
pub use hit_points::HitPoints;
pub use items::{Cost, Treasury, is_a_named_weapon, is_an_item};
#[cfg(feature = "native")]
pub use items::{Found, Gear};
pub use lacks::{NONE, is_none};
pub use library::built_in;
#[cfg(feature = "native")]
pub use library::{starter, starter_adventure};
pub use magic::{Item, Magic};
pub use matchup::{Matchup, Staged};
pub use modifiers::{Evades, Incapacity, Modifiers, Resistance, Takes, Trigger, Triggers};
pub use omissions::{Omission, Omissions, Request};
pub use options::{OPTION, Options};
pub use orders::{Action, Aim, Mark, Orders};
pub use reactions::{Reaction, Whom};
pub use setting::Given;
pub use spellbook::{Delivery, Reach, Recipient, Shape, Spellbook};
pub use steps::{Fields, Step, Thing, Way};
pub use summons::{Creature, Summoned, Summons};
pub use sweep::{Axis, same_key, too_many};
pub use traits::{Part, Trait, TraitId, Traits};
pub use walls::Wall;

use crate::error::{Place, Result};
use crate::input::{Findings, Node, Note, Reader, Table, Value};
use crate::limits;
use crate::message::Remedy;
use crate::names;
use crate::names::folded;
use crate::rules::Ruleset;
use crate::sides::{BySide, Side};
use handouts::Handout;

/// Within this many feet a foe can be struck (DMG 66).
pub const REACH_FEET: i32 = 10;

/// The height of a dungeon's usual passage.
const CEILING_FEET: i32 = 10;

/// How long a fight goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounds {
    AtMost(u16),
    /// Until one side is out, or the stated limit.
    All,
}

impl Rounds {
    pub fn limit(self) -> u16 {
        match self {
            Self::AtMost(rounds) => rounds,
            Self::All => limits::ROUNDS,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub rounds: Rounds,
    /// In feet.
    pub distance: i32,
    /// Feet between the walls; `None` on open ground.
    pub width: Option<i32>,
    /// Feet from floor to ceiling.
    pub height: i32,
    pub outdoors: bool,
    pub surroundings: Surroundings,
    pub surprise: bool,
    pub morale: bool,
    pub reaction: bool,
    /// The side that is handed the better initiative die.
    pub wins_initiative: Option<Side>,
    pub sides: BySide<String>,
    pub combatants: Vec<Combatant>,
    /// Those whom they could summon, who have no results of their own.
    pub summoned: Vec<Summoned>,
    pub brought: Brought,
    pub traits: Traits,
    pub omissions: Omissions,
    pub notes: Vec<Note>,
}

impl Scenario {
    /// `start` is where a fault that belongs to the whole file is pointed.
    /// `rules` is wanted only if it has traits, or changes hit points.
    fn read(table: &Table, start: &Place, rules: Option<&Ruleset>) -> Result<Self> {
        let of_the_ruleset = rules.map_or(&[][..], Ruleset::traits);
        if of_the_ruleset.is_empty() && table.get("trait").is_none() {
            return Self::read_as_it_stands(table, start, rules);
        }
        let (mut table, findings) = (table.clone(), Findings::default());
        let own = table.remove("trait").map_or(Vec::new(), |node| node.items().to_vec());
        let name = |node: &Node| node.table().and_then(|table| table.scalar("name")).unwrap_or_default();
        let inherited =
            of_the_ruleset.iter().filter(|node| own.iter().all(|own| !names::same(&name(own), &name(node))));
        table.set("trait", Node { value: Value::List(inherited.chain(&own).cloned().collect()), place: start.clone() });
        // Who meets a `for` is known only once everyone has been read.
        let scenario = Self::read_as_it_stands(&table, start, rules)?;
        let handouts = Handout::read(&Reader::new(&table, start, FIELDS, &findings), of_the_ruleset);
        let typed = table.get_mut("combatant").into_iter().flat_map(Node::items_mut).filter_map(Node::table_mut);
        for (typed, one) in typed.zip(&scenario.combatants) {
            handouts.iter().filter_map(|own| own.to(one, &findings)).for_each(|name| typed.append("traits", name));
        }
        findings.finish()?;
        if handouts.is_empty() { Ok(scenario) } else { Self::read_as_it_stands(&table, start, rules) }
    }

    fn read_as_it_stands(table: &Table, start: &Place, rules: Option<&Ruleset>) -> Result<Self> {
        let findings = Findings::default();
        let table = lacks::settings(table, &findings);
        let file = Reader::new(&table, start, FIELDS, &findings);
        file.whole::<u8>("format");
        file.text("title");
        file.text("metric");
        let rounds = read_rounds(&file).unwrap_or(Rounds::AtMost(1));
        let distance = file.whole("distance").unwrap_or(REACH_FEET);
        let [outdoors, surprise, morale, reaction] =
            ["outdoors", "surprise", "morale", "reaction"].map(|switch| file.is_on(switch));
        let (width, mut traits) = (file.whole("width"), Traits::read(&file));
        let height = file.whole("height").unwrap_or(CEILING_FEET);
        if file.has("height") && !file.has("width") {
            findings.note("", "height is ignored without a `width`, since open ground has no ceiling");
        }
        let (armoury, mut spellbook) = (arms::Armoury::read(&file), Spellbook::read(&file, &traits));

        let typed = file.tables("combatant");
        let defined: Vec<String> = file.tables("trait").iter().filter_map(|(table, _)| table.scalar("name")).collect();
        let mut tables: Vec<Table> =
            typed.iter().map(|(table, _)| presets::expand_beside(table, &defined, &findings)).collect();
        let mut omissions = Omissions::read(&file);
        let surroundings = Surroundings::read(&file, outdoors, width.map(|_| height));
        let treasury = Treasury::read(&file, spellbook.own_names());
        let mut outfitter = items::Outfitter {
            treasury: &treasury,
            armoury: &armoury,
            spellbook: &spellbook,
            traits: &mut traits,
            omissions: &mut omissions,
            surprise,
            findings: &findings,
        };
        let equip = |((own, _), table): (&(&Table, _), &mut Table)| {
            lacks::with_hands_shut(own, table, |table| outfitter.equip(&lacks::given(own, &Findings::default()), table))
        };
        let outfits: Vec<_> = typed.iter().zip(&mut tables).map(equip).collect();
        let mut setting = endowment::Setting { surroundings, surprise, omissions: &mut omissions, findings: &findings };
        let endow = |(table, outfit): (&mut Table, _)| {
            (traits.endow(table, &mut setting), classes::split(table, &findings), outfit)
        };
        let endowments: Vec<_> = tables.iter_mut().zip(outfits).map(endow).collect();
        typed.iter().zip(&mut tables).for_each(|((own, _), table)| lacks::take_back(own, table));
        spellbook.add_those_of(&mut traits, &findings);
        traits.note_unknown_kinds(&spellbook, &findings);
        let readers: Vec<Reader> = tables
            .iter()
            .zip(&typed)
            .map(|(table, (_, place))| Reader::new(table, place, fields::COMBATANT, &findings))
            .collect();
        let (sides, roll_call) = read_sides(&file, &readers);
        let wins_initiative = file.text("wins_initiative").and_then(|text| {
            let mend = || names::choices(&text, &sides.0.each_ref().map(String::as_str));
            let unknown = || file.refuse("wins_initiative", format!("there is no side called \"{text}\""), mend());
            Side::BOTH.into_iter().find(|&side| names::same(&sides[side], &text)).or_else(unknown)
        });
        let read =
            |(index, (reader, own))| Combatant::read(reader, index, &roll_call, (&armoury, &spellbook), rules, own);
        let mut combatants: Vec<Combatant> = readers.iter().zip(endowments).enumerate().map(read).collect();
        combatants.iter_mut().for_each(|one| one.add_kinds_of(&traits));
        let ready = |one: &mut Combatant, omissions: &mut Omissions, spellbook: &Spellbook| {
            for magic in &mut one.magic {
                if magic.is_unsimulated {
                    omissions.lack(&one.name, &magic.name);
                } else if omissions.leaves_out(&one.name, &magic.name) {
                    magic.delivery = None;
                }
            }
            walls::fit(one, (width, height), spellbook, &findings);
        };
        combatants.iter_mut().for_each(|one| ready(one, setting.omissions, &spellbook));
        let books = (&armoury, &mut spellbook, &treasury);
        let (calls, mut called) = summons::read_summoned(&combatants, &mut traits, &mut setting, books, rules);
        called.iter_mut().for_each(|one| ready(one, &mut omissions, &spellbook));
        combatants.append(&mut called);
        items::sort_into_families(&mut combatants, &traits, &findings);
        items::meet_counters(&combatants, &mut omissions, &findings);
        let called = calls.into_iter().zip(combatants.split_off(typed.len()));
        let summoned: Vec<_> = called.map(|((by, summons), combatant)| Summoned { by, summons, combatant }).collect();
        combatants.iter().for_each(|one| surroundings.note_idle_magic(one, &findings));
        for side in Side::BOTH {
            let everyone = combatants.iter().chain(summoned.iter().map(|own| &own.combatant));
            let count: usize = everyone.filter(|one| one.side == side).map(|one| one.count).sum();
            if count > limits::COMBATANTS_A_SIDE {
                let cause = format!(
                    "{} has {count} combatants{}, past the limit of {} a side",
                    sides[side],
                    if summoned.is_empty() { "" } else { " with all that could be summoned" },
                    limits::COMBATANTS_A_SIDE
                );
                file.fault("combatant", cause, "lower a `count`");
            }
        }
        for one in combatants.iter().filter(|one| one.turned_as.is_none()) {
            let faces_a_cleric = || combatants.iter().any(|foe| foe.side != one.side && foe.turning_level().is_some());
            if let Some(kind) = one.undead_kind().filter(|_| faces_a_cleric()) {
                findings.detail(
                    &one.name,
                    format!("assumed to be turned as a {}, by its hit dice; `turned_as` says otherwise", kind.name),
                );
            }
        }
        let asked =
            BySide::with(|side| guesses::Asked::by(combatants.iter().filter(move |one| one.side == side), &traits));
        for (one, (own, _)) in combatants.iter().zip(&typed) {
            let is_typed_out = own.get("monster").is_none() && own.get("statblock").is_none();
            one.note_guesses(is_typed_out, &asked[one.side.other()], &traits, &findings);
        }
        drop(readers);
        Ok(Self {
            rounds,
            distance,
            width,
            height,
            traits,
            omissions,
            outdoors,
            surroundings,
            surprise,
            morale,
            reaction,
            wins_initiative,
            sides,
            combatants,
            summoned,
            brought: Brought::default(),
            notes: findings.finish()?,
        })
    }

    /// The combatants, and then those whom they could summon.
    pub fn everyone(&self) -> impl Iterator<Item = &Combatant> + Clone {
        self.combatants.iter().chain(self.summoned.iter().map(|own| &own.combatant))
    }

    /// By its place among [`everyone`](Self::everyone).
    pub fn combatant(&self, nth: usize) -> &Combatant {
        self.combatants.get(nth).unwrap_or_else(|| &self.summoned[nth - self.combatants.len()].combatant)
    }

    /// All who could come to fight on a side.
    pub fn ever_on_side(&self, side: Side) -> impl Iterator<Item = &Combatant> + Clone {
        self.everyone().filter(move |combatant| combatant.side == side)
    }

    pub fn on_side(&self, side: Side) -> impl Iterator<Item = &Combatant> + Clone {
        self.combatants.iter().filter(move |combatant| combatant.side == side)
    }
}

fn read_rounds(file: &Reader) -> Option<Rounds> {
    let text = file.text("rounds")?;
    let mend = format!("give a number from 1 to {}, or \"all\"", limits::ROUNDS);
    match crate::input::numbers::bare(&text, "rounds").parse::<u128>() {
        _ if text.eq_ignore_ascii_case("all") => Some(Rounds::All),
        Ok(rounds) if rounds > u128::from(limits::ROUNDS) => {
            file.refuse("rounds", format!("{rounds} rounds is past the limit of {}", limits::ROUNDS), mend)
        }
        Ok(rounds @ 1..) => Some(Rounds::AtMost(rounds as u16)),
        _ => file.refuse("rounds", format!("rounds cannot be \"{text}\""), mend),
    }
}

/// Each combatant's name and side, by which targets are found.
struct RollCall {
    entries: Vec<(String, Side)>,
    by_name: rustc_hash::FxHashMap<String, usize>,
}

fn read_sides(file: &Reader, combatants: &[Reader]) -> (BySide<String>, RollCall) {
    let mut sides: Vec<String> = Vec::new();
    let mut roll_call = RollCall { entries: Vec::new(), by_name: Default::default() };
    let faults = file.findings.faults();
    for (index, combatant) in combatants.iter().enumerate() {
        let [name, side] = ["name", "side"].map(|field| {
            combatant.text(field).map(|text| text.replace(char::is_control, " ")).filter(|text| !text.is_empty())
        });
        let name = name.unwrap_or(format!("Combatant {}", index + 1));
        if roll_call.by_name.insert(folded(&name), index).is_some() {
            combatant.fault(
                "name",
                format!("two combatants are called \"{name}\""),
                "rename one, or make them one group with `count`",
            );
        }
        let known = side.as_ref().and_then(|side| sides.iter().position(|known| folded(known) == folded(side)));
        let at = match (side, known) {
            (_, Some(at)) => at,
            (Some(side), _) if sides.len() < 2 => {
                sides.push(side);
                sides.len() - 1
            }
            (Some(side), _) => {
                let cause = format!("\"{side}\" would be a third side, and a fight has two");
                combatant.refuse("side", cause, names::choices(&side, &[&sides[0], &sides[1]])).unwrap_or(1)
            }
            (None, _) => {
                combatant.refuse("side", format!("{name} has no side"), "add one, as in side = \"Party\"").unwrap_or(0)
            }
        };
        roll_call.entries.push((name, Side::BOTH[at]));
    }
    match (combatants.last(), &sides[..]) {
        (None, _) => file.fault("combatant", "the scenario has no combatants", Remedy::AddCombatants),
        (Some(last), [only]) if file.findings.faults() == faults => {
            last.fault(
                "side",
                format!("there is only one side, \"{only}\", and a fight needs two sides"),
                Remedy::AddFoes,
            );
        }
        _ => {}
    }
    (BySide::with(|side| sides.get(side as usize).cloned().unwrap_or_default()), roll_call)
}
