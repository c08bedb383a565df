//! The events that are told in a line of their own.

use super::{Narrator, feet};
use crate::engine::log::{Event, KeptBack};
use crate::engine::{Id, Miss, MoraleResult};
use crate::names::counted;
use crate::rules::CreatureFact;
use crate::scenario::Item;
use crate::sides::Side;
use crate::tables::Reaction;

impl Narrator<'_> {
    /// The events that are each a line to themselves.
    pub(super) fn remark(&self, event: &Event) -> Option<String> {
        let (encounter, name) = (self.encounter, |id: Id| self.names.spoken(id));
        let (scenario, options) = (&encounter.scenario, &encounter.rules.options);
        let hit = |is_hit: bool| if is_hit { "a hit" } else { "a miss" };
        Some(match *event {
            Event::Round { .. }
            | Event::Positions(_)
            | Event::Declares { .. }
            | Event::Initiative(_)
            | Event::Moves(_)
            | Event::Halts { .. }
            | Event::StrikesNoBlow { .. }
            | Event::Timed { .. }
            | Event::MovesOn { .. }
            | Event::Acts { .. }
            | Event::Damage { .. }
            | Event::RoundEnds
            | Event::Becomes { .. } => return None,
            Event::Between(ref happening) => super::day::happening(encounter, self.names, happening),
            Event::HitPoints { troop, roll, ref points } => {
                let points: Vec<String> = points.iter().map(i32::to_string).collect();
                format!("Hit points for {} ({roll}): {}.", scenario.combatants[troop].name, points.join(", "))
            }
            Event::CloseToSurprise { side, percent, roll } => {
                format!(
                    "That face surprises {} {percent}% of the time, and the percentile dice show {roll}.",
                    scenario.sides[side]
                )
            }
            Event::Surprise { rolls, lost } => {
                let cost = |lost| {
                    if options.surprise.whole_round { "a whole round".to_owned() } else { counted(lost, "segment") }
                };
                let caught = Side::BOTH.into_iter().filter(|&side| lost[side] > 0);
                let costs: Vec<String> =
                    caught.map(|side| format!("{} {}", scenario.sides[side], cost(lost[side]))).collect();
                let verdict = if costs.is_empty() {
                    "neither side gains".to_owned()
                } else {
                    format!("it costs {}", costs.join(" and "))
                };
                format!(
                    "Surprise: {} {}, {} {}; {verdict}.",
                    scenario.sides.0[0], rolls.0[0], scenario.sides.0[1], rolls.0[1]
                )
            }
            Event::QuickToRecover { troop, segments } => {
                format!(
                    "Dexterity makes that {} for {}.",
                    counted(segments, "segment"),
                    scenario.combatants[troop].name
                )
            }
            Event::PicksAtRandom { actor, target } => format!("{} picks {} at random.", name(actor), name(target)),
            Event::RollsOnset { actor, magic, roll, segments } => {
                format!("{}'s {} takes {segments} segments (a roll of {roll}).", name(actor), self.magic(actor, magic))
            }
            Event::Reloads { actor } => format!("{} reloads.", name(actor)),
            Event::GetsReady { actor } => format!("{} gets ready.", name(actor)),
            Event::RollsForTiming { actor, sides, face } => {
                format!("{} rolls {face} on a d{sides} for timing.", name(actor))
            }
            Event::MovesBack { actor, by, from_segment } => {
                format!("{} moves back {} feet, from segment {from_segment}.", name(actor), feet(by))
            }
            Event::ChangesWeapons { actor } => format!("{} is caught in melee, and changes weapons.", name(actor)),
            Event::LosesAction { actor, activity, clause } => {
                let clause = &encounter.rules.timing.clauses[usize::from(clause)];
                let why = if clause.skip { &clause.why } else { "it would fall after segment 10" };
                format!("{} loses a {}: {why}.", name(actor), activity.name())
            }
            Event::RunsOn { actor, activity } => {
                format!("{}'s {} runs on into the next round.", name(actor), activity.name())
            }
            Event::KeepsCasting { actor, magic, segments_left } => {
                format!(
                    "{} goes on with {}: {} to go.",
                    name(actor),
                    self.magic(actor, magic),
                    counted(segments_left, "segment")
                )
            }
            Event::HoldsSpell { actor, reached_by } => {
                format!("{} is reached by {}, and holds the spell.", name(actor), name(reached_by))
            }
            Event::NoFreeAttack { actor, target } => {
                format!("{} has recovered, and {} gets no free attack.", name(target), name(actor))
            }
            Event::Backstabs { to_hit, times } => {
                format!("A backstab: {to_hit:+} to hit, and {times} times the damage.")
            }
            Event::Outflanks { target, is_behind: false } => {
                format!("It comes from the flank, where {} has no shield or Dexterity.", name(target))
            }
            Event::Outflanks { target, is_behind: true } => format!(
                "It comes from behind, at {:+}, where {} has no shield or Dexterity.",
                options.attacks.rear_to_hit,
                name(target)
            ),
            Event::ShieldIsSlung { target } => {
                format!("{} has both hands on a bow, and no use of a shield.", name(target))
            }
            Event::PastTheShield { target, stops } => format!(
                "{}'s shield has met its {} this round, and does not count.",
                name(target),
                counted(stops, "attack")
            ),
            Event::Pursued { actor, pursuer, is_caught: false } => {
                format!("{} runs, but {} is faster and gives chase.", name(actor), name(pursuer))
            }
            Event::Pursued { actor, pursuer, is_caught: true } => format!(
                "{} runs, but {} is faster: it is caught from behind, and must turn to fight.",
                name(actor),
                name(pursuer)
            ),
            Event::Binds { actor, friend } => format!("{} binds the wounds of {}.", name(actor), name(friend)),
            Event::Rouses { actor, sleeper } => format!("{} shakes {} awake.", name(actor), name(sleeper)),
            Event::RunsOut { actor } => format!("That was {}'s last missile.", name(actor)),
            Event::Draws { owner, store, left } => {
                let store = &encounter.combatant(owner).outfit.stores[usize::from(store)];
                match (store.has_charges, left) {
                    (true, 0) => format!("That leaves no charges in the {}.", store.name),
                    (true, _) => {
                        format!("That leaves {} in the {}.", crate::names::counted(left, "charge"), store.name)
                    }
                    (false, 0) => format!("That was {}'s last.", name(owner)),
                    (false, _) => format!("{} has {left} more.", name(owner)),
                }
            }
            Event::MayMisread { percent, roll } => {
                let result = if roll <= percent { "it fails" } else { "it works" };
                format!("It is misread {percent}% of the time, and the roll is {roll}: {result}.")
            }
            Event::KeepsItem { actor, magic, why } => {
                let why = match why {
                    KeptBack::InMelee => "its mark is now in melee",
                    KeptBack::OutOfRange => "no foe who is still in the fight is within its range",
                };
                let magic = &encounter.combatant(actor).magic[usize::from(magic)];
                format!("{} does not use the {}: {why}.", name(actor), magic.name)
            }
            Event::FlaskLands { feet, is_near } => {
                let how = if is_near { "near enough to splash" } else { "too far to splash" };
                format!("It lands {feet} {} off, {how}.", if feet == 1 { "foot" } else { "feet" })
            }
            Event::HoldsFire { actor, target } => {
                format!("{} holds a shot: {} is now in melee with a friend.", name(actor), name(target))
            }
            Event::NoRoomToShoot { actor } => format!("{} loses a shot: a foe has come too near for it.", name(actor)),
            Event::Strays { target } => format!("The shot goes into the melee, and flies at {}.", name(target)),
            Event::AtRange { inches, to_hit: to_hit @ ..0, times: 1 } => {
                format!("At {} feet the range costs {}.", feet(inches), -to_hit)
            }
            Event::AtRange { inches, to_hit, times } => {
                format!(
                    "At {} feet it is {to_hit:+} to hit{}.",
                    feet(inches),
                    if times > 1 { ", for double damage" } else { "" }
                )
            }
            Event::ExtraBlow { actor, target } => format!("{} strikes again, at {}.", name(actor), name(target)),
            Event::TurnsAside { actor, from, to } => {
                let instead = to.map_or("has nobody else to attack".to_owned(), |to| format!("turns on {}", name(to)));
                format!("{} leaves {} alone, and {instead}.", name(actor), name(from))
            }
            Event::LashesOut { actor, target } => format!("{} lashes out at {}.", name(actor), name(target)),
            Event::Stays { feet_across } => format!("It stays on the spot, {feet_across} feet across."),
            Event::RaisesAWall { caster, inches, is_solid, rounds } => format!(
                "The wall stands {} feet from {}, {}. {}",
                feet(inches),
                name(caster),
                rounds.map_or("for good".to_owned(), |rounds| format!("for {}", counted(rounds, "round"))),
                if is_solid { "Nothing passes it." } else { "Nothing can be aimed through it." }
            ),
            Event::StopsAtAWall { figure } => format!("{} stops short of the wall.", name(figure)),
            Event::StaysIn { figure, source, is_a_wall: false } => {
                format!("As the round ends, {} is in the spell that {} left there.", name(figure), name(source))
            }
            Event::StaysIn { figure, .. } => format!("As the round ends, {} is in the heat of the wall.", name(figure)),
            Event::LeavesTheHeat { figure } => format!("{} draws back out of it.", name(figure)),
            Event::WallEnds { caster } => format!("{}'s wall is gone.", name(caster)),
            Event::Misses(Miss::GoneRound) => "The wall does not shut the way, and the foe can go round it.".to_owned(),
            Event::Misses(Miss::NoClearGround) => {
                "Nothing comes of it: there is no clear ground in range for a wall between friend and foe.".to_owned()
            }
            Event::Summons { summoner, ref figures, .. } if figures.is_empty() => {
                format!("Nothing answers {}'s call.", name(summoner))
            }
            Event::Summons { ref figures, comes_in, .. } => {
                format!("{} will come in round {}.", self.names.several(figures), self.round + comes_in)
            }
            Event::Arrive { ref figures } => {
                let verb = if figures.len() == 1 { "joins" } else { "join" };
                format!("As the round ends, {} {verb} the fight.", self.names.several(figures))
            }
            Event::Depart { ref figures } => format!("The spell runs out for {}.", self.names.several(figures)),
            Event::Lull => "There is nobody to fight until more come.".to_owned(),
            Event::LosesConcentration { caster } => format!("That breaks {}'s concentration.", name(caster)),
            Event::ComesInto { figure, source, is_a_wall: true } => {
                format!("{} goes through {}'s wall.", name(figure), name(source))
            }
            Event::ComesInto { figure, source, .. } => {
                format!("{} meets the spell that {} left there.", name(figure), name(source))
            }
            Event::Explodes { sides, face } => format!("The d{sides} is rolled again, and adds {face}."),
            Event::Instead { points: 0 } => "The hit comes to nothing.".to_owned(),
            Event::Instead { points } => format!("The hit does {points} instead."),
            Event::RollsDamageFirst { actor, points } => {
                format!("{} rolls {points} for damage, should it hit.", name(actor))
            }
            Event::Bleeds { figure, left, dies } => {
                format!("{} is at {left}{}.", name(figure), if dies { ", and dies" } else { ", and dying" })
            }
            Event::PartingBlow { actor, target } => {
                format!("{} has a free blow at {}'s back.", name(actor), name(target))
            }
            Event::AttackRoll { needed, check, .. } => {
                format!("Needs {needed} and rolls {}: {}.", check.face, hit(check.made))
            }
            Event::HitsTheHelpless { target } => format!("{} is helpless, so no roll is needed: a hit.", name(target)),
            Event::TouchRoll { target, needed, check } => {
                format!("Needs {needed} to touch {} and rolls {}: {}.", name(target), check.face, hit(check.made))
            }
            Event::Save { figure, needed, check } => {
                format!(
                    "{} needs {needed} to save and rolls {}: {}.",
                    name(figure),
                    check.face,
                    if check.made { "saves" } else { "fails" }
                )
            }
            Event::Unharmed { figure, ward: None } => format!("{} is proof against it.", name(figure)),
            Event::Unharmed { figure, ward: Some(which) } => {
                let how = if encounter.traits[which].modifiers.overhead { "out of reach" } else { "safe from it" };
                format!("{} is {}, and so {how}.", name(figure), self.trait_name(which))
            }
            Event::Scarred { figure } => format!("The harm to {} will not heal.", name(figure)),
            Event::Healed { figure, left: left @ 1.. } => format!("{} is healed, and has {left}.", name(figure)),
            Event::Healed { figure, left } => format!("{} is healed, but is still down, at {left}.", name(figure)),
            Event::RollsPoints { roll, points } => format!("{roll} comes to {points}."),
            Event::Lingers { victim, source, roll, is_a_grip: true } => {
                format!("As the round ends, {} keeps its hold on {}: {roll}.", name(source), name(victim))
            }
            Event::Lingers { victim, source, roll, .. } => {
                format!("As the round ends, {}'s work goes on harming {}: {roll}.", name(source), name(victim))
            }
            Event::Turns { kind, turning, check, number } => {
                let roll = if turning.needed > 1 {
                    format!("needs {} and rolls {}", turning.needed, check.face)
                } else {
                    "needs no roll".to_owned()
                };
                let fate = if turning.destroys { "destroyed" } else { "turned" };
                let result = if check.made {
                    format!("{} makes it up to {number} {fate}", turning.number)
                } else {
                    "a failure, and the last try".to_owned()
                };
                format!("Against a {} it {roll}: {result}.", kind.name)
            }
            Event::Resists { figure, percent, roll } => {
                format!(
                    "{} resists {percent}% of the time, and rolls {roll}: {}.",
                    name(figure),
                    if roll <= percent { "no effect" } else { "it gets through" }
                )
            }
            Event::Drained { figure, levels, left } => {
                format!("{} loses {}, and has {left}.", name(figure), crate::names::counted(levels, "level"))
            }
            Event::Sapped { figure, points, left } => {
                format!("{} loses {} of Strength, and has {left}.", name(figure), counted(points, "point"))
            }
            Event::CannotTurn => "There is no foe in range that it can turn.".to_owned(),
            Event::Misses(Miss::OutOfRange) => "No foe who is still in the fight is within its range.".to_owned(),
            Event::Misses(Miss::FriendsInTheWay) => {
                "It goes off wide: wherever it caught a foe, it would catch a friend or its caster.".to_owned()
            }
            Event::Misses(Miss::Lacks(lacking)) => format!("Nothing comes of it: it {}.", lacking.needs()),
            Event::Misses(Miss::AffectsNobody) => "It affects nobody.".to_owned(),
            Event::Triggers { owner, which, is_a_condition: false } => {
                let ability = self.trait_name(which);
                // "Aldric's grace", and not "Aldric's paladin's grace".
                let ability = ability.split_once("'s ").map_or(&*ability, |(_, rest)| rest);
                format!("{}'s {ability} comes into play.", name(owner))
            }
            Event::Triggers { owner, which, is_a_condition: true } => {
                format!("{} is still {}.", name(owner), self.trait_name(which))
            }
            Event::Keeps { figure, which, number } => {
                format!("For {}, {}: {number}.", name(figure), scenario.traits[which].tally_means()?)
            }
            Event::Dispels { figure, condition, level, roll, ends } => format!(
                "{} is {} by magic of level {level}{}: that magic {}.",
                name(figure),
                self.trait_name(condition),
                roll.map_or(String::new(), |roll| format!(", and the dice show {roll}")),
                if ends { "is undone" } else { "holds" }
            ),
            Event::Gains { figure, condition } => format!("{} is {}.", name(figure), self.trait_name(condition)),
            Event::Sheds { figure, condition } => {
                format!("{} is no longer {}.", name(figure), self.trait_name(condition))
            }
            Event::RollsToKeepSpell { caster, face } => format!("{} rolls {face} to keep the spell.", name(caster)),
            Event::KeepsSpell { caster } => format!("{} keeps the spell.", name(caster)),
            Event::LosesSpell { caster, magic, .. } => match encounter.combatant(caster).magic[usize::from(magic)].item
            {
                Item::Wand | Item::Staff | Item::Rod | Item::Other => {
                    format!("{} does not get to use the {}.", name(caster), self.magic(caster, magic))
                }
                _ => format!("{} loses {}.", name(caster), self.magic(caster, magic)),
            },
            Event::Morale { ref members, check, roll, added, score, result } => {
                let can_speak = |&id: &Id| encounter.troop(id).facts[CreatureFact::Understands as usize] != 0.0;
                let result = match result {
                    MoraleResult::Holds => "it holds",
                    MoraleResult::FightingWithdrawal => "a fighting withdrawal",
                    MoraleResult::Retreat => "a retreat",
                    MoraleResult::Panic => "flight in panic",
                    MoraleResult::Surrender if members.iter().all(can_speak) => "surrender",
                    MoraleResult::Surrender => "a cowering halt",
                };
                let (who, why) = (self.names.several(members), &options.morale.checks[check].why);
                format!("Morale of {who} ({why}): {roll}{added:+} against {score}, so {result}.")
            }
            Event::Flees { actor } => format!("{} flees.", name(actor)),
            Event::CannotParley { actor } => format!("{} cannot parley without the initiative.", name(actor)),
            Event::Parleys { speaker, roll, added, band } => {
                let reaction = &Reaction::bands()[band];
                let ends = if reaction.ends_fight { " The fight is off." } else { "" };
                format!(
                    "{} parleys and rolls {roll}{added:+}: the answer is {}.{ends}",
                    name(speaker),
                    reaction.name.replace('_', " ")
                )
            }
            Event::Stalemate => "Nothing that anyone left does can come to anything, so it is a draw.".to_owned(),
        })
    }
}
