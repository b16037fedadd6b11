"""Rebuild the list of words that `offensive=False` leaves out, from the `better-profanity` package.

    pip install better-profanity==0.7.0 && python tools/build_offensive.py

The package's list is made for chat filters. Its words for people, bodies, drugs and rudeness are
taken out here, slurs that it lacks are added, and each word gets its inflections. These choices are
model-labelled. A word stays in the game if its usual meaning is harmless.

The default codewords are filled from the common list less these words. Leaving out another common
word would change what every seed gives, so that belongs in tools/unprintable.txt.
"""

import gzip
import importlib.metadata
import re
from pathlib import Path

from fastpuzzle import Lexicon

DATA = Path(__file__).parent.parent / "fastpuzzle" / "data"

# Of the package's words, those that the bundled list has are left out only if they are named here.
CONFIRMED = """arse arsehole ass asshole bastard bimbo bitch bitchin blowjob boner bullshit
butthole chink clit cock cocksucker coon crap cum cumming cunt dick dickhead dildo dyke fag faggot
fagot feck fistfuck fubar fuck fuckface fuckhead fuckoff fuckup gangbang goddam goddammit goddamn
gook gringo hebe homo honky jap jism jizz kike kraut lesbo lez lezzie lezzy milf motherfucker negro
nigga niggaz nigger nooky piss poon poontang pussy quim retard shit shite shithead skank slut spic
spick spik tit titty turd twat wank wetback whitey whore whorehouse wop"""
# The package's other entries are mostly misspellings. These few are real, and harmless.
HARMLESS = """areola arian aryan bod boobie boozer doggin erotica fannies fellatio foobar hitler
lesbian labia massa nad nappy nazism peepee pollack reich sexy shemale testee uzi viagra wiener"""
ADDED = """bewhore bitchen bitcheries bitchery faggeries faggery gobshite motherfucking niggerling
outbitch pissant pisspot ratshit shitwork sluttery sluttishly sluttishness sonofabitch
sonsofbitches superbitch abo apeshit asswipe badass batshit blackamoor bohunk bollock boong
bullshitter bulldyke chickenshit chinaman chinamen clusterfuck cocksucking cockteaser coolie cooly
cuntish dago darkey darkie darky dipshit dogshit dumbass dykey faggotry faggoty faggy fuckwit
golliwog golliwogg gollywog greaseball gringa gyp gypper gyppo honkey honkie horseshit hunkie injun
jerkoff jew jigaboo kaffir kafir lezza mick mindfuck mongoloid mulatto mulatta negress negroid
niggerdom niggerhead niggerism nookie octoroon ofay paki peckerwood piccaninny pickaninny picaninny
pikey pisshead polack poof poofter pooftah poove quadroon raghead redskin sambo sheeny sheenie
shitbag shitface shitfaced shithole shithouse shitkicker shitless shitlist shitload shitstorm
shvartze schvartze smartass spaz spazz squaw towelhead trannie tranny whoredom whoremaster
whoremonger whoreson wigger wog yid
bint boche bogtrotter buckra catamite chinkie cholo coonass crip dikey dikier dikiest dogan ginzo
gippo gippy goy goyim goyish gypster halfbreed haole kanaka libber lubra moffie mong munt nance
nancy nitchie papism papist papistic papistical papistry polak pommie pommy poncey poovery popery
popish poufter pouftah quintroon retardate shegetz shicksa shiksa shikse shikseh shkotzim shylock
skimo sodomite squarehead yiddo zambo
gipsy gypsy mammie mammy"""
# Inflections that are other words, or whose usual meaning is harmless.
INNOCENT = """clitter clitters crapy crappie crappies hunkier pusser pussers pusses sheenier
sheeniest fagotings aboes assed asser assy assish bastardy chinked
chinking cocked cocker cockers cockier cockiest cockily cockiness cocking cockish cocky craps
crapes craped craping cumer cummer cummers dicker dickers dicky dickier dickiest dyked dyking
fagoted fagoter fagoters fagoting japed japer japers japes japing japped japping mickey micky
retarder retarders retarding spiced spicer spicers spices spicier spiciest spicily spiciness
spicing spicy spiked spiker spikers spikes spikier spikiest spikily spikiness spiking spiky titer
titers titter titters tited woped
cripes monger mongers munter munters munting muntings"""
ENDINGS = "ed ing ings er ers y ier iest ily iness ish"


def inflections(word: str) -> set[str]:
    if word.endswith(("ie", "ey")):
        return {word, word + "s"}
    if word.endswith("y"):
        return {word, *(word[:-1] + ending for ending in ["ies", "ier", "iest", "ily", "iness"])}
    stems = {word.removesuffix("e"), word + word[-1]}
    plurals = {word + "s", word + "es", word + word[-1] + "es"}
    return {word, *plurals, *(stem + ending for stem in stems for ending in ENDINGS.split())}


def main() -> None:
    package = importlib.metadata.distribution("better-profanity")
    text = Path(str(package.locate_file("better_profanity/profanity_wordlist.txt"))).read_text()
    listed = set(Lexicon.english())
    unlisted = set(re.findall("(?m)^[a-z]{4,}$", text)) - listed - set(HARMLESS.split())
    stems = [*CONFIRMED.split(), *ADDED.split()]
    words = unlisted.union(*map(inflections, stems)) - set(INNOCENT.split())
    lines = "".join(word + "\n" for word in sorted(words))
    (DATA / "english-offensive.txt.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
    (DATA / "BETTER-PROFANITY-NOTICE.txt").write_text(
        f"english-offensive.txt.gz is derived from better-profanity {package.version}. "
        f"Its licence follows.\n\n{package.read_text('LICENSE')}"
    )
    print(f"{len(words):,} forms, of which the full list has {len(words & listed):,}")


if __name__ == "__main__":
    main()
