//! Before the run: refuses what cannot be played under this ruleset, and notes what it ignores.

use super::clauses;
use crate::engine::tables::{Castable, Encounter, FOOT, MOST_PAIRS, REACH, Troop, nerve};
use crate::engine::tactics::Policy;
use crate::error::{Fault, Result};
use crate::input::{Findings, Note, Weight};
use crate::rules::{Fact, RolledBy};
use crate::scenario::{Action, Combatant, Magic, Orders, Reach, Recipient, Role};
use crate::tables::Kind;
use crate::tables::SetAgainst;

pub fn check(encounter: &Encounter, policy: &Policy) -> Result<Vec<Note>> {
    let findings = Findings::default();
    for (who, combatant) in encounter.scenario.combatants.iter().enumerate() {
        note_ignored(encounter, combatant, &findings);
        findings.keep(combatant.check_off_hand(&encounter.rules));
        vet_orders(encounter, policy, who, &findings);
    }
    for note in &encounter.rules.notes {
        findings.weigh(note.weight, &encounter.rules.name, note.text.clone());
    }
    if encounter.rules.timing.can_fail {
        findings.keep(clauses::try_every_case(encounter));
    }
    let (scenario, options) = (&encounter.scenario, &encounter.rules.options);
    if scenario.outdoors && !encounter.starts_in_reach() {
        findings.detail(
            "",
            format!(
                "outdoors, an inch is {} feet of range and {} of movement",
                options.missiles.outdoor_inch, options.movement.outdoor_inch
            ),
        );
    }
    if clauses::loser_goes_first(encounter) {
        findings.note(
            "",
            format!(
                "under {}, the side that loses by initiative.wins goes first: the [[timing]] clauses decide the order",
                encounter.rules.name
            ),
        );
    }
    if scenario.wins_initiative.is_some() && options.initiative.rolled_by != RolledBy::Side {
        findings.note("", format!("{} ignores wins_initiative, since the sides do not roll", encounter.rules.name));
    }
    if encounter.measures.by_side {
        findings
            .note("", format!("with more than {MOST_PAIRS} pairs of foes, who acts first is given side against side"));
    }
    findings.finish()
}

/// Only what turns on one troop's orders.
pub fn check_orders(encounter: &Encounter, policy: &Policy, who: usize) -> Result<Vec<Note>> {
    let findings = Findings::default();
    vet_orders(encounter, policy, who, &findings);
    findings.keep(check_range(encounter, policy, who));
    findings.finish()
}

fn vet_orders(encounter: &Encounter, policy: &Policy, who: usize, findings: &Findings) {
    let (troop, combatant) = (&encounter.troops[who], &encounter.scenario.combatants[who]);
    let (orders, first) = (policy.orders(who as u16), policy.first_magic(who as u16).map(usize::from));
    findings.keep(check_declaration(encounter, troop, combatant, orders));
    if gap_to_the_foe(encounter, combatant) > REACH && orders.action(1) == Action::Strike {
        findings.detail(&combatant.name, "is out of reach, and charges or closes before striking");
    }
    // The first spell in `cast` is an order, and is cast whether or not it can reach.
    let is_measured = |own: &Castable| Some(own.activity) == troop.measured_magic;
    let ordered = first.or(troop.magic.iter().position(is_measured).filter(|&nth| !troop.magic[nth].is_memorised));
    if let Some(nth) = ordered.filter(|&nth| orders.action(1).works(troop.magic[nth].item)) {
        note_a_spell_out_of_range(encounter, combatant, (&combatant.magic[nth], &troop.magic[nth]), findings);
    }
}

/// How far a combatant starts from the nearest foe.
fn gap_to_the_foe(encounter: &Encounter, combatant: &Combatant) -> i32 {
    let front = encounter.combatant(encounter.lines[combatant.side.other()][0]);
    (encounter.first_place(combatant) - encounter.first_place(front)).abs()
}

