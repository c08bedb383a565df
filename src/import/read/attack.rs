//! Attacks, damage and weapons, which stat blocks share out between two labels in many ways.

use super::blow::{Blow, MOST_BLOWS};
use super::draft::Draft;
use super::gear::{self, Arm};
use super::pairing::{joined, name_damage};
use super::{abilities, ammunition, roll, routine, totals};
use crate::dice::Roll;
use crate::import::find::{Entry, Record};
use crate::import::label::{self, Label};
use crate::import::text::{after_word, bare, number, number_after, split_outside};
use crate::import::words::{WORDS, is_nil};

pub const NO_DAMAGE: &str = "attacks whose damage is not given";
pub const NO_WEAPON: &str = "no weapon is named: give a `weapon`";

/// The values of the labels, kept until the rest of the combatant is known.
#[derive(Default)]
pub struct Attack {
    attacks: Option<String>,
    damage: Option<String>,
    missile: Option<String>,
    /// The number is of whole routines, as in a scenario, even for a monster.
    counts_routines: bool,
}

impl Attack {
    pub fn keep(&mut self, label: Label, entry: &Entry, value: &str, record: &Record, draft: &mut Draft) {
        self.counts_routines |= record.is_row && label::key(&entry.spelling) == "attacks";
        let slot = match label {
            Label::Attacks => &mut self.attacks,
            Label::Damage => &mut self.damage,
            _ => &mut self.missile,
        };
        match slot {
            Some(_) => draft.not_used(&entry.whole()),
            None => *slot = Some(value.to_owned()),
        }
    }

    /// Sets `attacks`, `damage`, `weapon` and `missile`, given remarks that may list gear.
    pub fn settle(mut self, mut remarks: Vec<String>, draft: &mut Draft) {
        // `1 bite or 1 tail. 5d4 (bite), 1d8 (tail)`
        let sentences =
            self.attacks.as_deref().and_then(|text| text.split_once(". ")).filter(|(_, second)| roll::starts(second));
        if let Some((attacks, damage)) = sentences.filter(|_| self.damage.is_none()) {
            (self.attacks, self.damage) = (Some(attacks.to_owned()), Some(damage.to_owned()));
        }
        if self.damage.is_none() && !self.attacks.as_deref().is_some_and(roll::has_dice) {
            self.damage = remarks.iter_mut().find_map(|remark| take_damage(remark, draft));
        }
        let missiles = ammunition::take_from(self.missile.as_deref().unwrap_or_default(), draft);
        for blow in routine::choices(&missiles, false).iter().flatten() {
            shoot(blow, draft);
        }
        let (stated, blows) = self.blows(draft);
        let mut dice: Vec<Roll> = blows
            .iter()
            .flat_map(|blow| blow.dice.into_iter().cycle().take(blow.times.unwrap_or(1) as usize))
            .collect();
        let arms: Vec<&Arm> = blows.iter().filter_map(|blow| blow.arm.as_ref()).collect();
        let has_claws = blows.iter().any(|blow| blow.is_natural && !blow.is_armed);
        let wields = dice.windows(2).all(|pair| pair[0] == pair[1]) && !has_claws;
        // When claws do the damage, a sword that is listed is not drawn.
        let mut spare = Draft::at(draft.line);
        ["hd", "class"]
            .into_iter()
            .for_each(|field| draft.get(field).into_iter().for_each(|own| spare.set(field, own.clone())));
        spare.must_be_known.clone_from(&draft.must_be_known);
        let holder = if wields { &mut *draft } else { &mut spare };
        holder.is_weapon_chosen |= !arms.is_empty() || !dice.is_empty();
        arms.iter().for_each(|arm| arm.wield(holder));
        remarks.iter().for_each(|remark| gear::read_remarks(remark, holder));
        if let Some(weapon) = spare.remove("weapon") {
            draft.not_used(&format!("the speed and length of {weapon}"));
        }
        draft.fill_from(spare);
        let arm = draft.text("weapon").and_then(Arm::find_any);
        let is_armed = blows.iter().any(|blow| blow.is_armed);
        let by_weapon = wields && (is_armed || arm.is_some() || draft.has("class"));
        self.count_routines(stated, &mut dice, by_weapon, draft);
        let plus = blows.first().map_or(0, |blow| blow.plus);
        set_damage(&dice, arm.as_ref(), plus, draft);
        if arm.is_some() || !dice.is_empty() || draft.has("monster") {
        } else if draft.has("missile") {
            if !self.counts_routines && draft.remove("attacks").is_some() {
                draft.note("the tables give the rate of fire, and not the attacks listed".to_owned());
            }
        } else if is_armed {
            // This trait holds the fight back until there is a weapon.
            abilities::list(&WORDS.any_weapon[1], false, draft);
            draft.doubt(NO_WEAPON.to_owned());
        } else if stated.is_some_and(|count| count > 0) && !draft.has("not_simulated") {
            draft.not_simulated(NO_DAMAGE);
        }
    }

