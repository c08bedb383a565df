//! Known names: a stat block that bears the name of a bestiary monster takes from it whatever it does not say.
//!
//! The block is given a `monster`, under its own fields. What is left to do here is to keep out what it denies.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::draft::{Draft, as_not_simulated};
use super::paragraphs::Paragraph;
use super::{abilities, attack, head, roll};
use crate::dice::Roll;
use crate::import::Given;
use crate::import::find::Record;
use crate::import::label::{self, Label};
use crate::import::text::{after_word, bare, brief, is_any, small_words};
use crate::import::words::{WORDS, is_nil, stems};
use crate::names;
use crate::scenario::Ability;
use crate::tables::{Armour, Class, HitDice, Kind, Monster, Weapon};

/// In words.
const LONGEST_NAME: usize = 6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    of_a_role: Vec<String>,
    with_classes: Vec<String>,
    differences: Vec<String>,
    neutral: Vec<String>,
    denied_by: BTreeMap<String, Vec<String>>,
    fillers: Vec<String>,
    implies: BTreeMap<String, Vec<String>>,
    subject: Vec<Subject>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Subject {
    starts: Vec<String>,
    /// `attack`, `defence` or nothing.
    is: String,
    add_up: bool,
    is_literal: bool,
    varies: bool,
    is_single: bool,
}

static KNOWN: LazyLock<Known> =
    LazyLock::new(|| toml::from_str(include_str!("../../../data/import/known.toml")).expect("the words are sound"));

pub fn settle(record: &Record, given: Given, draft: &mut Draft) {
    let monster = match given.monster.or(draft.text("monster")) {
        Some(named) => Monster::find(named),
        None if given.has_class => None,
        None => namesake(record, given.name, draft).inspect(|monster| {
            draft.set("monster", monster.name.as_str());
            draft.doubt(format!(
                "it is taken for the bestiary's {}, which gives whatever its entry does not say; if it is not one, give monster = \"{}\"",
                monster.name,
                Monster::NONE
            ));
        }),
    };
    if let Some(monster) = monster {
        keep_its_hit_dice(monster, draft);
        keep_its_figures(record, monster, draft);
        share_abilities(record, monster, draft);
    }
}

/// The monster whose name it bears. A near miss is pointed out.
fn namesake(record: &Record, given_name: Option<&str>, draft: &mut Draft) -> Option<&'static Monster> {
    if draft.has("class") {
        return with_a_class(given_name, draft);
    } else if !draft.has("hd") && ["level", "race", "str", "dex"].iter().any(|field| draft.has(field)) {
        return None;
    }
    let name = draft.text("name").or(given_name)?.to_owned();
    // `Giant (hill)`
    let aside = [&record.head, &record.title].into_iter().find_map(|text| text.split_once('(')?.1.split_once(')'));
    let whole = aside.map(|(inside, _)| format!("{name}, {inside}"));
    let all: Vec<_> =
        whole.iter().chain([&name]).map(String::as_str).chain(given_name).flat_map(called_or_styled).collect();
    let dice = |text: &str| text.parse().ok().map(HitDice::dice);
    let own = draft.text("hd").and_then(dice);
    let is_within = |monster: &&&Monster, times: f64, more: f64| {
        own.zip(dice(&monster.hd)).is_none_or(|(own, its)| own.max(its) <= times * own.min(its) + more)
    };
    let found =
        all.iter().find(|own| is_within(own, 1.0, 0.0)).or_else(|| all.iter().find(|own| is_within(own, 2.0, 1.5)));
    if let Some(found) = found {
        return Some(found);
    } else if let Some(far) = all.first() {
        draft.doubt(hint(far, &format!("its hit dice are far from the bestiary's {}", far.hd)));
    } else if let Some(kin) = kin(&names::words(&name)).filter(|kin| !kin.traits.is_empty()) {
        draft.doubt(hint(kin, "the bestiary has no such name"));
    }
    None
}

/// The monster in `Marsh ghoul` or `Troll matriarch`, but not in `Tiger beetle`.
fn kin(words: &[String]) -> Option<&'static Monster> {
    let cuts = || 1..words.len().min(LONGEST_NAME);
    let first = cuts().rev().find_map(|end| find(&words[..end].join(" ")));
    cuts().find_map(|at| find(&words[at..].join(" "))).or(first.filter(|kin| kin.is(Kind::Animal) != Some(true)))
}

fn hint(monster: &Monster, why: &str) -> String {
    format!("it has only what its entry says, since {why}; give monster = \"{}\" if it is one", monster.name)
}