fn note_a_spell_out_of_range(
    encounter: &Encounter,
    combatant: &Combatant,
    (magic, castable): (&Magic, &Castable),
    findings: &Findings,
) {
    let range = castable.farthest();
    let (gap, is_hostile) =
        (gap_to_the_foe(encounter, combatant), magic.delivery.as_ref().is_some_and(|own| own.on == Recipient::Foe));
    if is_hostile && gap > range && !castable.is_a_wall() {
        let (name, range, gap) = (&magic.name, (range + 1) / FOOT, gap / FOOT);
        findings.note(&combatant.name, format!("{name} reaches {range} feet, and is cast as ordered with the foe {gap} feet off; under `spells` it would wait"));
    }
}

fn check_declaration(
    encounter: &Encounter,
    troop: &Troop,
    combatant: &Combatant,
    orders: &Orders,
) -> Result<(), Fault> {
    let (scenario, name) = (&encounter.scenario, &combatant.name);
    let gap = gap_to_the_foe(encounter, combatant);
    let feet = if gap > REACH { gap / FOOT } else { scenario.distance };
    let action = orders.action(1);
    let refuse =
        |field, cause: String, mend: &str| Err(combatant.place_of(field).fault(format!("{name} {cause}"), mend));
    let foes = encounter.troops.iter().zip(&scenario.combatants).filter(|(_, foe)| foe.side != combatant.side);
    let pace = |troop: &Troop| troop.charge << u8::from(troop.opening_modifiers.hasted);
    let closing =
        pace(troop) + foes.filter(|(foe, _)| foe.melee.is_some()).map(|(foe, _)| pace(foe)).max().unwrap_or(0);
    let segments = 10 + if scenario.surprise { 10 } else { 0 };
    // A charge that the first edition allows is no slip under a slower game, where it takes more than a round.
    let (movement, charge) = (&encounter.rules.options.movement, &encounter.rules.options.charge);
    let shorter_inch = if scenario.outdoors { 30.0 / f64::from(movement.outdoor_inch) } else { 1.0 };
    let slower = (2.0 / charge.indoors * shorter_inch / movement.rate).max(1.0);
    match action {
        Action::Charge | Action::Set if gap <= REACH => {
            let what = if action == Action::Set { "set a weapon against a charge" } else { "charge" };
            refuse(
                "action",
                format!("cannot {what}: at {feet} feet the foe is already within reach"),
                "set a distance of more than 10 feet, or let it strike",
            )
        }
        Action::Charge if f64::from(gap - REACH) > f64::from(segments * closing) * slower => {
            let cause = format!(
                "cannot charge {feet} feet: a charge must end within reach, and its own covers {} feet in a round",
                pace(troop) * 10 / 12
            );
            refuse(
                "action",
                cause,
                "shorten the distance, or take out the action: it will close, and charge when it can",
            )
        }
        _ if orders.actions.contains(&Action::Set) && troop.set_against == SetAgainst::Never => refuse(
            "action",
            format!("cannot set this weapon against a charge under {}", encounter.rules.name),
            "give it a spear or a spiked pole arm, or the action \"wait\"",
        ),
        _ => Ok(()),
    }
}

/// Whether the first shot or touch that is ordered can reach the foe.
pub fn check_range(encounter: &Encounter, policy: &Policy, who: usize) -> Result<(), Fault> {
    let (troop, combatant) = (&encounter.troops[who], &encounter.scenario.combatants[who]);
    let (action, first) = (policy.orders(who as u16).action(1), policy.first_magic(who as u16).map(usize::from));
    let (name, gap) = (&combatant.name, gap_to_the_foe(encounter, combatant));
    let feet = gap / FOOT;
    let refuse =
        |field, cause: String, mend: &str| Err(combatant.place_of(field).fault(format!("{name} {cause}"), mend));
    let first_magic = combatant.magic[first.unwrap_or(0)..].iter().find(|magic| action.works(magic.item));
    match action {
        Action::Auto | Action::Shoot
            if troop.missile.is_some()
                && (action == Action::Shoot
                    || first_magic.is_none() && troop.melee.is_none() && encounter.last_round == 1)
                && gap > troop.ranges[2] =>
        {
            let weapon = combatant.shooting.as_ref().map_or("", |shooting| &shooting.missile.name);
            refuse(
                "missile",
                format!(
                    "cannot shoot: {feet} feet is beyond the {weapon}'s long range of {} feet",
                    troop.ranges[2] / 12
                ),
                "shorten the distance, or set outdoors = true, where range is in yards",
            )
        }
        _ => match first_magic {
            Some(magic)
                if gap > REACH
                    && (first.is_some() || !magic.is_memorised)
                    && magic.delivery.as_ref().is_some_and(|own| own.reach != Reach::Any) =>
            {
                refuse(
                    "cast",
                    format!("cannot reach a foe with {} at {feet} feet", magic.name),
                    "start it within 10 feet of a foe, or cast another spell first, or list it under `spells`",
                )
            }
            _ => Ok(()),
        },
    }
}

