"""What everything unusual costs a history. This is the referee's whole knowledge of hands and habits.

A price is a rough natural logarithm of the odds against: 2.3 is one in ten, and 4.6 one in a hundred. Evidence that
speaks for a history has a negative price. Only differences matter, so each reason says what the price must beat.
"""

# What the sensors say of a piece that is carried.

LIFTED = -2.5
"""Its place emptied or grew lighter. Otherwise that was a ponder or a nudge, which happen about once in ten moves."""
DIPPED = -1.5
"""Its stack fell by half and came back, as when a token stuck to it and was put down again."""
STIRRED = 0.5
"""Its stack changed, but not downward. Tokens side by side can read higher when one has gone."""
BARELY_STIRRED = 1.5
"""No more than crosstalk, or the place cannot say."""
UNTOUCHED = 5.0
"""It left a stack without a trace."""
UNTOUCHED_OBSTACLE = 7.5
"""A pawn always shows on an obstacle, unless the two were shaken."""
UNTOUCHED_TALL_STACK = 3.0
"""The third token of a stack adds very little to its level."""
STALE_PER_SECOND = 0.5
"""A stack that stirred long before the landing has less and less to do with it."""
LONG_IN_HAND = 1.5
"""At most, for a piece that was held for seconds, or was lifted only after the landing had begun."""
HEAVY_FOR_ONE = 1.0
"""It reads more than one token can, or is strong and reads more than the stack that it left."""
SEVERAL = 0.3
"""More than one piece went together."""

LANDED_ON_STACK = -2.5
"""An occupied place grew heavier."""
LANDED_PLAINLY = -3.5
"""It grew by more than a nudge usually brings."""
LANDED_BESIDE = -0.5
"""An occupied place changed in some other way that lasts, as when a token is squeezed in."""
LANDED_LIGHTLY = 1.0
"""It changed by little more than flicker, as under the third token of a stack."""
PASSED_OVER = 1.5
"""An occupied place changed and came back to its level, as under a token that is counted past."""
PUT_BACK = -2.5
"""A piece came back to its place. That explains its lift as well as any move would."""
REPLACED = 1.0
"""A place that was emptied got another piece, and not its own one back."""
SWAPPED = 3.0
"""One piece took another's place so neatly that the level never showed it."""
NO_HAND = 4.0
"""A bump or a phone explains the landing. Later play can still prove that it was a move."""

HIDDEN_LANDING = 5.0
"""It came down on a sensor that felt nothing. That is dearer than a piece that stays in the hand."""
BRUSHED_LANDING = 2.5
"""The same, but the sensor felt it go by, as it does when a piece is set down off centre."""
BLIND_LANDING = 1.0
"""The place is masked, under a phone, or a goal, where pieces are pocketed."""

# What a history leaves unexplained.

STRANGER = 9.0
"""A place feels a piece that cannot be there. It must be dearer than the wildest foul, or that goes uncalled."""
FAINT_STRANGER = 3.5
"""The same, but so faint or so near a phone that it must not be taken for a foul."""
SHAKEN_STRANGER = 1.0
"""The same, but no hand put it there."""
MISSING = 3.0
"""A piece has not been felt for several seconds."""
MISSING_AT_SIGNAL = 6.5
"""The turn went on without it."""
STILL_AMISS = 0.3
"""For each missing or strange piece, at each later landing. Players seldom leave one so for long."""
WRONG_WEIGHT_PER_LEVEL = 0.15
"""A pawn that reads like an obstacle, or an obstacle like a pawn."""

# What the board shows of a turn.

UNFINISHED = 1.0
"""A legal move is half done: the token rests on its way, or its victim has not left."""
FOUL = 5.5
ASTRAY = 3.0
"""More for a piece that went backward, off its way or very far, since miscounts are much more common."""
ANOTHERS_PIECE = 0.3
"""More if it is not even that player's turn."""
OFF_ITS_WAY = 2.5
"""More again if it can never stand there."""
BESIDE_A_MOVE = 1.5
"""More if a legal move shows too. That is dearer than UNSIGNALLED, so the move counts as made first."""
ANOTHER_STRAY = 4.0
"""For each further piece. It is less than STRANGER, so that the pieces are followed however many go wrong."""
UNSEEN_FOUL = 3.0
"""More for a foul that shows only as two stacks stirring, unless one plainly fell and the other plainly rose."""
GOES_ON = 1.5
"""For each later landing that leaves a foul unrepaired, so that no history can hide a whole game inside one."""
REPAIRED = 1.0
"""What a foul still costs once it is put right. It is less than STANDS, so a repair is not the next player's move."""
REPAIRED_AT_ONCE = 3.0
"""The same, before anyone could have read the panel. It was more likely a legal move and a change of mind."""
CLEARED_AWAY = 2.0
"""Pieces move after the game is over."""

