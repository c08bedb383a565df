#!/bin/sh
# Rebuilds the gallery. A test replays each line and fails if its figures have moved.
set -e
cd "$(dirname "$0")/.."
speedfactor() { cargo run --quiet --release -- "$@" >/dev/null; }

speedfactor run scenarios/weapon-vs-spell.toml --out reports/weapon-vs-spell
speedfactor compare scenarios/duel.toml --rules all --title "Does a long sword beat a fireball? It depends whom you ask" --out reports/twelve-rulesets
speedfactor run scenarios/weapon-speed.toml --trials 200k --out reports/weapon-speed
speedfactor explain scenarios/gnolls.toml --dice 4,4 --out reports/gnoll-round
speedfactor run scenarios/ambush.toml --vary Orcs.surprised_on=0..6 --trials 20k --out reports/surprise
speedfactor run scenarios/lord-vs-orcs.toml --vary "Orcs.count=10..100 by 5" --trials 5k --out reports/lord-vs-orcs
speedfactor run scenarios/morale.toml --trials 50k --out reports/morale
