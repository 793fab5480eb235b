"""Recurrent layers."""

import paddle

from sweep.program import Program
from sweep.recipe import Outputs, recipe


@recipe(seeds=20, each=["lstm", "gru", "simple_rnn"])
def recurrent(p: Program) -> Outputs:
    layers, directions, time_major = p.pick(1, 1, 2), p.pick(1, 2), p.pick(False, False, True)
    batch, steps = p.batch(), p.integer(2, 4)
    has_state, has_lengths = p.flag(), not p.one_image and p.flag()
    # Paddle wants the size of the batch to be open in all of these or in none.
    fixed = [2, int(time_major)] if has_state or has_lengths else [2]
    x = p.tensor([steps, batch, 3] if time_major else [batch, steps, 3], fixed=fixed)
    kind = {"lstm": paddle.nn.LSTM, "gru": paddle.nn.GRU, "simple_rnn": paddle.nn.SimpleRNN}[p.name]
    attrs = {"activation": p.pick("tanh", "relu")} if p.name == "simple_rnn" else {}
    layer = p.seeded(kind(3, 2, layers, "bidirect" if directions == 2 else "forward", time_major, **attrs))
    state = lengths = None
    if has_state:
        states = [p.tensor([layers * directions, batch, 2], fixed=None) for _ in range(1 + (p.name == "lstm"))]
        state = states if p.name == "lstm" else states[0]
    if has_lengths:
        lengths = p.tensor([batch], "int32", 1, steps, fixed=None)
    y, last = layer(x, state, lengths)
    return [y, *(last if p.name == "lstm" else [last])] if p.flag() else y


@recipe(seeds=4, each=["lstm_cell", "gru_cell"])
def cell(p: Program) -> Outputs:
    kind = paddle.nn.LSTMCell if p.name == "lstm_cell" else paddle.nn.GRUCell
    return p.seeded(kind(3, 2))(p.tensor([p.batch(), 3], fixed=[1]))[0]
