//! Spells, potions and devices as data: whom each reaches, and its effect on them.

use std::sync::{Arc, LazyLock};

use super::arms::read_roll;
use super::circumstances::Circumstance;
use super::effects::{Consequence, CreatureFact, Effect, Save, read_formula};
use super::fields;
use super::traits::Traits;
use super::walls::Wall;
use crate::dice::Roll;
use crate::error::{Place, Source};
use crate::formula::{Formula, Scope};
use crate::input::{self, Findings, Node, Reader, Table};
use crate::names;
use crate::tables::{Class, Spell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipient {
    Foe,
    Ally,
    Caster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Any,
    Near,
    Touch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Round a point within range.
    Burst,
    /// From the caster.
    Cone,
    /// From a point within range, away from the caster.
    Line,
}

/// The ground that a spell covers, in feet, by formulas of the caster's level.
#[derive(Debug)]
pub struct Area {
    pub shape: Shape,
    /// A burst's radius, or the length of a cone or line.
    pub size: Formula,
    /// A cone's at its far end, or a line's.
    pub width: Option<Formula>,
    /// The rounds for which it stays, as a cloud does, and the feet that it drifts in each.
    pub stays: Option<Formula>,
    pub drifts: i32,
    /// The cubic feet that a burst fills between walls.
    pub fills: Option<u32>,
}

/// The attack roll of something that is thrown, as a flask is (DMG 64).
#[derive(Debug)]
pub struct Throw {
    /// The ends of short and medium range, in game inches.
    pub ranges: [f64; 2],
    pub to_hit: i32,
    /// What a near miss does to its mark, unless that saves against poison.
    pub splash: Option<Roll>,
}

impl Throw {
    fn read(own: &Reader, name: &str) -> Option<Self> {
        let splash = own.node("splash").and_then(|node| read_roll(own, "splash", node, name));
        let to_hit = own.whole("to_hit").unwrap_or(0);
        match own.items("hurled").iter().filter_map(|node| own.number_of("hurled", node)).collect::<Vec<_>>()[..] {
            [] if !own.has("splash") && !own.has("to_hit") => None,
            [short, medium] if short <= medium && own.has("range") => {
                Some(Self { ranges: [short, medium], to_hit, splash })
            }
            _ => own.refuse(
                "hurled",
                format!("{name} is thrown, and so needs `hurled` and `range`"),
                "give the ends of short and medium range in inches, as in hurled = [1, 2] with range = 3",
            ),
        }
    }
}

/// How an effect gets to those on whom it falls.
#[derive(Debug)]
pub struct Delivery {
    pub on: Recipient,
    pub reach: Reach,
    pub area: Option<Area>,
    pub targets: Option<Formula>,
    /// Its condition lies on the ground, so many feet every way from a spot by its mark.
    pub ground: Option<i32>,
    /// A formula of its user: whether it takes an attack roll.
    pub needs_a_hit: Option<Formula>,
    pub requires: Option<Circumstance>,
    pub effect: Arc<Effect>,
    /// The share of a creature that its condition is worth, if the modifiers do not tell.
    pub worth: Option<f64>,
    /// It has a price, and is kept for a fight that is in doubt.
    pub is_a_last_resort: bool,
    pub note: Option<String>,
}

impl Delivery {
    pub fn is_a_hostile_touch(&self) -> bool {
        self.on == Recipient::Foe && self.reach == Reach::Touch
    }
}

/// One `[[spell]]`.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    class: Option<String>,
    pub level: Option<u8>,
    pub casting_time: Option<u16>,
    /// In game inches.
    pub range: Option<Formula>,
    pub delivery: Option<Arc<Delivery>>,
    pub is_of_no_consequence: bool,
    /// The book leaves it to the referee, so a scenario's own effect stands in its place, and is not added to it.
    is_a_ruling: bool,
    table: Table,
}

/// The names that a range or an area may use: the caster's level alone.
pub(super) fn level_scope() -> Scope<'static> {
    Scope::new(&CreatureFact::NAMES[..1], false)
}

