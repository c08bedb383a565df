#!/bin/sh
# Rebuilds the gallery. A test replays each line and fails if its figures have moved by more than their intervals allow.
set -e
cd "$(dirname "$0")/.."
speedfactor() { cargo run --quiet --release -- "$@" >/dev/null; }

speedfactor compare weapon-speed --rules dmg,no-weapon-speed --title "Is weapon speed worth keeping?" --out reports/weapon-speed
speedfactor matchup --monster bugbear --spell "sleep,magic missile,web,lightning bolt,fireball" --title "Which spell with a bugbear in reach?" --out reports/bugbear
speedfactor run archers-vs-caster --out reports/archers
speedfactor compare front-rank --vary Mage.rank=1,2 --out reports/front-rank
speedfactor compare party-vs-gnolls --rules dmg+critical-hits --title "What do critical hits cost the players?" --out reports/critical-hits
speedfactor even party-vs-ghouls --against ghouls --chance 90% --title "How many ghouls can we take?" --out reports/ghouls
speedfactor worth party-vs-gnolls --for Fighter --title "What is a point of armour class worth?" --out reports/armour-class
speedfactor run first-level-spells --out reports/first-level-spells
speedfactor compare fighting-styles --out reports/fighting-styles
speedfactor run ruined-keep --out reports/clear-the-level
speedfactor compare ruined-keep --rules dmg+critical-hits --title "What do critical hits cost over a whole day?" --out reports/critical-day
speedfactor run weapon-vs-spell --out reports/weapon-vs-spell
speedfactor compare duel --rules all --title "Does a long sword beat a fireball? It depends whom you ask" --out reports/twelve-rulesets
speedfactor explain gnolls --dice 4,4 --out reports/gnoll-round
