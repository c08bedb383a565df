//! Bad input exits 2, and says where, why and how to mend it.

use crate::support::{Desk, assert_mentions};

const FOE: &str = "[[combatant]]\nname = 'Orc'\nside = 'B'\nweapon = 'hand axe'\n";

#[test]
fn each_slip_in_a_scenario_is_pointed_at() {
    let slips: &[(&str, &[&str])] = &[
        ("wepon = 'dagger'", &["line 4", "wepon", "\"weapon\""]),
        ("weapon = 'long swrod'", &["line 4", "\"long sword\""]),
        ("weapon = 'long bow'", &["line 4", "missile"]),
        ("cast = 'firebal'", &["line 4", "\"fireball\""]),
        ("cast = 'protection from evil'", &["cleric 4 segments", "magic-user 1 segment", "class"]),
        ("cast = 'wish'", &["no fixed casting time", "casting_time"]),
        ("use = 'wand of fire'", &["several functions", "wand of fire (fireball)"]),
        ("speed = 3\ntarget = 'Ork'", &["line 5", "\"Orc\""]),
        ("speed = 3\ntarget = 'Hero'", &["same side"]),
        ("damage = '1d'", &["line 4", "dice"]),
        ("damage = 1d8", &["line 4", "damage = \"1d8\""]),
        ("damage = '500d6'", &["limit of 100"]),
        ("count = 9999999", &["limit of 5000"]),
        ("count = 3\nhp = [1, 2]", &["line 5", "count is 3"]),
        ("ac = 'five'", &["line 4", "whole number"]),
        ("AC = 5\nac = 6", &["twice"]),
        ("speed = 3\naction = 'charge'", &["line 5", "already within reach"]),
        ("action = 'shoot'", &["no missile weapon"]),
        ("statblock = 'a fine day'", &["line 4"]),
        ("[[trait]]\nname = 'x'\nagainst = 'person'\nstate = 'helpless'", &["line 7", "some kinds"]),
        ("[[trait]]\nname = 'x'\ntrigger = 'always'\non = 'foes'\ndamage = 1", &["line 6", "only give a condition"]),
        ("[[trait]]\nname = 'x'\ntrigger = 'start'\nhealing = 'target.hd'", &["line 6", "no foe has a part"]),
        ("[[trait]]\nname = 'x'\ntrigger = 'hitting'\ndamage = 1\nduration = 2", &["line 8", "no condition"]),
        ("race = 'dwraf'", &["line 4", "\"dwarf\""]),
        ("class = 'fighter/theif'", &["line 4", "\"thief\""]),
        ("class = 'fighter/thief'\nlevel = '1/2/3'", &["line 5", "one for each"]),
        ("class = 'thief'\nweapon = 'dagger'\nspecialised = true", &["line 6", "fighter's class"]),
        ("weapon = 'long sword'\noff_hand = 'short sword'", &["line 5", "a dagger or a hand axe", "dmg+any-off-hand"]),
        ("missile = 'dart'\nammunition = 'lots'", &["line 5", "\"endless\""]),
        ("monster = 'troll'\nwithout = 'wings'", &["line 5", "fearless"]),
        ("monster = 'gnol'", &["\"gnoll\""]),
        ("wepon = 1\ndex = 25\nclass = 'figther'", &["line 4", "line 5", "line 6", "\"fighter\""]),
    ];
    let desk = Desk::new();
    for (fields, wanted) in slips {
        desk.write("s.toml", format!("[[combatant]]\nname = 'Hero'\nside = 'A'\n{fields}\n{FOE}"));
        assert_mentions(&desk.refused("run s.toml"), wanted);
    }
    desk.write(
        "s.toml",
        format!("[[combatant]]\nside = 'A'\n{FOE}\n[[trait]]\nname = 'x'\nagainst = 'wepon'\ntakes = 'half'"),
    );
    assert_mentions(&desk.run("explain s.toml"), &["nothing counts as \"wepon\"", "\"weapon\""]);
    desk.write("s.toml", FOE);
    assert_mentions(&desk.refused("run s.toml"), &["line 3", "only one side"]);
    desk.write("s.toml", "#".repeat(1_000_001));
    assert_mentions(&desk.refused("run s.toml"), &["limit of 1,000,000 bytes"]);
    desk.write("s.toml", b"title = '\xc9owyn'");
    assert_mentions(&desk.refused("run s.toml"), &["UTF-8"]);
}