impl Area {
    fn read(own: &Reader, name: &str) -> Option<Self> {
        let [radius, length, width] =
            ["radius", "length", "width"].map(|field| read_formula(own, &mut level_scope(), field, name));
        let shape = own.choice("shape", &[Shape::Burst, Shape::Cone, Shape::Line]);
        let fills = own.whole("fills");
        let gives = ["radius", "length", "width"].map(|field| own.has(field));
        let stays = read_formula(own, &mut level_scope(), "stays", name);
        let drifts = own.whole("drifts").unwrap_or(0);
        match (shape, gives) {
            _ if drifts > 0 && !own.has("stays") => {
                own.refuse("drifts", format!("{name} drifts, but does not stay"), "add stays, in rounds")
            }
            (None, [false, false, false]) if !own.has("stays") => None,
            (None | Some(Shape::Burst), [true, false, false]) => {
                Some(Self { shape: Shape::Burst, size: radius?, width, fills, stays, drifts })
            }
            (Some(shape @ (Shape::Cone | Shape::Line)), [false, true, true]) => {
                Some(Self { shape, size: length?, width, fills: None, stays, drifts })
            }
            _ => own.refuse(
                "shape",
                format!("the area of {name} is not complete, or has too many measures"),
                "give shape = \"burst\" and a radius, or \"cone\" or \"line\" with a length and a width, all in feet",
            ),
        }
    }
}

impl Definition {
    fn read(table: Table, place: &Place, traits: &Traits, findings: &Findings) -> Option<Self> {
        let own = Reader::new(&table, place, fields::SPELL, findings);
        let name = own.text("name").or_else(|| own.refuse("name", "this spell has no name", "add name = \"...\""))?;
        let class =
            own.text("class").and_then(|text| match Class::find(&text).and_then(|class| class.casts_as.clone()) {
                None => own.refuse(
                    "class",
                    format!("\"{text}\" is not a class with spells"),
                    "choose cleric, druid, illusionist or magic-user",
                ),
                found => found,
            });
        let mut scope = Scope::new(CreatureFact::NAMES, false);
        let targets = read_formula(&own, &mut scope, "targets", &name);
        let on = own.choice("on", &[Recipient::Foe, Recipient::Ally, Recipient::Caster]);
        let reach = own.choice("reach", &[Reach::Any, Reach::Near, Reach::Touch]).unwrap_or(Reach::Any);
        let wall = Wall::read(&own, &name, &mut scope).map(Consequence::Wall);
        let area = if own.has("wall") { None } else { Area::read(&own, &name) };
        let note = own.text("note").filter(|note| !note.is_empty());
        let needs_a_hit = read_formula(&own, &mut Scope::new(CreatureFact::FIXED, false), "needs_a_hit", &name);
        let (ground, requires) = (own.whole("ground").filter(|&feet| feet > 0), Circumstance::read(&own));
        let delivery =
            Effect::read(&own, &name, &mut scope, &traits.names, wall.into_iter().collect()).map(|mut effect| {
                effect.throw = Throw::read(&own, &name);
                effect.each_round = read_formula(&own, &mut scope, "each_round", &name);
                if own.has("each_round") && (!own.has("stays") || own.has("wall")) {
                    own.fault(
                        "each_round",
                        format!("{name} has each_round, but is no area that stays"),
                        "add a shape and stays; a wall has heat",
                    );
                }
                let has_one_mark = area.is_none() && targets.is_none();
                effect.is_shared = own.is_on("shared") && has_one_mark && !effect.heals();
                let is_a_bare_condition = effect.save == Save::None
                    && matches!(effect.consequences[..], [Consequence::Condition { on_save: false, .. }]);
                if ground.is_some() && !(has_one_mark && is_a_bare_condition) {
                    let cause = format!("{name} lies on the ground, and so can only give a condition, with no save");
                    own.fault("ground", cause, "keep to condition, duration and affects, or write ground = 0");
                }
                let is_kindly = effect.heals() || effect.condition().is_some_and(|which| traits[which].is_welcome());
                let on = match on {
                    _ if effect.wall().is_some() => Recipient::Foe,
                    Some(on) => on,
                    None if effect.summons().is_some() => Recipient::Caster,
                    None if is_kindly => Recipient::Ally,
                    None => Recipient::Foe,
                };
                let worth = own.whole::<u8>("worth").map(|percent| f64::from(percent) / 100.0);
                Delivery {
                    on,
                    reach,
                    area,
                    targets,
                    ground,
                    needs_a_hit,
                    requires,
                    effect: effect.into(),
                    worth,
                    is_a_last_resort: own.is_on("last_resort"),
                    note,
                }
                .into()
            });
        let range = read_formula(&own, &mut level_scope(), "range", &name);
        let (level, casting_time) = (own.whole("level"), own.whole("casting_time"));
        let is_of_no_consequence = own.is_on("no_consequence");
        Some(Self {
            name,
            class,
            level,
            casting_time,
            range,
            delivery,
            is_of_no_consequence,
            is_a_ruling: false,
            table,
        })
    }

