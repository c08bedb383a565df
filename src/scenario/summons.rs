//! Summonings. Every creature that could be summoned is read beforehand, as a combatant that begins absent.

use std::sync::Arc;

use super::arms::Armoury;
use super::endowment::Setting;
use super::items::{Outfitter, Treasury};
use super::spellbook::level_scope;
use super::{Combatant, Effect, Magic, RollCall, Spellbook, Traits, classes, fields, presets};
use crate::dice::Roll;
use crate::error::Place;
use crate::formula::{Facts, Formula, Loaded};
use crate::input::{Findings, Node, Reader, Table};
use crate::rules::Ruleset;
use crate::{limits, names};

/// A trait, a device or a power at will has creatures enough to summon so many times.
const MOST_USES: usize = 3;

/// The keys that say how a summoning goes.
const KEYS: [&str; 4] = ["number", "chance", "comes_in", "mixed"];

/// What a spell or a trait calls up. Its formulas are of the summoner's level.
#[derive(Debug)]
pub struct Summons {
    pub creatures: Vec<Creature>,
    /// Each who comes is rolled for on the list; otherwise all are of one kind.
    pub is_mixed: bool,
    /// The percent chance that anything comes.
    pub chance: u8,
    /// In rounds: by default they come in the next, and stay for the fight.
    pub comes_in: Option<Formula>,
    pub stays: Option<Formula>,
}

/// One row of a summoning's list.
#[derive(Debug)]
pub struct Creature {
    /// How likely it is, against the other rows; and how many come. Each is 1 by default.
    share: Option<Formula>,
    pub number: Option<Formula>,
    fields: Table,
    place: Place,
}

/// All of one kind that one combatant could summon with one spell or trait.
#[derive(Clone, Debug)]
pub struct Summoned {
    /// The summoner's place among the combatants.
    pub by: usize,
    pub summons: Arc<Summons>,
    pub combatant: Combatant,
}

/// The least and the most that a formula of level comes to. One that fails is a fault when it is played.
fn extremes(formula: &Option<Formula>, level: u8) -> Option<[f64; 2]> {
    let value = |high| formula.as_ref()?.evaluate(Facts::alone(&[level.into()]), &mut Loaded { high }).ok();
    let (one, other) = (value(false)?, value(true)?);
    Some([one.min(other), one.max(other)].map(|value| value.max(0.0)))
}

fn usual(formula: &Option<Formula>, level: u8) -> Option<f64> {
    extremes(formula, level).map(|[least, most]| (least + most) / 2.0)
}

/// A formula of level, in which "2-8" is dice and not a sum.
fn read_amount(node: Option<&Node>, about: String, findings: &Findings) -> Option<Formula> {
    let node = node?;
    let dice = node.scalar().and_then(|text| text.parse::<Roll>().ok()).filter(|roll| roll.count > 0);
    let as_dice = dice.map(|roll| Node::text(roll.to_string(), &node.place));
    level_scope().compile(&about, as_dice.as_ref().unwrap_or(node), findings)
}

impl Summons {
    pub(super) fn read(own: &Reader, name: &str) -> Option<Self> {
        if !own.has("summons") {
            for key in KEYS.into_iter().filter(|key| own.has(key)) {
                own.fault(
                    key,
                    format!("{name} has {key}, but summons nothing"),
                    "add summons, as in summons = \"orc\"",
                );
            }
            return None;
        }
        if own.items("summons").is_empty() {
            own.fault("summons", format!("{name} has an empty list to summon from"), "name a monster");
        }
        let amount = |node: Option<&Node>, key: &str| read_amount(node, format!("the {key} of {name}"), own.findings);
        let number = amount(own.node("number"), "number");
        let creature = |node: &Node| {
            let mut fields = node.table().cloned().unwrap_or_else(|| Table::at_path(&["monster"], node.clone()));
            for key in ["side", "count", "rank", "arrives"] {
                if let Some(given) = fields.remove(key) {
                    let mend = "take it out: they join the summoner's front rank, by `number` and `comes_in`";
                    own.findings.add(given.place.fault(format!("those whom {name} summons cannot have {key}"), mend));
                }
            }
            Creature {
                share: amount(fields.remove("share").as_ref(), "share"),
                number: amount(fields.remove("number").as_ref(), "number").or(number.clone()),
                fields,
                place: node.place.clone(),
            }
        };
        Some(Self {
            creatures: own.items("summons").iter().map(creature).collect(),
            is_mixed: own.is_on("mixed"),
            chance: own.whole("chance").unwrap_or(100),
            comes_in: amount(own.node("comes_in"), "comes_in"),
            stays: amount(own.node("duration"), "duration"),
        })
    }

    /// The rounds that they should take to come, and should stay.
    pub fn usual_rounds(&self, level: u8) -> [f64; 2] {
        [usual(&self.comes_in, level).unwrap_or(1.0).max(1.0), usual(&self.stays, level).unwrap_or(f64::MAX)]
    }
}

impl Creature {
    pub fn share(&self, level: u8) -> u32 {
        usual(&self.share, level).map_or(1, |share| share.min(limits::POINTS.into()) as u32)
    }

