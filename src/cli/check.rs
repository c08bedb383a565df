//! `check`: every combatant as it is understood.

use std::ops::Range;

use super::arguments::Setup;
use super::patience::{watch, watch_reading};
use super::print;
use crate::engine::{Day, Encounter};
use crate::error::Result;
use crate::formula::{Facts, NoDice};
use crate::input::Note;
use crate::names::{self, counted};
use crate::scenario::{Combatant, HitPoints, Item, Rounds, Scenario};
use crate::tables::{Kind, Training, with_plus};
use crate::{Draft, Ruleset, Study};

pub fn check(file: &str, setup: &Setup) -> Result<()> {
    let draft = match watch_reading(file, || Draft::load(file)) {
        Err(_) if Draft::is_ruleset(file) => {
            // Its traits are read only with a scenario's own.
            let rules = Ruleset::load(file)?;
            Draft::parse("starter", crate::scenario::starter())?.check(Some(&rules))?;
            return print(&format!("{} is a sound ruleset.\n", rules.name()));
        }
        draft => draft?,
    };
    let mut study = setup.apply(Study::new(draft)?)?;
    let has_one_side = !study.draft.is_an_adventure() && study.draft.add_stand_in();
    let (mut notes, arms) = watch("checking", |_| -> Result<_> { Ok((study.vet()?.notes, study.arms(0)?)) })?;
    let (fights, party) = (arms[0].fights(), arms[0].day.as_ref().map(Day::party));
    if !study.axes.is_empty() {
        let shown: Vec<Note> = fights.iter().flat_map(|(_, setup)| setup.all_notes()).collect();
        let is_of_another = |note: &&mut Note| !note.is_about("") && !shown.contains(note);
        notes.iter_mut().filter(is_of_another).for_each(|note| *note = note.clone().after("in another case, "));
    }
    notes.extend(fights.iter().flat_map(|(_, setup)| setup.encounter.scenario.omissions.notes()));
    let ground = if party.is_some() {
        counted(fights.len(), "encounter") + "."
    } else {
        setting(&arms[0].setup.encounter.scenario)
    };
    let rules: Vec<&str> = arms.iter().map(|arm| arm.setup.encounter.rules.name()).collect();
    let mut lines = vec![study.draft.title(), format!("Rules: {}. {}", names::listed(&rules, "and"), ground)];
    lines.extend(study.axes.iter().map(|axis| {
        format!("{} takes {}; below it is {}.", axis.name, counted(axis.values.len(), "value"), axis.values[0].0)
    }));
    let mut tell = |heading: Option<String>, encounter: &Encounter, those: Range<usize>| {
        lines.extend(heading.into_iter().flat_map(|heading| [String::new(), heading]));
        for (one, thac0) in
            encounter.scenario.combatants.iter().zip(encounter.attack_bases()).take(those.end).skip(those.start)
        {
            lines.push(String::new());
            lines.extend(describe(&encounter.scenario, one, thac0));
            let mut own: Vec<String> = notes
                .iter()
                .filter(|note| note.is_about(&one.name))
                .map(|note| format!("  note: {}", note.text))
                .collect();
            own.dedup();
            lines.append(&mut own);
        }
    };
    let first = &arms[0].setup.encounter;
    tell(None, first, 0..party.unwrap_or(first.scenario.combatants.len() - usize::from(has_one_side)));
    for leg in arms[0].day.iter().flat_map(Day::legs) {
        let encounter = &leg.setup.encounter;
        let mut all = vec![format!("== {} == Rest before it: {}.", leg.name, format!("{:?}", leg.rest).to_lowercase())];
        let share = f64::from(leg.chance.0) / f64::from(leg.chance.1);
        all.extend((share < 1.0).then(|| format!("Met {:.1}% of the time.", 100.0 * share)));
        let foes = &encounter.scenario.combatants;
        all.extend(leg.numbers.iter().map(|(who, dice)| format!("{}: {} of them.", foes[*who].name, dice.roll())));
        all.push(setting(&encounter.scenario));
        tell(Some(all.join(" ")), encounter, party.unwrap_or(0)..usize::MAX);
    }
    lines.push(String::new());
    let everyone = || fights.iter().flat_map(|(_, setup)| &setup.encounter.scenario.combatants);
    let general = notes.iter().filter(|note| everyone().all(|one| !note.is_about(&one.name)));
    lines.extend(Note::gather(general).iter().map(|note| format!("note: {note}")));
    if has_one_side {
        lines
            .push("note: there is one side: add the other to the file, or run it with --against \"6 orcs\"".to_owned());
    }
    lines.push("* assumed, or taken from the tables. The scenario is sound.".to_owned());
    print(&lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect::<String>())
}

