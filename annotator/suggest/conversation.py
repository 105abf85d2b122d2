"""The network that follows a conversation. Its arrays run over quotations, then candidates, then features.

`read` sees the text alone, in both directions. `choose_speaker` and `choose_addressees` add who spoke and
listened before, so they can follow an annotator's answers or the network's own guesses. All candidates share
the same weights, so no name is ever learnt.
"""

from annotator.suggest.layers import Array, Layers, read_both_ways
from annotator.suggest.window import Window

WEIGHTS = "conversation.npz"
_SIZE = 64
_ROUNDS = 3
_AUDIENCES = 3  # Listeners come and go together, so a few whole audiences are weighed against each other.


def read(layers: Layers, window: Window) -> tuple[Array, list[Array]]:
    """A state for each quotation and candidate, and each round's scores for speaking and being addressed."""
    count, cast = len(window.quotations), len(window.candidates)
    seen = layers.relu(layers.embed("appearance", window.appearances, _SIZE) * 3)
    seen = layers.gather(layers.dense("seen", seen, _SIZE), window.cells, count * cast)
    x = (
        seen.reshape(count, cast, _SIZE)
        + layers.dense("wording", layers.embed("quotation", window.quotations, 16), _SIZE)[:, None]
        + layers.embed("gendered", window.gendered, _SIZE)[:, window.genders]
        + layers.embed("candidate", window.candidates, _SIZE)
    )
    x = x + layers.dense("mixed", layers.relu(layers.dense("mix", layers.norm(x), _SIZE)), _SIZE)
    scores = []
    for number in range(_ROUNDS):
        state = layers.norm(x)
        scores.append(layers.dense(f"roles{number}", state, 2))
        roles = layers.stack([layers.softmax(scores[-1][..., 0]), layers.sigmoid(scores[-1][..., 1])], -1)
        nearby = layers.dense(
            f"nearby{number}",
            layers.join(roles, recall(layers, window.around, roles, window.families)),
            _SIZE,
        )
        x = x + layers.relu(nearby + _company(layers, f"company{number}", state, roles[..., :1]))
        heard = read_both_ways(layers, f"talk{number}", layers.drop(layers.norm(x)), _SIZE)
        x = x + layers.dense(f"heard{number}", layers.drop(heard), _SIZE)
    x = layers.norm(x)
    return x, [*scores, layers.dense("roles", x, 2)]


def recall(layers: Layers, ties: Array, roles: Array, families: Array) -> Array:
    """What each candidate did in the quotations that are tied to each one, and what their family did."""
    *batch, count, cast, _ = roles.shape
    sums = ties @ roles.reshape(*batch, count, cast * 2)
    sums = sums.reshape(len(sums), -1, cast, 2).swapaxes(1, 2).reshape(len(sums), cast, -1)
    return layers.join(sums, families @ sums[..., :6])


def choose_speaker(layers: Layers, x: Array, recalled: Array) -> tuple[Array, Array]:
    """The state with the past in it, and the score of each candidate as the speaker."""
    x = x + layers.dense("recalled", layers.relu(layers.dense("recall", recalled * 2, _SIZE)), _SIZE)
    for number in range(2):
        last = recalled[..., 2 * number : 2 * number + 1]  # Who spoke one and two turns ago.
        x = x + _company(layers, f"turn{number}", layers.drop(layers.norm(x)), last)
    x = layers.norm(x)
    return x, layers.dense("speaker", x, 1)[..., 0]


def choose_addressees(layers: Layers, x: Array, recalled: Array, speaks: Array) -> tuple[Array, Array]:
    """The score of each audience, and of each candidate as one of it. `speaks` marks the speaker."""
    x = layers.dense("hearing", layers.join(x, recalled, speaks[..., None] * 3), _SIZE)
    for number in range(2):
        x = x + _company(layers, f"hearers{number}", layers.drop(layers.norm(x)), speaks[..., None])
    x = layers.norm(x)
    audiences = layers.dense("audiences", layers.largest(x, 1)[:, 0], _AUDIENCES)
    return audiences, layers.dense("members", x, _AUDIENCES) - 3


def _company(layers: Layers, name: str, x: Array, focus: Array) -> Array:
    """Sets each candidate against the strongest of the others, and against the one in focus."""
    others = layers.join(layers.largest(x, 1), focus.swapaxes(1, 2) @ x)
    hidden = layers.dense(f"{name}.own", x, _SIZE) + layers.dense(f"{name}.others", others, _SIZE)
    return layers.dense(f"{name}.out", layers.relu(hidden), _SIZE)
