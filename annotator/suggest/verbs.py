"""English verbs that report speech, in lower case."""

from annotator.suggest.lexicon import wordset

_REGULAR = wordset(
    """acknowledge acquiesce add address admit admonish advise affirm agree announce answer apologise
    apologize appeal argue ask assent assert assure aver babble bark bawl beg bellow blurt boast breathe
    call chant chime chuckle coax command comment complain concede conclude confess confide continue correct
    counter croak cry declare demand demur drawl echo ejaculate enquire entreat exclaim explain expostulate
    falter finish gasp giggle groan growl grumble grunt hazard hint hiss howl implore inform inquire insist
    interject interpose interrogate interrupt lament laugh moan mumble murmur muse mutter object observe
    offer order pant persist plead ponder pray proceed proclaim promise prompt pronounce propose protest
    pursue query question quote recite reflect reiterate rejoin remark remind remonstrate repeat reply
    report request respond resume retort return roar scold scream screech shout shriek sigh snap snarl sneer
    sniff snort sob soliloquise splutter squeak stammer state stutter submit suggest urge utter venture
    vociferate volunteer vow wail warn whimper whine whisper wonder yawn yell"""
)
_IRREGULAR = wordset(
    """say says said saying tell tells told telling speak speaks spoke speaking begin begins began beginning
    think thinks thought sing sings sang swore quoth wrote went broke burst"""
)


def _forms(verb: str) -> set[str]:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return {verb, f"{verb[:-1]}ied", f"{verb[:-1]}ies", f"{verb}ing"}
    stem = verb + verb[-1] if verb in ("admit", "aver", "beg", "demur", "snap", "sob", "submit") else verb
    stem = stem.removesuffix("e")
    return {verb, f"{verb}s", f"{stem}ed", f"{stem}ing"}


SPEECH_VERBS = _IRREGULAR.union(*map(_forms, _REGULAR))