/// The monster that has a class: `Lich, MU 18`, `Orlo, vampire, MU 9`. A thief may be called Shadow, and be none.
fn with_a_class(given_name: Option<&str>, draft: &mut Draft) -> Option<&'static Monster> {
    let has_a_race = draft.has("race") || draft.is_human;
    let is_more = |own: &&Monster| !own.traits.is_empty() && (!has_a_race || own.is(Kind::Person) != Some(true));
    let first = |text: &str| called_or_styled(text).into_iter().next().filter(is_more);
    let is_fit = |own: &Monster| names::words(&own.name).last().is_some_and(|word| KNOWN.with_classes.contains(word));
    let styled = draft.unread.iter().find_map(|text| Some((text.clone(), first(text).filter(|own| is_fit(own))?)));
    if let Some((text, monster)) = styled {
        draft.read_after_all(&text);
        return Some(monster);
    }
    let monster = draft.text("name").or(given_name).and_then(first)?;
    if draft.has("hd") || is_fit(monster) && (!has_a_race || monster.is(Kind::Undead) == Some(true)) {
        return Some(monster);
    }
    draft.doubt(hint(monster, "it has a class"));
    None
}

/// A monster that is a spell-caster fights by its hit dice, and only casts by its level. A shaman of its tribe does not.
fn keep_its_hit_dice(monster: &Monster, draft: &mut Draft) {
    let class =
        draft.text("class").filter(|own| !own.contains('/')).and_then(Class::find).filter(|own| !own.is_fighter());
    let Some(list) = class.and_then(|own| own.casts_as.as_deref()) else { return };
    if monster.is(Kind::Person) != Some(true) {
        draft.remove("class");
        draft.set("casts_as", list);
        draft.note(format!("it fights by its hit dice, and casts as a {list}"));
    }
}

pub fn find(name: &str) -> Option<&'static Monster> {
    let singular = || name.split(' ').map(names::singular).collect::<Vec<_>>().join(" ");
    Monster::find(name).or_else(|| Monster::find(&singular()))
}

/// The same as [`called`], or else what follows a name of its own: `Count Orlo, vampire`, but not `Spider, wolf`.
fn called_or_styled(name: &str) -> Vec<&'static Monster> {
    let is_a_sort = |word: &String| Monster::all().iter().any(|monster| stems(&monster.name).contains(word));
    let is_styled = |(own, sort): &(&str, &str)| {
        let has_an_article = after_word(sort, &WORDS.articles).is_some();
        sort.starts_with(char::is_lowercase) && (has_an_article || !stems(own).last().is_some_and(is_a_sort))
    };
    let by_the = || name.split_once(" the ").filter(|(own, _)| small_words(own) == 0);
    let mut all = called(name);
    if let Some((_, sort)) = name.split_once(", ").or(name.split_once(" - ")).or_else(by_the).filter(is_styled) {
        all.extend(called(sort));
    }
    all
}

/// The monsters that a name could mean, the closest first: `Orc guards #2` are orc guards, or else orcs.
fn called(name: &str) -> Vec<&'static Monster> {
    let mut words = names::words(name);
    words.retain(|word| word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit()));
    if words.len() > LONGEST_NAME {
        return Vec::new();
    }
    let is_a_role = |word: &String| [word, &names::singular(word)].iter().any(|own| KNOWN.of_a_role.contains(own));
    let roles: u32 = words.iter().zip(0..).map(|(word, at)| u32::from(is_a_role(word)) << at).sum();
    let mut omissions: Vec<u32> = (0..=roles).filter(|omitted| omitted & !roles == 0).collect();
    omissions.sort_by_key(|omitted| omitted.count_ones());
    let without = |omitted: u32| {
        let kept = words.iter().zip(0..).filter(|(_, at)| omitted >> at & 1 == 0);
        kept.map(|(word, _)| word.as_str()).collect::<Vec<_>>().join(" ")
    };
    // The numeral of `Type I demon` is part of its name.
    find(name).into_iter().chain(omissions.into_iter().filter_map(|omitted| find(&without(omitted)))).collect()
}

