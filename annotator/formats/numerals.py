"""Chapter numbers: arabic, roman or spelled out."""

import re

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_FRENCH = "premier deuxième troisième quatrième cinquième sixième"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    **{word: n for words in (_CARDINALS, _ORDINALS, _FRENCH) for n, word in enumerate(words.split(), 1)},
    **{word: n * 10 for n, ten in enumerate(_TENS.split(), 2) for word in (ten, f"{ten[:-1]}ieth")},
    **{"hundred": 99, "première": 1, "primero": 1, "primo": 1, "erstes": 1, "last": 0},
}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))

NUMERAL = (
    rf"\d{{1,4}}|(?=[ivxlc])c{{0,3}}(?:xc|xl|l?x{{0,3}})(?:ix|iv|v?i{{0,3}})(?<=[ivxlc])"
    rf"|(?:{_WORD})(?:[- ](?:and )?(?:{_WORD})){{0,3}}"
)


def numeral_value(numeral: str) -> int:
    numeral = numeral.lower()
    if numeral.isdigit():
        return int(numeral)
    if set(numeral) <= set(_ROMAN):
        values = [_ROMAN[letter] for letter in numeral]
        return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=False))
    return sum(_WORDS.get(word, 0) for word in re.split("[- ]", numeral))