fn setting(scenario: &Scenario) -> String {
    let rounds = match scenario.rounds {
        Rounds::All => "To the finish".to_owned(),
        Rounds::AtMost(rounds) => counted(rounds, "round"),
    };
    let switches = [("surprise", scenario.surprise), ("morale", scenario.morale), ("reaction", scenario.reaction)];
    let switches: Vec<String> =
        switches.iter().map(|(name, on)| format!("{name} {}", if *on { "on" } else { "off" })).collect();
    format!(
        "{rounds}, from {} feet, {}, {}; {}.",
        scenario.distance,
        scenario.width.map_or("on open ground".to_owned(), |feet| format!(
            "between walls {feet} feet apart and {} feet high",
            scenario.height
        )),
        if scenario.outdoors { "outdoors" } else { "indoors" },
        switches.join(", ")
    )
}

fn describe(scenario: &Scenario, one: &Combatant, thac0: i32) -> Vec<String> {
    let marked = |field: &str, text: String| text + if one.gives(field) { "" } else { "*" };
    let training = match one.training {
        Training::Class(class, level) => {
            let others: String = one
                .other_classes
                .iter()
                .map(|(class, level)| format!(", and {} of level {level}", class.name))
                .collect();
            format!("{}, {}{others}", class.name, marked("level", format!("level {level}")))
        }
        Training::Monster { hit_dice, .. } => marked("hd", format!("{hit_dice} HD")),
    };
    let wounded = |(nth, &unhurt): (usize, &i32)| match one.wounds.get(nth) {
        Some(lost @ 1..) => format!("{} of {unhurt}", unhurt - lost),
        _ => unhurt.to_string(),
    };
    let hit_points = match &one.hit_points {
        HitPoints::Rolled(roll) if roll.count == 0 => wounded((0, &roll.plus)),
        HitPoints::Rolled(roll) => roll.to_string(),
        HitPoints::Each(points) => points.iter().enumerate().map(wounded).collect::<Vec<_>>().join(", "),
    };
    let figures = [
        ("thac0", format!("THAC0 {thac0}")),
        ("ac", format!("AC {}", one.ac.0)),
        ("hp", format!("hp {hit_points}")),
        ("move", format!("move {}\"", one.movement)),
        ("rank", format!("rank {}", one.rank)),
        ("size", format!("{:?}", one.size).to_lowercase()),
        ("str", format!("Str {}", one.strength)),
        ("int", format!("Int {}", one.intelligence)),
        ("dex", format!("Dex {}", one.dexterity.score)),
        ("cha", format!("Cha {}", one.charisma.score)),
    ];
    let count = if one.count > 1 { format!(" x{}", one.count) } else { String::new() };
    let role = marked("role", format!("{:?}", one.role).to_lowercase()) + if one.leader { ", leader" } else { "" };
    let mut lines = vec![format!("{}{count} ({}): {training}; {role}", one.name, scenario.sides[one.side])];
    lines.extend(
        one.monster.map(|monster| format!("  the bestiary's {}, in all that it does not give itself", monster.name)),
    );
    lines.push(format!("  {}", figures.map(|(field, text)| marked(field, text)).join(", ")));
    lines.extend((one.arrives > 1).then(|| format!("  arrives in round {}", one.arrives)));
    let kinds: Vec<String> = one.kind_names().map(|kind| marked(kind, kind.to_owned())).collect();
    lines.extend((!kinds.is_empty()).then(|| format!("  kinds: {}", kinds.join(", "))));
    lines.extend(one.is(Kind::Animal).then(|| marked("weight", format!("  weighs {} pounds", one.weight))));
    let named =
        |weapon: &str, item: Option<&String>| item.map_or(weapon.to_owned(), |item| format!("{item}, a {weapon}"));
    lines.extend(one.armour.map(|armour| format!("  wears armour of type {}", armour.kind)));
    if let Some(melee) = &one.melee {
        let weapon = melee
            .weapon
            .as_ref()
            .map_or(if melee.speed.is_some() { "an unnamed weapon" } else { "natural attacks" }, |weapon| &weapon.name);
        let weapon = named(weapon, melee.weapon.as_ref().and_then(|own| own.item.as_ref()));
        let damage =
            |size: usize| melee.routine.iter().map(|rolls| rolls[size].to_string()).collect::<Vec<_>>().join("/");
        let large = if damage(1) == damage(0) { String::new() } else { format!(" ({} to large foes)", damage(1)) };
        let speed =
            melee.speed.map_or("no speed factor".to_owned(), |speed| marked("speed", format!("speed {}", speed.0)));
        let parts = [
            speed,
            marked("length", format!("length {} ft", melee.length)),
            marked("damage", format!("damage {}", damage(0))) + &large,
            marked("attacks", format!("attacks {}", melee.rate)),
        ];
        let strength = one.strength_bonuses();
        let strength = if strength == [0, 0] {
            String::new()
        } else {
            format!(", Strength {:+} to hit and {:+} to damage", strength[0], strength[1])
        };
        lines.push(format!("  strikes with {}: {}{strength}", with_plus(&weapon, melee.plus), parts.join(", ")));
        lines.extend(
            melee
                .off_hand
                .iter()
                .map(|own| format!("  and with {}: damage {}", with_plus(&own.weapon.name, own.plus), own.damage()[0])),
        );
    }
    lines.extend(one.shooting.iter().map(|shooting| {
        let missile = &shooting.missile;
        format!(
            "  shoots with {}: rate {}, damage {}, range {}/{}/{}\", {}",
            with_plus(&named(&missile.name, missile.item.as_ref()), shooting.plus),
            missile.rate,
            missile.damage,
            missile.short,
            missile.medium,
            missile.long,
            marked(
                "ammunition",
                format!("ammunition {}", shooting.ammunition.map_or("endless".to_owned(), |count| count.to_string()))
            )
        )
    }));
    // A wand that is used twice a round is in the list twice.
    let is_second = |nth: usize| nth > 0 && one.magic[nth - 1].is_used_twice;
    lines.extend(one.magic.iter().enumerate().filter(|&(nth, _)| !is_second(nth)).map(|(_, magic)| {
        let uses = match magic.cost.map(|cost| (cost.charges, &one.outfit.stores[usize::from(cost.store)])) {
            Some((cost, store)) if store.has_charges => {
                format!(" (takes {cost} of {})", counted(store.charges, "charge"))
            }
            Some((_, store)) => format!(" x{}", store.charges),
            None if magic.is_memorised && !magic.is_carried() => " (memorised)".to_owned(),
            None => String::new(),
        };
        if matches!(magic.item, Item::Breath | Item::Innate) {
            return format!("  {}: {}", magic.name, if magic.is_endless { "at will" } else { "one use" });
        }
        let time = magic.time.map_or("its time is rolled".to_owned(), |time| counted(time, "segment"));
        let inches = magic
            .range
            .as_ref()
            .and_then(|range| range.evaluate(Facts::alone(&[magic.caster_level.into()]), &mut NoDice).ok());
        let mut range = inches.map_or(String::new(), |inches| format!(", range {inches}\""));
        range.extend(magic.is_used_twice.then_some(", twice a round"));
        range.extend((magic.fails > 0).then(|| format!(", misread {}% of the time", magic.fails)));
        format!("  {}{uses}: {}{range}", magic.name, if magic.item == Item::Thrown { "thrown" } else { &time })
    }));
    lines.extend((!one.outfit.names.is_empty()).then(|| format!("  has {}", names::listed(&one.outfit.names, "and"))));
    lines.extend(one.retreats_at.map(|share| format!("  retreats when {:.0}% of its side is out", 100.0 * share)));
    let traits = one.traits.iter().map(|&which| &scenario.traits[which]);
    lines.extend(
        traits.map(|own| format!("  {}: {}", own.name, own.in_a_line()).trim_end_matches([':', ' ']).to_owned()),
    );
    let bonuses = [(one.to_hit, "to hit"), (one.damage_bonus, "to damage"), (one.save_bonus, "to saves")];
    lines.extend(bonuses.iter().filter(|(bonus, _)| *bonus != 0).map(|(bonus, to)| format!("  {bonus:+} {to}")));
    let specialists =
        [one.melee.as_ref().and_then(|own| own.specialist), one.shooting.as_ref().and_then(|own| own.specialist)];
    for (specialist, (range, how)) in specialists.into_iter().zip([(0, "in melee"), (1, "at short range")]) {
        let bonuses = specialist.map(|own| own.bonuses(range));
        lines.extend(
            bonuses.map(|[to_hit, damage]| format!("  specialised: {to_hit:+} to hit and {damage:+} to damage {how}")),
        );
    }
    lines.extend(
        [(one.is_good, "  good"), (one.is_evil, "  evil")]
            .iter()
            .filter(|(is, _)| *is)
            .map(|(_, moral)| (*moral).to_owned()),
    );
    lines.extend(one.friendly_fire.then(|| "  shoots and casts at the risk of its friends".to_owned()));
    let or = |list: Vec<&str>, default: &str| if list.is_empty() { default.to_owned() } else { list.join(", then ") };
    let actions = or(one.orders.actions.iter().map(|action| action.name()).collect(), "auto*");
    lines.push(format!("  action: {actions}; target: {}", or(one.orders.targets(scenario), "auto*")));
    lines.extend(one.orders.opens_with.map(|nth| format!("  opens with {}", one.magic[usize::from(nth)].name)));
    lines
}