/// Writes out what the block says without a field, where the monster's field would otherwise stand.
fn keep_its_figures(record: &Record, monster: &Monster, draft: &mut Draft) {
    if let Some(armour) = draft.text("armour").and_then(Armour::find).filter(|_| !draft.has("ac") && draft.has("hd")) {
        draft.set("ac", i32::from(armour.class().0));
    }
    // The Basic game's "chaotic" says nothing against evil.
    let alignment = names::words(record.value(Label::Alignment));
    let is_neutral = alignment.last().is_some_and(|word| is_any(word, &KNOWN.neutral));
    if is_neutral && !draft.has("alignment") && WORDS.morals.iter().any(|moral| monster.alignment.ends_with(moral)) {
        draft.set("alignment", "neutral");
    }
    let prints_dice = roll::has_dice(record.value(Label::Damage));
    let weapon = draft.text("weapon").and_then(|text| Weapon::find(&crate::tables::split_plus(text).0));
    if let Some(dice) =
        weapon.and_then(|own| own.damage).filter(|_| monster.keeps_damage && prints_dice && !draft.has("damage"))
    {
        draft.set("damage", dice.to_string());
    }
    if !draft.has("damage") && !draft.has("weapon") {
        // The monster's blows are the attacks that the block counts.
        if draft.whole("attacks") == Some(monster.damage.split('/').count() as i32) {
            draft.remove("attacks");
        }
        draft.retain("traits", |text| !is_any(text, &WORDS.any_weapon));
        draft.retain("not_simulated", |text| text != attack::NO_DAMAGE);
        draft.take_back(attack::NO_WEAPON);
    }
}

/// The block's "see below" and bare "poison" give way to the monster's abilities, and those to its own figures.
fn share_abilities(record: &Record, monster: &Monster, draft: &mut Draft) {
    let its: Vec<(&str, Option<&Subject>)> =
        monster.traits.split_terminator(';').map(|own| (own, subject(own))).collect();
    let has_abilities = its.iter().any(|(own, _)| !own.starts_with("counts as")) || !monster.not_simulated.is_empty();
    let listed = || draft.list("traits").chain(draft.list("not_simulated"));
    let mentioned: Vec<&Subject> = listed().filter_map(subject).collect();
    let is_covered = |text: &str| {
        let is_its_own =
            subject(text).is_some_and(|about| about.is_literal) || draft.described.iter().any(|own| own == text);
        let says_no_more = |&(own, _): &(&str, _)| !is_its_own && tells_of(text, own);
        let is_told_of = |paragraph: &Paragraph| {
            as_not_simulated(paragraph.name()) == text && its.iter().any(|(own, _)| stands_for(own, paragraph))
        };
        let is_a_title = draft.doubted.iter().any(|own| as_not_simulated(own.name()) == text);
        has_abilities && is_a_pointer(text)
            || its.iter().any(says_no_more)
            || draft.doubted.iter().any(is_told_of)
            || !is_a_title && its.iter().any(|(own, _)| rewords(text, own))
    };
    let covered: Vec<String> = listed().filter(|text| is_covered(text)).map(str::to_owned).collect();
    for field in ["traits", "not_simulated"] {
        draft.retain(field, |text| !covered.iter().any(|own| own == text));
    }
    if !covered.is_empty() {
        let quoted: Vec<String> = covered.iter().map(|text| format!("\"{}\"", brief(text))).collect();
        draft.doubt(format!("the bestiary's abilities stand for {}", names::listed(&quoted, "and")));
    }
    for (own, about) in its.iter().filter_map(|&(own, about)| Some((own, about.filter(|about| !about.add_up)?))) {
        // Of two with one name the block's holds already.
        let is_a_rival = |text: &str| subject(text) == Some(about) && abilities::name(text) != abilities::name(own);
        let is_denied =
            !mentioned.contains(&about) && KNOWN.denied_by.get(&about.is).is_some_and(|labels| denies(record, labels));
        if (is_denied || draft.list("traits").any(is_a_rival)) && !draft.list("without").any(|text| text == own) {
            draft.push("without", own);
            draft.doubt(format!("its entry says otherwise, so it is without the bestiary's \"{own}\""));
        }
    }
}

/// Whether one of the bestiary's abilities is what a paragraph tells of: its title adds nothing, and their dice agree.
fn stands_for(own: &str, paragraph: &Paragraph) -> bool {
    let title = paragraph.title.split('(').next().unwrap_or_default();
    let dice = |text: &str| terms(text).into_iter().filter(|term| roll::starts(term)).collect::<Vec<_>>();
    let (its, printed) = (dice(own), dice(&paragraph.text.replace('.', " ")));
    !subject(own).is_some_and(|about| about.varies)
        && tells_of(title, own)
        && (printed.is_empty() || its.is_empty() || its.iter().any(|own| printed.contains(own)))
}

/// Whether two wordings are of one ability, so that only one of them can hold.
pub fn are_rivals(first: &str, second: &str) -> bool {
    first == second || subject(first).is_some_and(|about| !about.add_up && subject(second) == Some(about))
}