    pub fn usual_number(&self, level: u8) -> f64 {
        usual(&self.number, level).unwrap_or(1.0)
    }

    fn most(&self, level: u8) -> usize {
        extremes(&self.number, level).map_or(1, |[_, most]| most.min(limits::POINTS.into()) as usize)
    }

    /// Its fields as a combatant's, and its name: `Mage's orcs`.
    fn fields(&self, summoner: &str, count: usize, findings: &Findings) -> (Table, String) {
        let mut own = self.fields.clone();
        ["conjured", "fearless"].into_iter().for_each(|switch| own.fill(switch, Node::text("true", &self.place)));
        let mut table = presets::expand(&own, findings);
        let kind = table.scalar("name").unwrap_or("creature".to_owned());
        let mut letters = kind.chars();
        let kind: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
        let kind = if count > 1 && !kind.ends_with('s') { names::plural(&kind) } else { kind };
        let name = format!("{summoner}'{} {kind}", if summoner.ends_with('s') { "" } else { "s" });
        table.set("name", Node::text(&name, &self.place));
        table.set("count", Node::text(count.to_string(), &self.place));
        (table, name)
    }
}

/// Each of a combatant's summonings, with the highest level at which it has it, and how often it can use it.
fn summonings(one: &Combatant, traits: &Traits) -> Vec<(Arc<Summons>, u8, usize)> {
    let uses = |magic: &Magic| if magic.is_endless || magic.cost.is_some() { MOST_USES } else { 1 };
    let of_magic =
        one.magic.iter().filter_map(|magic| Some((&*magic.delivery.as_ref()?.effect, magic.caster_level, uses(magic))));
    let effects_of = |which| traits[which].parts.iter().flat_map(|part| &part.reaction).map(|own| &*own.effect);
    let of_traits = one.traits.iter().copied().flat_map(effects_of).map(|effect| (effect, one.level, MOST_USES));
    let mut effects: Vec<(&Effect, u8, usize)> = of_magic.chain(of_traits).collect();
    // It may come by a condition that summons.
    let given: Vec<_> = effects.iter().filter_map(|(effect, ..)| effect.condition()).flat_map(effects_of).collect();
    effects.extend(given.into_iter().map(|effect| (effect, one.level, MOST_USES)));
    let mut all: Vec<(Arc<Summons>, u8, usize)> = Vec::new();
    for (effect, level, uses) in effects {
        let Some(summons) = effect.summons() else { continue };
        match all.iter_mut().find(|(known, ..)| Arc::ptr_eq(known, summons)) {
            Some(known) => (known.1, known.2) = (known.1.max(level), known.2 + uses),
            None => all.push((summons.clone(), level, uses)),
        }
    }
    all
}

/// A summoner's place among the combatants, and one of its summonings.
type Call = (usize, Arc<Summons>);

/// For each summoning of each combatant, an entry for every row of its list. The summoned do not summon in turn.
pub(super) fn read_summoned(
    combatants: &[Combatant],
    traits: &mut Traits,
    setting: &mut Setting,
    (armoury, spellbook, treasury): (&Armoury, &mut Spellbook, &Treasury),
    rules: Option<&Ruleset>,
) -> (Vec<Call>, Vec<Combatant>) {
    let mut all = Vec::new();
    for (by, one) in combatants.iter().enumerate() {
        for (summons, level, uses) in summonings(one, traits) {
            for creature in &summons.creatures {
                let most = if summons.is_mixed { &summons.creatures[0] } else { creature }.most(level);
                let count = (most * uses * one.count).clamp(1, limits::COMBATANTS_A_SIDE);
                let findings = Findings::default();
                let (mut table, name) = creature.fields(&one.name, count, &findings);
                let (surprise, omissions) = (setting.surprise, &mut *setting.omissions);
                let outfit =
                    Outfitter { treasury, armoury, spellbook, traits, omissions, surprise, findings: &findings }
                        .equip(&creature.fields, &mut table);
                let mut its_setting = Setting { findings: &findings, omissions: &mut *setting.omissions, ..*setting };
                let endowment =
                    (traits.endow(&mut table, &mut its_setting), classes::split(&mut table, &findings), outfit);
                spellbook.add_those_of(traits, &findings);
                let roll_call = RollCall { entries: vec![(name, one.side)], by_name: Default::default() };
                let reader = Reader::new(&table, &creature.place, fields::COMBATANT, &findings);
                let mut combatant = Combatant::read(&reader, 0, &roll_call, (armoury, spellbook), rules, endowment);
                combatant.add_kinds_of(traits);
                // What is assumed of the bestiary's creatures would be a page of notes on those who may never come.
                let notes = setting.findings.keep(findings.finish()).filter(|_| combatant.monster.is_none());
                for note in notes.into_iter().flatten() {
                    setting.findings.weigh(note.weight, &combatant.name, note.text);
                }
                all.push(((by, summons.clone()), combatant));
            }
        }
    }
    all.into_iter().unzip()
}