#[test]
fn each_slip_in_a_house_rule_is_refused_before_the_run() {
    let deep = format!("[[timing]]\nturn = '{}1{}'", "(".repeat(99), ")".repeat(99));
    let slips: &[(&str, &[&str])] = &[
        (
            "[[timing]]\nname = 'mine'\nturn = 'speed / (own - 3)'",
            &["line 3", "\"mine\"", "divides by zero", "own = 3"],
        ),
        ("[[timing]]\nname = 'mine'\nturn = '1 / (d(100) - 77)'", &["\"mine\"", "divides by zero", "77"]),
        ("[[timing]]\nname = 'mine'\nturn = 'd(speed)'", &["\"mine\"", "0 sides"]),
        (
            "[[timing]]\nname = 'mine'\nwhen = 'not tied'",
            &["no [[timing]] clause matches", "\"mine\"", "own = 1, foe = 1"],
        ),
        ("[[timing]]\naction = 'blow'", &["no [[timing]] clause matches a spell"]),
        ("[[timing]]\nname = 'mine'\nturn = 'sped'", &["line 3", "\"mine\"", "\"speed\""]),
        ("[[timing]]\nturn = 'own +'", &["line 2", "ends too soon"]),
        ("extends = 'dmg'\n[let]\na = 'b'\nb = 'a + 1'", &["circular", "a needs b needs a"]),
        ("extends = 'house.toml'", &["line 1", "circular"]),
        ("extends = 'dgm'", &["\"dmg\""]),
        ("extends = 'dmg'\n[[timing]]\nname = 'weapon-at-castor'\nsegment = '1'", &["line 3", "\"weapon-at-caster\""]),
        ("extends = 'dmg'\n[casting]\nspoiled_by = 'hits'", &["line 3", "\"hit\""]),
        (&deep, &["limit of 64"]),
    ];
    let desk = Desk::new();
    for (text, wanted) in slips {
        desk.write("house.toml", text);
        assert_mentions(&desk.refused("run duel --rules house.toml --trials 1"), wanted);
    }
}

#[test]
fn each_slip_on_the_command_line_is_named() {
    let slips: &[(&str, &[&str])] = &[
        ("run dual", &["\"duel\""]),
        ("run duel --set Mag.ac=4", &["--set Mag.ac=4", "\"Mage\""]),
        ("run duel --set Mage.acc=4", &["\"ac\""]),
        ("run duel --set rules.casting.spoiled=hit", &["spoiled_by"]),
        ("run duel --vary Fighter.speed=9..2", &["backwards"]),
        ("run duel --vary Fighter.hp=1..999 --vary Mage.hp=1..999", &["limit of 100,000 cells"]),
        ("run duel --trials 1e15", &["limit of 100,000,000,000"]),
        ("run duel --metric speel_cast", &["spell_cast"]),
        ("run party-vs-gnolls --exact", &["too many outcomes", "sample"]),
        ("run reading-dmg --set distance=400", &["beyond the long bow's long range of 210 feet"]),
        ("run duel --set Fighter.action=charge --set distance=900", &["must end within reach"]),
        ("compare duel", &["two rulesets"]),
        ("explain duel --dice 7,2", &["cannot show 7"]),
        ("matchup --weapon dagger", &["--spell"]),
        ("matchup --weapon daggre --spell sleep", &["--weapon", "\"dagger\""]),
        ("show firebal", &["\"fireball\""]),
    ];
    let desk = Desk::new();
    slips.iter().for_each(|(line, wanted)| assert_mentions(&desk.refused(line), wanted));
}
