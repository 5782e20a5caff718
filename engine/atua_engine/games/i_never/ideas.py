"""Statements for an announcer who is stuck. Each rating includes those of the milder ratings."""

from functools import lru_cache
from random import Random

_FAMILY = """
flown a kite
slept in a tent
baked bread
missed a train
swum in a lake
sung on a stage
ridden a horse
built a snowman
climbed a tree
broken a bone
been on a plane
seen a shooting star
milked a cow
won a trophy
been lost in a shop
eaten sushi
grown a vegetable
written a poem
been stung by a bee
gone ice skating
caught a fish
had a pen friend
kept a diary
been to a circus
lost a tooth at school
cut my own hair
walked in my sleep
held a snake
fed a goat
been on television
done a cartwheel
solved a puzzle cube
finished a thousand-piece jigsaw
read a book twice
fallen asleep in a cinema
ridden a roller coaster
been inside a cave
seen a whale
made a paper boat
built a sandcastle
worn odd socks all day
called a teacher Mum or Dad
eaten a raw onion
burnt the toast
made pancakes
played the piano
played chess in a park
scored an own goal
run a race and come last
been seasick
slept on a boat
watched the sun rise
stayed in pyjamas all day
talked to a plant
named a bicycle or a car
had a pet fish
been chased by a goose
picked strawberries
carved a pumpkin
sent a postcard
found money in the street
locked myself out
worn a shirt inside out by mistake
waved back at somebody who was not waving at me
laughed until I had hiccups
had stitches
worn a plaster cast
been in a school play
forgotten my lines
learnt a magic trick
juggled three balls
whistled with two fingers
knitted anything
sewn on a button
planted a tree
visited a castle
climbed a lighthouse
been up a mountain
ridden in a cable car
paddled a canoe
jumped off a diving board
gone down a water slide
had a snowball fight
seen a double rainbow
eaten cake for breakfast
licked the cake bowl
dropped an ice cream
spoken three languages in one day
moved house
met somebody with my birthday
"""
_TEEN = """
pulled an all-nighter
sent a message to the wrong person
pretended to be ill to stay at home
copied somebody's homework
fallen asleep in class
had a crush on a cartoon character
dyed my hair
been given detention
sneaked snacks into a cinema
watched a whole series in one weekend
deleted a post because nobody liked it
pretended to have read a book
cracked my phone's screen
rehearsed a phone call
muted a group chat for good
been to a concert
sung karaoke
lied about my age
failed an exam
cried at a film and denied it
taken twenty selfies to get one
hidden from somebody in a shop
forgotten a best friend's birthday
regretted a haircut for months
made a prank call
blamed a sibling or a pet
lost my keys twice in one week
said I was on my way while still at home
looked myself up online
quit a game in a rage
laughed at the worst possible moment
been caught talking to myself
written a love letter
had a secret nickname
passed on a present that I was given
slept through three alarms
pretended to know a song
walked into a glass door
stayed out later than I was allowed
borrowed clothes and kept them
"""
_ADULT = """
had a hangover at work
been on a blind date
left a date early with an excuse
messaged an ex after midnight
quit a job on the spot
fallen asleep in a meeting
replied to everybody by mistake
lied in a job interview
had a parking ticket
been stopped for speeding
got a tattoo
missed a flight
slept in an airport
danced on a table
been asked to leave a bar
woken up in the wrong town on a train
forgotten somebody's name on a date
kissed a stranger
dated a colleague
gone to a wedding uninvited
given a speech after too many drinks
lost a bet that I still regret
bought something at three in the morning
hidden a purchase from a partner
paid for a gym for a year without going
ignored a bill until it turned red
worked from bed with the camera off
blamed the traffic when there was none
pretended to understand wine
ruined a dinner party
gone on holiday alone
moved to another country
been in love with a friend
had a holiday romance
been stood up
forgotten an anniversary
faked a phone call to get away
left a party without saying goodbye
spent a month's rent in a weekend
assembled furniture with parts left over
"""
_DECKS = {"family": _FAMILY, "teen": _FAMILY + _TEEN, "adult": _FAMILY + _TEEN + _ADULT}
_AT_A_TIME = 3


def deck(rating: str) -> list[str]:
    return [f"I have never {deed}" for deed in _DECKS[rating].splitlines() if deed]


def for_round(rating: str, seed: str, round: int) -> list[str]:
    """Returns a round's ideas. No idea comes again until the deck is used up."""
    cards = _shuffled(rating, seed)
    return [cards[(_AT_A_TIME * round + n) % len(cards)] for n in range(_AT_A_TIME)]


@lru_cache(maxsize=16)
def _shuffled(rating: str, seed: str) -> list[str]:
    cards = deck(rating)
    Random(seed).shuffle(cards)
    return cards
