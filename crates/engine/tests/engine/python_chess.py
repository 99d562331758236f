"""Plays and analyses with python-chess, which raises on any illegal move. The argument is the engine."""

import logging
import sys

import chess
from chess.engine import Limit, Mate, SimpleEngine

complaints = []
handler = logging.Handler(logging.WARNING)
handler.emit = complaints.append
logging.getLogger("chess.engine").addHandler(handler)


def play(engine, board, ponder):
    clock = Limit(white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01, depth=5)
    game = object()
    while not board.is_game_over(claim_draw=True) and board.ply() < 80:
        board.push(engine.play(board, clock, game=game, ponder=ponder).move)
    assert board.ply() > 10


def analyse(engine):
    board = chess.Board("5rk1/5Npp/4Q3/8/8/8/6K1/8 w - - 0 1")
    with engine.analysis(board) as analysis:
        info = next(info for info in analysis if "score" in info and info["score"].white() == Mate(3))
    assert info["pv"][0].uci() == "f7h6"


for start in (SimpleEngine.popen_uci, SimpleEngine.popen_xboard):
    with start(sys.argv[1]) as engine:
        engine.configure({"Hash": 4, "OwnBook": False, "QuiescenceDepth": 6})
        play(engine, chess.Board(), ponder=True)
        play(engine, chess.Board("rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1", chess960=True), ponder=False)
        analyse(engine)
assert not complaints, [record.getMessage() for record in complaints]

with SimpleEngine.popen_xboard(["polyglot", "-noini", "-ec", sys.argv[1]]) as engine:
    play(engine, chess.Board(), ponder=False)