    /// A definition, or none, with some of its keys changed.
    pub(super) fn changed(
        base: Option<&Self>,
        changes: Table,
        (name, place): (&str, &Place),
        traits: &Traits,
        findings: &Findings,
    ) -> Option<Self> {
        let mut table = base.map_or(Table::default(), |base| base.table.clone());
        // So many targets, or a new shape, stand in place of the built-in area.
        if changes.get("targets").is_some() || changes.get("shape").is_some() {
            let area = ["note", "shape", "radius", "length", "width", "stays", "each_round", "drifts", "ground"];
            let wall = ["wall", "covers", "ring", "heat", "otherwise"];
            area.iter().chain(&wall).for_each(|key| drop(table.remove(key)));
        }
        // What is said of the built-in list is not so of another.
        if changes.get("summons").is_some() {
            ["note", "mixed"].iter().for_each(|key| drop(table.remove(key)));
        }
        // Only a creature can save, and a spot cannot.
        if changes.get("save").is_some() && table.remove("ground").is_some() {
            table.remove("note");
        }
        table.merge(changes);
        if !name.is_empty() {
            table.set("name", Node::text(name, place));
        }
        Self::read(table, place, traits, findings)
    }

    pub fn to_toml(&self) -> String {
        format!("[[spell]]\n{}", self.table.to_toml())
    }

    fn is_for(&self, name: &str, class: Option<&str>) -> bool {
        names::same(&self.name, name) && (self.class.is_none() || class.is_none() || self.class.as_deref() == class)
    }
}

static BUILT_IN: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let (mut definitions, findings) = (Vec::new(), Findings::default());
    for (text, is_a_ruling) in
        [(include_str!("../../data/effects.toml"), false), (include_str!("../../data/conjuring.toml"), true)]
    {
        let source = Source { name: "the built-in effects".to_owned(), text: text.to_owned() };
        let file = input::parse(source).expect("the built-in effects are sound");
        let read = |node: &Node| Definition::read(node.table()?.clone(), &node.place, Traits::built_in(), &findings);
        let all = file.get("spell").map_or(&[][..], Node::items).iter().filter_map(read);
        definitions.extend(all.map(|own| Definition { is_a_ruling, ..own }));
    }
    findings.finish().expect("the built-in effects are sound");
    definitions
});

/// The scenario's own spells, over the built-in ones.
#[derive(Default)]
pub struct Spellbook(Vec<Definition>);

impl Spellbook {
    pub(super) fn read(file: &Reader, traits: &Traits) -> Self {
        let mut own = Vec::new();
        for (table, place) in file.tables("spell") {
            let typed = table.scalar("name").unwrap_or_default();
            let name = Spell::versions(&typed).first().map_or(typed, |spell| spell.name.clone());
            let class = table.scalar("class").and_then(|class| Class::find(&class)?.casts_as.as_deref());
            // Naming a built-in spell changes only the keys that are given.
            let has_an_effect = ["damage", "healing", "lingering", "condition", "ends", "drains", "no_consequence"]
                .iter()
                .any(|key| table.get(key).is_some());
            let is_kept = |base: &&Definition| base.is_for(&name, class) && !(base.is_a_ruling && has_an_effect);
            let mut bases: Vec<_> = BUILT_IN.iter().filter(is_kept).map(Some).collect();
            bases.resize(bases.len().max(1), None);
            let change = |base| Definition::changed(base, table.clone(), (&name, place), traits, file.findings);
            own.extend(bases.into_iter().filter_map(change));
        }
        Self(own)
    }

    /// Adds the spells that abilities have brought with them. The scenario's own come first.
    pub(super) fn add_those_of(&mut self, traits: &mut Traits, findings: &Findings) {
        let spells = std::mem::take(&mut traits.spells);
        let read = |node: &Node| Definition::read(node.table()?.clone(), &node.place, traits, findings);
        self.0.extend(spells.iter().filter_map(read));
    }

    /// The definition for one class's version of a spell, or for a potion or device.
    pub fn find(&self, name: &str, class: Option<&str>) -> Option<&Definition> {
        self.0.iter().chain(BUILT_IN.iter()).find(|definition| definition.is_for(name, class))
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.0
            .iter()
            .chain(BUILT_IN.iter())
            .flat_map(|definition| &definition.delivery)
            .map(|delivery| &*delivery.effect)
    }

    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|definition| definition.name.as_str())
    }

    /// The built-in effect of a spell, as a `[[spell]]` to copy into a scenario.
    pub fn built_in_toml(spell: &Spell) -> Option<String> {
        BUILT_IN.iter().find(|definition| definition.is_for(&spell.name, Some(&spell.class))).map(Definition::to_toml)
    }

    /// Every built-in effect: those of spells, potions, wands and breaths.
    #[cfg(feature = "native")]
    pub fn built_in() -> &'static [Definition] {
        &BUILT_IN
    }
}