fn note_ignored(encounter: &Encounter, combatant: &Combatant, findings: &Findings) {
    let (scenario, rules) = (&encounter.scenario, &encounter.rules);
    let note = |text: String| findings.note(&combatant.name, text);
    let reads = |fact| rules.timing.reads(fact);
    let times_its_spells = reads(Fact::Time) || combatant.magic.iter().any(|magic| magic.time > Some(10));
    let by_the_ruleset = [
        ("speed", reads(Fact::Speed)),
        ("length", reads(Fact::Length)),
        ("delay", reads(Fact::Delay)),
        ("initiative_bonus", reads(Fact::Bonus)),
        ("casting_time", times_its_spells),
        ("casting_bonus", times_its_spells),
        ("activation_time", reads(Fact::Time)),
        ("armour", rules.options.attacks.against_armour || !combatant.gives("ac")),
        ("iaijutsu", rules.options.surprise.contest),
        ("moves_back", rules.options.movement.back_after_acting),
    ];
    for (field, _) in by_the_ruleset.iter().filter(|(field, used)| !used && combatant.gives(field)) {
        note(format!("{} ignores {field}", rules.name));
    }
    let of_weapon = combatant.melee.iter().flat_map(|melee| &melee.weapon).flat_map(|weapon| &weapon.numbers);
    let of_missile = combatant.shooting.iter().flat_map(|own| &own.missile.numbers).filter(|(name, _)| name != "speed");
    for (number, _) in combatant
        .numbers
        .iter()
        .chain(of_weapon)
        .chain(of_missile)
        .filter(|(name, _)| rules.timing.numbers.iter().all(|(known, _)| known != name))
    {
        note(format!("{} has no [numbers] entry for {number}, and ignores it", rules.name));
    }
    // The bestiary and stat blocks give these whether or not they are wanted.
    let weight =
        if combatant.gives("monster") || combatant.gives("statblock") { Weight::Detail } else { Weight::Warning };
    let by_a_switch = [
        ("surprise", scenario.surprise, &["surprises_on", "surprised_on", "iaijutsu"][..]),
        ("morale", scenario.morale, &["morale", "loyalty"]),
    ];
    for (switch, _, fields) in by_a_switch.iter().filter(|(_, on, _)| !on) {
        fields.iter().filter(|field| combatant.gives(field)).for_each(|field| {
            findings.weigh(weight, &combatant.name, format!("{field} is ignored without {switch} = true"))
        });
    }
    if let Some((score, dice)) = nerve::own_score(combatant).filter(|_| scenario.morale) {
        let ours = rules.options.morale.roll;
        if combatant.role == Role::Player {
            note("player characters never check morale".to_owned());
        } else if dice != ours {
            findings.detail(
                &combatant.name,
                format!("a morale of {score} on {dice} is taken as {} on {ours}", nerve::converted(score, dice, ours)),
            );
        }
    }
    for kind in
        Kind::ALL.into_iter().filter(|&kind| combatant.is_in_doubt(kind, scenario.on_side(combatant.side.other())))
    {
        let (field, is) = (kind.name(), combatant.is(kind));
        note(format!("assumed {field} = {is}, on which a foe's magic depends; give `{field}` if that is wrong"));
    }
    if scenario.morale && combatant.gives("loyalty") && combatant.role != Role::Hireling {
        note("loyalty is ignored without role = \"hireling\"".to_owned());
    }

    if [combatant.cover, combatant.concealment].iter().any(|percent| ![0, 25, 50, 75, 90].contains(percent)) {
        note("cover and concealment are rounded down to 25, 50, 75 or 90 percent".to_owned());
    }
}