# The players' lapses.

REFUSED = 0.7
"""A throw or `ok` during a foul counts for nothing. Four in a row make the foul stand."""
REFUSED_IN_VAIN = 4.0
"""More than STANDS: the players insist, or have moved a second piece since the last refusal."""
STANDS = 3.0
"""The players go on without the repair. It is less than a second foul, so the next move settles it."""
KEEPS_THE_TURN = 0.5
"""More if the foul was played beside the turn, and the turn is still to come."""
LOST_THROW = 5.5
"""The throw never arrived, and is worked out from the move. Until play goes on, that is an `out-of-turn` foul."""
LATE_THROW = 4.0
"""It came after its move, and is less than the foul that the move has been until then."""
HABITUALLY_UNTHROWN = 0.5
"""In a party that reports its throws after the move, for a move that some throw would allow. It is no foul there."""
ANOTHERS_THROW = 2.0
"""In that party, more if the throw that follows such a move is not its own. A miscount is likelier."""
SPARE_THROW = 6.0
"""Nobody played it. It is dearer than FOUL, so that of two throws the first counts until the second is played."""
SPARE_OK = 4.5
"""Somebody pressed `ok` again. From the board alone, that looks like an empty turn and then a foul."""
RATTLE = 0.3
"""A throw or `ok` within a second of the last is a die rattled in the hand, or a bouncing button."""
EARLY = 0.5
"""A throw or `ok` came just before the piece landed."""
TOO_EARLY = 6.0
"""It came before the piece had even been lifted."""
EARLY_START = 4.5
"""The next player picked up a piece before `ok`. Likelier is that `ok` was forgotten, and this one is theirs."""
TURN_SKIPPED = 5.5
"""A turn or a bonus throw was not taken, or its throw never arrived and allowed no move."""
UNSEEN_PASS = 0.2
"""With an ordinary die, for each throw that allowed no move, beyond the odds of throwing such a one."""
UNSEEN_TURN = 4.5
"""With an ordinary die, a player who must have been able to move seems not to have. It is less than FOUL."""
FURTHER_UNSEEN_TURN = 1.5
"""For each further player who is passed over with them, and who may well have had no move."""
UNSIGNALLED = 1.0
"""Another piece moves before the next throw, so the first one's move was over."""
NO_OK = 2.5
HABITUAL_NO_OK = 0.5
"""For a party that did not end the last two turns with `ok` either."""
EMPTY_TURN = 1.0
"""Nothing moved in it, as when cards were only discarded."""
LINGERING = 2.5
"""At most, for a turn that goes on after seconds of rest, in a party that would not have pressed `ok`."""
OBSTACLE_FIRST = 1.5
"""More if the next turn begins with a piece that anyone may move, in a party that uses `ok`."""
HURRIED = 4.0
"""A turn would have ended unseen, with too little time for the next player to have begun. So it is a foul instead."""
FOUND = 6.5
"""A piece that could not be felt turns up elsewhere, and was there all along. A plain miscount is likelier."""
FOUND_BENEATH = 3.0
"""The same, but it shows because the piece on top of it has left."""
MIXED_UP = 2.0
"""On top of STANDS: two pieces were taken for each other long ago, and the move is legal after all."""

# The search.

REVISION = 2.5
"""A history that contradicts the journal must lead by this much, so that corrections are rare and do not flicker."""
CLEAR_LEAD = 3.0
"""A history that leads by less waits for the board as long as a throw can be held."""
FAR_FETCHED = 6.0
"""Of the pieces that may have made a landing, those this much less likely than the best are not tried."""
HOPELESS = 12.0
"""A history this far behind the best is dropped. It leaves room for two lapses at once."""