    /// How many attacks are stated, and the blows of the routine.
    fn blows(&self, draft: &mut Draft) -> (Option<i32>, Vec<Blow>) {
        let (rate, described) = rate(self.attacks.as_deref().unwrap_or_default(), draft);
        // In `3 (1/1/1d2)` the brackets hold damage, and in `3 (2 claws, bite)` names.
        let first = bare(described).split('/').next().unwrap_or_default();
        let is_damage = rate.is_some() && number(first).is_some() && Blow::read(first, true).dice.is_some();
        let mut described = routine::choices(described, is_damage);
        let mut damage = routine::choices(self.damage.as_deref().unwrap_or_default(), true);
        name_damage(&mut described, &mut damage);
        // Choices of attack need not be in the order of their damage.
        let blows_in = |choice: &Vec<Blow>| choice.iter().map(|blow| blow.times.unwrap_or(1)).sum::<i32>();
        if let Some(at) = described.iter().position(|choice| damage.first().map(blows_in) == Some(blows_in(choice))) {
            described[..=at].rotate_right(1);
        }
        let [mut described, mut damage] = [described, damage].map(|choices| choose(choices, draft));
        let is_counted = described.len() > 1 || described.iter().any(|blow| blow.times.is_some());
        let stated = rate
            .or(is_counted.then(|| described.iter().map(|blow| blow.times.unwrap_or(1)).sum::<i32>().min(MOST_BLOWS)));
        // `2 claws, 1 bite` with `1d4, 1d8`
        let mut blows = if described.len() == damage.len()
            && (described.len() > 1 || described.iter().all(Blow::is_vague))
        {
            described.into_iter().zip(damage).map(|(described, damage)| joined(described, damage)).collect()
        } else if damage.iter().any(|blow| blow.dice.is_some()) && described.iter().all(|blow| blow.dice.is_none()) {
            for (blow, twin) in damage.iter_mut().zip(described.iter().cycle()) {
                *blow = joined(Blow { times: None, ..twin.clone() }, blow.clone());
            }
            damage
        } else {
            described.append(&mut damage);
            described
        };
        blows.iter_mut().for_each(|blow| tell(blow, draft));
        place_poison(&blows, draft);
        let has_others = blows.iter().any(|blow| blow.dice.is_some());
        for blow in blows.iter_mut().filter(|blow| has_others && blow.dice.is_none()) {
            blow.dice =
                blow.arm.as_ref().and_then(|arm| arm.melee?.damage).filter(|_| stated.is_some_and(|count| count > 1));
            if blow.dice.is_none()
                && blow.arm.is_none()
                && blow.riders.is_empty()
                && (blow.is_natural || blow.times.is_some() || blow.is_armed && is_counted)
            {
                draft.not_simulated(&format!("{}, whose damage is not given", blow.text));
            }
        }
        // These are a choice of weapons, or one weapon against man-sized and large foes.
        let is_choice = stated.is_none_or(|count| count == 1) && blows.iter().all(|blow| blow.arm.is_some());
        let is_pair = stated == Some(1)
            && !self.counts_routines
            && blows.len() == 2
            && blows.iter().all(|blow| blow.times.is_none());
        if (is_pair || is_choice) && blows.iter().filter(|blow| blow.dice.is_some()).count() > 1 {
            draft.doubt(format!("there is one attack, so only {} is used", blows[0].text));
            blows[1..].iter_mut().for_each(|blow| blow.dice = None);
        }
        // Attacks that are listed without damage have been reported, and must not be given another's.
        let with_dice = blows.iter().filter(|blow| blow.dice.is_some()).map(|blow| blow.times.unwrap_or(1));
        let is_short = rate.is_none() && has_others && blows.iter().any(|blow| blow.dice.is_none());
        (if is_short { Some(with_dice.sum()) } else { stated }, blows)
    }

