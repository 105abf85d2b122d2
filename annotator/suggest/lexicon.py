"""English words that point at people, in lower case, with the gender that they imply."""

import re

from annotator.scheme import Character, Gender

WORD = re.compile(r"[^\W_]+")


def wordset(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _gendered(male: str, female: str, either: str = "") -> dict[str, Gender]:
    groups: tuple[tuple[Gender, str], ...] = (("U", either), ("M", male), ("F", female))
    return {word: gender for gender, words in groups for word in words.split()}


TITLES = _gendered(
    """mr mister master sir lord monsieur m herr signor senor señor don uncle father brother papa king prince
    duke earl count baron viscount marquis squire captain capt colonel col major general admiral lieutenant
    sergeant corporal inspector constable superintendent reverend rev parson bishop canon dean archdeacon
    abbé judge emperor grandpa mas mistah marse comrade""",
    """mrs miss ms mis missus missis mistress madam madame mme mademoiselle mlle lady dame frau fraulein
    fräulein signora signorina senora señora donna aunt auntie aunty mother sister mamma queen princess
    duchess countess baroness marchioness widow nurse granny grandma empress""",
    "dr doctor professor prof cousin",
)
# A stop after one of these does not end the sentence.
ABBREVIATIONS = wordset("mr mrs ms dr m mme mlle st capt col rev prof hon messrs")

PRONOUNS = _gendered("he him his himself", "she her hers herself")
FIRST_PERSON = wordset("i me my mine myself")
FIRST_PLURAL = wordset("we us our ours ourselves")
SECOND_PERSON = wordset("you your yours yourself yourselves thou thee thy thine thyself ye yer yo")
THIRD_PLURAL = wordset("they them their theirs themselves")
POSSESSIVES = wordset("my your his her our their thy yer yo")
DETERMINERS = wordset("the a an this that these those another")

EPITHETS = wordset("dear dearest poor old young little good own sweet darling silly")
PARTICLES = wordset("de du van von der la le")
# Words that are no names, though a sentence may give them a capital.
COMMON_WORDS = wordset(
    """a about above after again against ah alas all almost along already also although always am among an
    and another any anybody anyhow anyone anything anyway are aren as at away ay aye be because been before
    being besides better between both but by can cannot certainly come could couldn d did didn do does doesn
    don down during each eh either else enough even ever every everybody everyone everything exactly except
    far few for from get give go had hadn half has hasn have haven having hello here how however hullo hush i
    if in indeed instead into is isn it its just least less let like ll look many may maybe me meanwhile
    might mine more moreover most much must mustn my myself nay neither never nevertheless next no nobody
    none nor not nothing now o of off often oh on once one only or other otherwise out over perhaps please
    pray presently quite rather re really s shall shan she should shouldn since so some somebody someone
    something sometimes soon still such suddenly suppose sure surely t take tell than thank thanks that the
    then there therefore these this those though through thus till tis to too towards twas under unless until
    up upon ve very was wasn well were weren what whatever when whenever where whether which while who
    whoever whom whose why will with within without won would wouldn yes yesterday yet"""
)

KINSHIP = _gendered(
    """father papa pa dad daddy brother son husband uncle nephew grandfather grandpapa grandson godfather
    stepfather stepson master fiancé pater grandpa brother-in-law son-in-law father-in-law""",
    """mother mamma mama ma mum mummy mammy sister daughter wife aunt niece grandmother grandmamma
    granddaughter godmother stepmother stepdaughter mistress fiancée mater auntie grandmama grandma granny
    sister-in-law daughter-in-law mother-in-law""",
    "cousin child parent friend guardian ward companion neighbour neighbor lover partner relation",
)

PERSON_NOUNS = KINSHIP | _gendered(
    """man gentleman boy lad fellow chap youth sir lord lordship king prince duke earl count baron squire
    host landlord waiter butler footman valet coachman driver groom ostler porter postman policeman constable
    officer sergeant inspector detective captain colonel major general admiral lieutenant soldier sailor
    priest clergyman vicar rector curate parson bishop chaplain monk minister beadle magistrate judge lawyer
    attorney coroner clerk surgeon apothecary farmer barman bartender cabman boatman watchman workman
    countryman foreman salesman shopman schoolmaster jailer gaoler turnkey guard conductor chauffeur gardener
    keeper gamekeeper blacksmith carpenter butcher baker grocer barber undertaker steward bachelor widower
    bridegroom manservant nobleman englishman frenchman emperor page hero courier bloke highness worship
    excellency rascal scoundrel villain rogue""",
    """woman lady girl lass madam ladyship queen princess duchess countess baroness hostess landlady waitress
    maid housemaid chambermaid parlourmaid maidservant housekeeper governess nurse matron widow bride damsel
    maiden dame spinster actress barmaid schoolmistress nun englishwoman frenchwoman empress heroine gal
    wench hag female""",
    """person creature stranger visitor guest servant doctor physician professor teacher student cook baby
    infant secretary manager president chairman editor author poet painter artist prisoner witness patient
    invalid traveller traveler passenger attendant assistant messenger speaker newcomer proprietor shopkeeper
    innkeeper concierge peasant beggar thief robber tramp pupil chief leader official merchant soul fool
    wretch devil murderer deceased majesty honour honor""",
)

PLURAL_NOUNS = _gendered(
    "men gentlemen boys lads fellows brothers sons uncles nephews chaps messieurs officers",
    "women ladies girls sisters daughters aunts nieces",
    "children parents friends cousins people family others dears couple servants folks guests visitors",
)

# What a speaker calls a listener in place of a name.
ADDRESS_TERMS = _gendered(
    "sir monsieur mister lad boy man fellow chap suh señor signor ami sahib",
    "madam ma'am madame mademoiselle miss missus girl lass signorina",
    "dear dearest darling love child honey friend",
)

FIRST_NAMES = _gendered(
    """aaron abel abraham adam adrian albert alec alex alexander alfred algernon allan allen ambrose amos
    andrew andy anthony archibald archie arnold arthur augustus barnaby barney bartholomew basil ben benjamin
    bernard bert bertie bill billy bob bobby brian bruce caleb carl cecil charles charley charlie christopher
    clarence claude clement clifford clive colin cornelius cuthbert cyril dan daniel david davy denis dennis
    dick donald douglas duncan ebenezer eddie edgar edmund edward edwin eli elijah emile enoch ephraim eric
    ernest eugene eustace ezra felix ferdinand francis frank fred freddie freddy frederic frederick fritz
    gabriel geoffrey george gerald gilbert giles godfrey gordon gregory guy hal hans harold harry harvey
    hector henri henry herbert herman hiram horace horatio howard hubert hugh hugo humphrey ian isaac ivan
    jack jacob jacques jake james jasper jeff jem jeremiah jeremy jerome jerry jim jimmy joe joel john johnny
    jonas jonathan joseph joshua josiah juan jude jules julian julius karl keith kenneth larry laurence
    lawrence leo leonard leopold lewis lionel louis lucian luke malcolm marcus mark martin matt matthew
    maurice max michael mike miles mortimer moses nat nathan nathaniel ned neil nicholas nick nigel noah
    norman oliver oscar otto owen pat patrick paul pedro percival percy pete peter phil philip pierre ralph
    randolph raymond reginald reuben rex richard robert robin roderick rodney roger roland ronald roy rudolph
    rufus rupert sam samuel saul sebastian septimus seth sidney silas simon solomon stanley stephen steve ted
    teddy theodore thomas tim timothy tobias toby tom tommy tony victor vincent walter wilfred will william
    willie""",
    """abigail ada adelaide adele agatha agnes alice amanda amelia amy angela ann anna anne annette annie
    arabella augusta barbara beatrice becky belinda bella bertha bess bessie bessy beth betsey betsy betty
    blanche bridget camilla caroline carrie cassandra catherine cathy cecilia cecily celia charlotte
    christina christine clara clarissa constance cora cordelia cynthia daisy deborah diana dinah dolly dora
    doris dorothea dorothy edith edna eleanor elinor eliza elizabeth ella ellen elsie emily emma estella
    esther ethel eva eve fanny flora florence frances georgiana georgina gertrude gladys grace gwendolen
    hannah harriet hattie helen helena henrietta hester hetty hilda ida irene isabel isabella jane janet
    jeanne jemima jennie jenny jessie joan joanna josephine josie judith judy julia juliet kate katharine
    katherine kathleen katie kitty laura lavinia lena letitia lilian lily lizzie lizzy lottie louisa louise
    lucia lucy lydia mabel madeline madge maggie margaret maria marian marianne marie marjorie martha mary
    matilda maud may meg mildred millicent minnie miranda miriam molly muriel nancy nell nellie nelly nina
    nora olga olive olivia pamela patty pauline peggy penelope phoebe phyllis polly priscilla rachel rebecca
    rhoda rosa rosalind rosamond rose ruby ruth sally sara sarah selina sibyl sophia sophie sophy stella sue
    susan susanna sybil sylvia teresa tess theresa ursula vera victoria viola violet virginia winifred""",
)


def words_of(name: str) -> list[str]:
    return WORD.findall(name.lower())


def name_gender(name: str) -> Gender:
    """What the title, first name or noun of "Mrs. Hale", "Tom Hale" or "The Landlady" says."""
    words = words_of(name)
    for table in (TITLES, FIRST_NAMES):
        if words and table.get(words[0], "U") != "U":
            return table[words[0]]
    if len(words) > 1 and words[0] in TITLES and words[1] in FIRST_NAMES:
        return FIRST_NAMES[words[1]]
    return next((PERSON_NOUNS[word] for word in words if PERSON_NOUNS.get(word, "U") != "U"), "U")


def gender_of(character: Character) -> Gender:
    """M, F or U: what the list says, or else what the character's names say."""
    if character.gender in ("M", "F"):
        return character.gender
    return next((gender for name in character.names if (gender := name_gender(name)) != "U"), "U")