/// Which holds, if a typed ability and a monster's are of a subject that nobody has twice.
/// The typed one does unless it says no more: `energy drain` beside `drains 2 levels`.
pub fn prevailing<'a>(typed: &'a str, own: &'a str) -> Option<&'a str> {
    let about = subject(own).filter(|about| about.is_single)?;
    let are_two = typed != own && subject(typed) == Some(about) && abilities::is_known(typed);
    are_two.then(|| if tells_of(typed, own) { own } else { typed })
}

/// Whether it has `SA nil`, or the like.
fn denies(record: &Record, labels: &[String]) -> bool {
    // A roster's cell may be empty or a dash only because nobody filled it in.
    let mut nils =
        record.entries.iter().filter(|entry| is_nil(&entry.value) && entry.value.contains(char::is_alphabetic));
    nils.any(|entry| labels.iter().any(|own| label::key(own) == label::key(&entry.spelling)))
}

fn is_a_pointer(text: &str) -> bool {
    let text = bare(text.strip_prefix("magic resistance ").unwrap_or(text));
    is_any(text, &WORDS.elsewhere) || text == abilities::STAR
}

fn subject(text: &str) -> Option<&'static Subject> {
    let name = Ability::find(Ability::built_in(), text).map_or(text, |(ability, _)| &ability.name);
    let of = |words: Vec<String>| KNOWN.subject.iter().find(|subject| words.iter().any(|word| subject.has(word)));
    of(names::words(name)).or_else(|| of(names::words(text)))
}

impl Subject {
    fn has(&self, word: &str) -> bool {
        self.starts.iter().any(|start| word.starts_with(start))
    }
}

/// Whether a block's wording is about one of the bestiary's abilities, and has no word or figure that that lacks.
fn tells_of(text: &str, own: &str) -> bool {
    let (about, said, its) = (subject(own), terms(text), all_terms(own));
    let is_filler = |term: &String| KNOWN.fillers.iter().any(|word| stems(word).contains(term));
    // A bare `charm` may be its gaze, but is not its immunity to charm.
    let names_it = || {
        let lists_kinds = |(_, filled): (_, Vec<(String, String)>)| filled.iter().any(|(blank, _)| blank == "kinds");
        said.iter().any(|term| its.contains(term) && !is_filler(term))
            && (!abilities::is_known(text) || abilities::name(text) == abilities::name(own))
            && (said.len() > 1 && about.is_some_and(|about| about.is == "attack")
                || !Ability::find(Ability::built_in(), own).is_some_and(lists_kinds))
    };
    said.iter().all(|term| about.is_some_and(|about| about.has(term)) || its.contains(term) || is_filler(term))
        && (about.is_some() && subject(text) == about || names_it())
}

/// Whether a wording that is not known is one of the bestiary's abilities in other words. It must be on the same subject,
/// and have no figure, other subject or word of difference that the bestiary's lacks.
fn rewords(text: &str, own: &str) -> bool {
    let Some(about) = subject(own).filter(|about| !about.add_up && !about.varies && !about.is_literal) else {
        return false;
    };
    let its = all_terms(own);
    let is_new = |term: &String| {
        term.contains(char::is_numeric)
            || KNOWN.differences.iter().any(|word| stems(word).contains(term))
            || !about.has(term) && KNOWN.subject.iter().any(|other| other.has(term))
    };
    subject(text) == Some(about)
        && !abilities::is_known(text)
        && terms(text).iter().all(|term| its.contains(term) || !is_new(term))
}

/// Those of one of the bestiary's abilities, and what it implies.
fn all_terms(own: &str) -> Vec<String> {
    let its = terms(own);
    let keys = its.iter().map(String::as_str).chain([own]);
    let implied = keys.filter_map(|key| KNOWN.implies.get(key)).flatten().flat_map(|own| terms(own));
    implied.chain(its.iter().cloned()).collect()
}

/// Words as they are compared, and figures with their signs. `2-16` is `2d8`, and `two` is `2`.
fn terms(text: &str) -> Vec<String> {
    let term = |piece: &str| match piece.parse::<Roll>() {
        _ if let Some(count) = head::count_in(piece).filter(|_| !piece.contains('x')) => vec![count.to_string()],
        _ if !piece.contains(|c: char| c.is_ascii_digit()) => stems(piece),
        Ok(dice) if dice.count > 0 => vec![dice.to_string()],
        _ => vec![piece.to_owned()],
    };
    let pieces: Vec<&str> = text.split([' ', ',', ';', '(', ')']).collect();
    // What lasts for some turns outlasts the fight, however many they are.
    let is_of_turns = |at: &usize| pieces.get(at + 1) == Some(&"turns") && pieces[*at].contains(char::is_numeric);
    (0..pieces.len()).filter(|at| !is_of_turns(at)).flat_map(|at| term(pieces[at])).collect()
}