    /// Blows with a weapon are a routine each, but a monster's are one together (DMG 62).
    fn count_routines(&self, stated: Option<i32>, dice: &mut Vec<Roll>, by_weapon: bool, draft: &mut Draft) {
        let struck = dice.len() as i32;
        let count = stated.unwrap_or(struck.max(1));
        let mut routines = 1;
        if count == 0 {
            dice.clear();
        } else if by_weapon && !(self.counts_routines && struck > 1) {
            routines = count.max(struck);
            dice.truncate(1);
        } else if count == struck || struck == 0 && !draft.has("monster") && !draft.has("missile") {
            // The attacks are the blows listed.
        } else if self.counts_routines || struck == 0 {
            routines = count;
        } else if let [each] = dice[..] {
            *dice = vec![each; count as usize];
            draft.note(format!("{count} attacks of {each} are one routine"));
        } else {
            draft.doubt(format!("its attacks number {count}, and the {struck} that have damage are used"));
            if count > struck {
                draft.not_simulated(NO_DAMAGE);
            }
        }
        if routines > 1 {
            draft.set("attacks", routines);
        }
    }
}

/// The first choice that does damage in melee. Missiles and abilities are taken from them all.
fn choose(choices: Vec<Vec<Blow>>, draft: &mut Draft) -> Vec<Blow> {
    let is_blow = |blow: &Blow| !blow.is_missile() && blow.as_ability().is_none();
    let has = |test: &dyn Fn(&Blow) -> bool| {
        choices.iter().position(|choice| choice.iter().any(|blow| is_blow(blow) && test(blow)))
    };
    let chosen = has(&|blow| !blow.is_vague()).or(has(&|_| true));
    let mut routine = Vec::new();
    for (nth, choice) in choices.into_iter().enumerate() {
        // In `1-6/1-6 (short bow)` both are shots.
        let are_shots = choice.last().is_some_and(Blow::is_missile)
            && choice
                .iter()
                .all(|blow| blow.is_missile() || blow.name.is_empty() && blow.dice == choice[choice.len() - 1].dice);
        for blow in choice.into_iter().filter(|blow| !are_shots || blow.is_missile()) {
            let is_only_attack = chosen.is_none()
                && nth == 0
                && blow.dice.is_some()
                && blow.as_ability().is_some_and(|own| !abilities::is_known(&own));
            match blow.as_ability().filter(|_| !is_only_attack) {
                Some(ability) => abilities::rider(&ability, draft),
                None if blow.is_missile() => shoot(&blow, draft),
                None if chosen == Some(nth) || is_only_attack => routine.push(blow),
                None if blow.is_armed || blow.is_natural || blow.name.is_empty() => {
                    draft.not_used(&format!("or {}", blow.text))
                }
                None => abilities::rider(&blow.text, draft),
            }
        }
    }
    routine
}

