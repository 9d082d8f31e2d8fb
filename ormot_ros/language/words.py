"""The English words that the reader knows, by the part that they play."""

from collections.abc import Iterable


def any_word(choices: Iterable[str]) -> str:
    """Give a regular expression for any one of some words."""
    return f"(?:{'|'.join(sorted(choices, reverse=True))})"


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _with_plurals(words: str) -> frozenset[str]:
    return _set(words) | {word + "s" for word in words.split()}


def _pairs(table: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in table.split())


# Who is spoken of.
ANYONE = _with_plurals("person individual pedestrian human being one folk") | _set(
    "people everyone everybody anyone anybody someone somebody whoever those"
)
PEOPLE = (ANYONE - {"being", "one"}) | _with_plurals(
    """male female boy girl guy kid adult teen teenager toddler infant senior youth friend colleague
    student teacher professor customer shopper visitor guest passenger tourist patient nurse doctor
    worker employee officer guard soldier waiter chef cook cashier clerk barista cleaner courier
    driver rider cyclist biker skater skateboarder runner jogger walker player speaker presenter
    stranger mother father parent owner operator companion partner couple gent dude bloke chap
    clown nun monk priest bride groom mechanic medic paramedic cop pilot pupil
    fellow fella gal youngster kiddo lad"""
) | _set(
    """man men woman women child children lady ladies gentleman gentlemen baby babies waitress
    waitresses policeman policemen policewoman businessman businesswoman passer-by passers-by
    passerby passersby staff crowd others him them lass womenfolk menfolk"""
)  # fmt: skip
NOBODY = _set("nobody none no-one noone")
DETERMINERS = _set("a an the this that these those all any every each some both")
FILLERS = _set("of visible single")
POSSESSIVES = _set("his her their its")
# These move too, so a verb of motion that follows one may not be the person's.
ANIMALS = _with_plurals("dog cat pet animal bird horse robot")
MOVERS = ANIMALS | _with_plurals(
    """car bus vehicle truck train bike bicycle scooter cart trolley drone ball door escalator lift
    elevator hand arm leg head lip eye hair feet water engine"""
)

# What joins clauses.
RELATIVES = _set("who that which")
PAST_COPULAS = _set("was were")
COPULAS = _set("is are am be been being") | PAST_COPULAS
LINKS = _set(", ; ( ) and but yet while whilst also either both they he she there")
PLACERS = _set("located positioned situated placed seen found visible currently now specifically")
AUXILIARIES = _set("do does did has have had just already")
THEN = _set("then afterwards afterward later subsequently finally eventually")
NEGATORS = _set("not never neither nor")
EXCEPTIONS = _set("except excluding")
LONG_EXCEPTIONS = ("other than", "apart from", "except for", "but not")
PREPOSITIONS = _set(
    """in on at with without by near next beside behind under over inside outside between among to
    from toward towards into onto through along across around past up down against"""
)
# Geometry cannot be taken from after one of these without leaving nonsense.
UNFINISHED = _set("to of no always sometimes often usually almost nearly")
CONTRACTIONS = {"who's": "who is", "that's": "that is", "they're": "they are"}
NEITHER = r"\b(wearing|wears?|with|has|have|carrying|holding|in) neither (.+?) nor "

# What the robot is told.
SEEKING = _set("follow track find locate detect identify select watch chase trail tail pursue spot")
COMMANDS = SEEKING | _set(
    """go come walk move drive head run turn stay keep stick stand wait stop halt pause hold
    approach take bring give deliver carry fetch get show lead guide escort accompany join meet
    greet visit help tell ask say look search see point face lock focus switch pick choose count
    start begin continue resume return leave cancel abort quit cease ignore avoid forget let drop
    release unfollow catch remain maintain park dock slow speed hurry be do make try hand shadow"""
)
# These have no other part here, and are listed so that slips in them are mended.
SPELLINGS = _set("please thanks hello sorry wrong again another else mind where leftmost rightmost")
# Someone whom only the speaker can tell, and what a camera can tell of them.
ACQUAINTANCES = {
    word: kind
    for kind, names in {
        "woman": "mother mom mum wife sister girlfriend grandma grandmother aunt",
        "man": "father dad husband brother boyfriend grandpa grandfather uncle",
        "person": "friend colleague coworker partner boss owner manager son daughter neighbour",
    }.items()
    for word in names.split()
}
# Things that end as "juggler" does, and are not people.
FIXTURES = _set(
    """counter corner corridor charger printer computer monitor freezer cooler container drawer
    center centre floor mirror poster paper river tower weather answer order power number color
    colour matter other whatever never later over after under better faster slower closer further
    farther dinner water coffee restaurant plant hydrant want instant progress process business"""
)

# Verbs: the plain form, then any forms that no rule gives.
STATES = "wear,wore,worn carry hold,held have,has,had use own seem sport"
# One of these is over in a moment, so "and" after it means "and then".
DEEDS = """open close shut push pull enter exit leave,left arrive come,came go,went,gone get,got
    take,took,taken pick put drop grab lift give,gave,given throw,threw,thrown catch,caught stop
    start begin,began,begun turn cross pass fall,fell,fallen jump knock press order pay,paid
    buy,bought remove appear reappear disappear vanish emerge return climb descend approach halt"""
ACTIVITIES = """walk move run,ran jog stroll wander step head hurry rush sprint travel stand,stood
    sit,sat lie,lay wait stay remain continue keep,kept pause ride,rode,ridden cycle skate roll
    skateboard drive,drove drag wheel follow recede retreat circle overtake,overtook wave talk chat
    speak,spoke look face point stare gaze glance lean bend,bent kneel,knelt eat,ate drink,drank
    read write,wrote type work play smile laugh greet hug shake,shook check answer call dance"""