fn shoot(blow: &Blow, draft: &mut Draft) {
    let name = blow.arm.as_ref().map(|arm| arm.name).and_then(crate::tables::Missile::find);
    match (&blow.arm, name) {
        (Some(arm), Some(missile)) => {
            arm.shoot(missile, draft);
            if blow.dice.is_some_and(|dice| dice != missile.damage) || blow.times.is_some_and(|times| times > 1) {
                draft.note(format!("{}: the tables give its damage and rate of fire", blow.text));
            }
            blow.riders.iter().for_each(|rider| draft.not_simulated(&format!("{rider} ({})", missile.name)));
        }
        _ => abilities::rider(&blow.as_ability().unwrap_or(blow.text.clone()), draft),
    }
}

/// Hands on what is said of a blow that is used. One that only carries an ability does no damage.
fn tell(blow: &mut Blow, draft: &mut Draft) {
    blow.notes.iter().for_each(|note| draft.note(note.clone()));
    if WORDS.uncounted.iter().any(|words| blow.text.contains(words)) {
        draft.not_simulated(&blow.text);
    }
    blow.not_used.iter().for_each(|text| draft.not_used(text));
    blow.faults.iter().for_each(|cause| draft.fault(cause, "write a range like 2-8, or dice like 2d4"));
    for rider in &blow.riders {
        for unused in gear::read(rider, draft) {
            abilities::rider(&unused, draft);
        }
    }
    if blow.is_vague() && !blow.is_armed {
        if blow.riders.iter().any(|rider| abilities::is_known(rider)) {
            blow.dice = Some(Roll::fixed(0));
        } else if blow.riders.is_empty() && !blow.is_natural && !blow.name.is_empty() {
            blow.riders.push(blow.text.clone());
            abilities::rider(&blow.text, draft);
        }
    }
}

/// Says which blows are poisoned, since plain poison is taken to be in the last.
fn place_poison(blows: &[Blow], draft: &mut Draft) {
    let [plain, first, every] = &WORDS.poisons;
    let is_poisoned = |blow: &Blow| blow.riders.iter().any(|rider| rider.eq_ignore_ascii_case(plain));
    let strikes = blows.iter().filter(|blow| blow.dice.is_some());
    let poisoned: Vec<bool> =
        strikes.flat_map(|blow| vec![is_poisoned(blow); blow.times.unwrap_or(1) as usize]).collect();
    let wording = match &poisoned[..] {
        [true, rest @ ..] if !rest.is_empty() && !rest.contains(&false) => every,
        [true, rest @ ..] if !rest.is_empty() && !rest.contains(&true) => first,
        _ => return,
    };
    if draft.list("traits").any(|own| own == plain) {
        draft.retain("traits", |own| own != plain);
        draft.push("traits", wording);
        draft.described.push(wording.clone());
    }
}

/// Takes the first item that gives damage out of a list that has no label: `club 1d10`, `1d6`.
fn take_damage(remark: &mut String, draft: &mut Draft) -> Option<String> {
    let mut items = gear::items(bare(remark), &[",", ";"]);
    let is_named = |item: &String| {
        let blow = Blow::read(item, false);
        let says_so = item.ends_with("damage") || item.ends_with("dmg");
        roll::has_dice(item) && item.split(' ').count() <= 4 && (blow.is_armed || blow.is_natural || says_so)
    };
    let damage = match items.iter().position(is_named) {
        Some(at) => items.remove(at),
        None => {
            let is_dice = |word: &str| {
                word.contains('d') && split_outside(word, &["/"]).iter().all(|own| roll::after(own) == Some(""))
            };
            let item =
                items.iter_mut().find(|item| item.split(' ').next().is_some_and(is_dice) && !draft.has("monster"))?;
            let dice: String = item.drain(..item.find(' ').unwrap_or(item.len())).collect();
            draft.note(format!("{dice} has no label, and is taken as its damage"));
            dice
        }
    };
    *remark = items.join(", ");
    Some(damage)
}

/// Sets the damage, unless it is only what the weapon does anyway. `plus` is a bonus that is printed apart.
fn set_damage(dice: &[Roll], arm: Option<&Arm>, plus: i32, draft: &mut Draft) {
    let usual = arm.and_then(|arm| arm.melee?.damage);
    let mut dice: Vec<Roll> = if dice.is_empty() && plus != 0 { usual.into_iter().collect() } else { dice.to_vec() };
    if dice.is_empty() && plus != 0 {
        draft.set("damage_bonus", plus);
    }
    dice.iter_mut().for_each(|dice| *dice = dice.raised(plus));
    if let [only] = &mut dice[..] {
        // A printed bonus includes those that the rules add, or that the sheet totals, which must not count twice.
        let [_, added] = totals::added(draft);
        let total = draft.whole("damage_bonus").filter(|total| only.plus >= *total);
        let (amount, causes) =
            total.map_or((added.amount, added.causes()), |total| (total, "its damage bonus".to_owned()));
        // A sheet may show the weapon's own plus and no more.
        let magic = arm.filter(|arm| total.is_none() && usual == Some(only.raised(-arm.plus))).map(|arm| arm.plus);
        let (amount, causes) = magic.map_or((amount, causes), |plus| (plus, "magic".to_owned()));
        if amount != 0 && only.plus != 0 && usual != Some(*only) {
            let printed = format!("damage of {only}");
            *only = only.raised(-amount);
            draft.read_as(&printed, format!("{only} and {amount:+} for {causes}"));
        }
        // Left among the dice, the rest would look like those bonuses still.
        let rest = only.plus - usual.map_or(only.plus, |usual| usual.plus);
        if rest > 0 && added.amount > 0 && only.count > 0 && !draft.has("damage_bonus") {
            *only = only.raised(-rest);
            draft.damage_besides = rest;
        }
        if usual == Some(*only) {
            return;
        }
    }
    if !dice.is_empty() {
        draft.set("damage", dice.iter().map(Roll::to_string).collect::<Vec<_>>().join("/"));
    }
}

/// The number of attacks if it stands alone, and the description that is left.
fn rate<'a>(text: &'a str, draft: &mut Draft) -> (Option<i32>, &'a str) {
    // A label may be printed twice.
    let text = Label::starting(text)
        .filter(|(label, rest)| *label == Label::Attacks && number(rest).is_some())
        .map_or(text, |(_, rest)| rest.trim_start());
    if !text.is_empty() && is_nil(text) {
        return (Some(0), "");
    } else if let Some(rest) = after_word(text, &["1.5", "1,5", "1 1/2"]) {
        draft.set("attacks", "3/2");
        return (None, rest);
    }
    let Some((count, rest)) =
        number(text).filter(|_| !roll::starts(text) || !text.contains('d') && roll::after(text) == Some(""))
    else {
        return (None, text);
    };
    if count > MOST_BLOWS {
        draft.unreadable("a number of attacks", text, "2 or 3/2");
        return (None, "");
    }
    if let Some((rounds, rest)) = number_after(rest, &["/", "per"]).filter(|(_, rest)| !rest.starts_with(['/', 'd'])) {
        let rest = after_word(rest, &["rounds", "round"]).unwrap_or(rest);
        if rounds == 1 {
            return (Some(count), rest);
        }
        draft.set("attacks", format!("{count}/{rounds}"));
        return (None, rest);
    }
    let is_bare = |(_, rest): &(i32, &str)| {
        !rest.trim_start().starts_with(char::is_alphabetic) || after_word(rest, &["x"]).is_some()
    };
    if let Some((_, rest)) = number_after(rest, &["or"]).or(number_after(rest, &["-", "to"])).filter(is_bare) {
        draft.read_as(&format!("{} attacks", &text[..text.len() - rest.len()]), count);
        return (Some(count), after_word(rest, &["x"]).unwrap_or(rest));
    }
    let rest = after_word(rest, &["/round", "/rd", "per round"]).unwrap_or(rest);
    let is_alone = rest.trim_start().chars().next().is_none_or(|next| "([,;".contains(next))
        || after_word(rest, &WORDS.any_weapon[..4]).is_some();
    if is_alone { (Some(count), rest) } else { (None, text) }
}