TRAVEL = _set(
    """walk move run jog stroll wander hurry rush sprint travel ride cycle skate skateboard roll
    drive push pull drag wheel go come head"""
)
# After one of these, a direction says where someone looks or points, and not where they are.
AIMS = _set("look face point stare gaze glance lean turn wave bend watch gesture tilt aim reach")
AIMS |= _set("back backs oriented watching gesturing tilted tilting aiming reaching parted swept")
PARTICIPLES = _set("clad worn held dressed clothed attired seated")
NOT_PARTICIPLES = _set(
    """building ceiling railing landing opening crossing clothing wing ring earring string sling
    thing something anything nothing everything evening morning painting awning parking shopping
    red bed shed sled speed striped checked hooded sleeved haired colored coloured bearded"""
)
ALSO_NOUNS = _set("exit stand step lift head face wheel circle point")
TAKE_A_VERB = _set("still stop pause halt appear")
# A phrase of motion that ends in one of these is complete, whatever follows.
LANDMARKS = _set("robot camera us me seam view")
# "A walking stick" does not walk, and "the left hand" is not on the left.
COMPOUNDS = _with_plurals("stick cane frame shoe boot short desk ovation hand arm leg box van gear")

# What someone wears.
SHADES = _set("dark light bright pale")
COLOURS = SHADES | _set(
    """black white grey gray red orange yellow green blue purple violet pink brown beige cream navy
    khaki tan maroon teal gold silver striped plaid blonde blond"""
)
_PAIRED_GARMENTS = _set(
    """boots shoes sneakers trainers sandals heels jeans trousers pants shorts leggings tights socks
    sweatpants joggers chinos slacks overalls dungarees scrubs pyjamas pajamas bottoms clothes"""
)
_PAIRED_ACCESSORIES = _set(
    "glasses sunglasses goggles headphones earphones earbuds earrings gloves mittens braces"
)
PAIRED = _PAIRED_GARMENTS | _PAIRED_ACCESSORIES | _set("crutches skates")
GARMENTS = _PAIRED_GARMENTS | _with_plurals(
    """coat jacket shirt t-shirt tee top sweater jumper hoodie suit skirt uniform vest apron hat cap
    helmet raincoat blouse sweatshirt cardigan blazer parka anorak overcoat fleece pullover jersey
    polo gown robe tracksuit jumpsuit waistcoat windbreaker beanie beret outfit costume sari"""
)
GARMENTS |= _set("dress dresses clothing")
BAGS = _with_plurals("bag backpack rucksack handbag schoolbag purse tote satchel briefcase")
ACCESSORIES = BAGS | _PAIRED_ACCESSORIES | _set("scarves watches makeup lipstick jewelry")
ACCESSORIES |= _with_plurals(
    "scarf headscarf mask tie belt lanyard badge necklace bracelet watch headset hood ponytail"
)
CLOTHES = GARMENTS | ACCESSORIES
THINGS = (
    CLOTHES
    | PAIRED
    | _with_plurals(
        """umbrella suitcase phone laptop tablet book cup bottle bicycle bike scooter skateboard
    cart trolley stroller wheelchair cane dog beard mustache clipboard tray guitar"""
    )
)
UNCOUNTED = _set(
    """hair luggage baggage makeup make-up jewellery jewelry headwear footwear food clothing gear
    attire denim leather camouflage lipstick skin water coffee equipment hi-vis"""
)
TRAITS = _set(
    """tall short old young elderly bald blonde bearded thin slim skinny fat heavy big small little
    pregnant barefoot shirtless muscular tattooed masked"""
)
# One of these "on the left" is on the left of the person or their clothes.
MARKS = _with_plurals(
    """logo badge emblem crest pocket stripe print pattern text writing lettering number label tag
    zip zipper button pin sticker stain tattoo scar parting earring piercing strap symbol design"""
) | _set("patch patches")
# With one of these, "the" cannot become "a".
UNIQUE = _set(
    """left right front back middle same other opposite first last camera robot floor ground sun
    shade air grass rain way head neck chest waist face shoulder side nearest closest"""
)

# Other words for the same thing.
SYNONYMS = _pairs(
    """grey:gray blond:blonde pants:trousers slacks:trousers jumper:sweater jumpers:sweaters
    pullover:sweater hoody:hoodie trainers:sneakers rucksack:backpack rucksacks:backpacks
    spectacles:glasses specs:glasses eyeglasses:glasses bike:bicycle bikes:bicycles pram:stroller
    pushchair:stroller cellphone:phone smartphone:phone moustache:mustache jewellery:jewelry
    stripy:striped stripey:striped coloured:colored colourful:colorful"""
)
SAME_PEOPLE = _pairs(
    """guy:man gentleman:man gent:man male:man dude:man bloke:man chap:man fellow:man fella:man
    lady:woman female:woman gal:woman kid:child youngster:child kiddo:child lad:boy lass:girl
    teen:teenager him:man them:person others:person"""
)
IRREGULAR_PEOPLE = _pairs(
    """menfolk:man womenfolk:woman
    men:man women:woman children:child ladies:lady gentlemen:gentleman babies:baby
    waitresses:waitress policemen:policeman passers-by:passer-by passersby:passerby"""
)

NUMBERS = {
    word: value
    for value, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
    )
} | {"thirty": 30, "forty": 40, "fifty": 50}
ORDINALS = {
    "second": 1,
    "2nd": 1,
    "third": 2,
    "3rd": 2,
    "fourth": 3,
    "4th": 3,
    "fifth": 4,
    "5th": 4,
}
METRES = {"m": 1.0, "met": 1.0, "cm": 0.01, "cen": 0.01, "ft": 0.3048, "fee": 0.3048}
METRES |= {"foo": 0.3048, "yar": 0.9144}
