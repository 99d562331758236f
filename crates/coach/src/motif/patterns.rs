//! The geometry of each motif.

use tabiya_board::{Board, Color, Move, Role, Square};

use super::Motif;

/// A gain that takes more plies than this is no simple tactic.
const MAX_PLIES: usize = 7;
/// The least gain, in pawns, that is worth a name.
const MIN_GAIN: i32 = 2;

/// The part of a line that brings the mate or the material. The winner has the even plies.
pub(super) struct Combination {
    us: Color,
    moves: Vec<Move>,
    /// The board before each move, and the last one.
    boards: Vec<Board>,
    /// Whether the first move alone brings the gain, rather than taking something back.
    gains_at_once: bool,
}

impl Combination {
    /// The combination that begins at ply `from`. Its gain counts from the start of the line, so a recapture is none.
    pub(super) fn proved_by(start: &Board, line: &[Move], from: usize) -> Option<Self> {
        let mut boards = vec![start.clone()];
        for &mv in line {
            let mut next = boards.last()?.clone();
            next.play(mv).ok()?;
            boards.push(next);
        }
        let us = boards.get(from)?.turn();
        let is_ahead =
            |board: &Board| board.material_balance(us) >= start.material_balance(us) + MIN_GAIN;
        let ends = || (from + 1..boards.len().min(from + MAX_PLIES + 1)).step_by(2);
        // A gain stands if it is there after each of the winner's later moves, and after the next reply or the one after.
        let stands = |&end: &usize| {
            boards[end..].iter().step_by(2).take(3).all(is_ahead)
                && (boards.get(end + 1).is_none_or(is_ahead)
                    || boards.get(end + 3).is_some_and(is_ahead))
        };
        let end = ends().find(|&end| boards[end].is_checkmate()).or_else(|| ends().find(stands))?;
        Some(Self {
            us,
            moves: line[from..end].to_vec(),
            boards: boards[from..=end].to_vec(),
            gains_at_once: is_ahead(&boards[from + 1]),
        })
    }

    pub(super) fn motifs(&self) -> Vec<Motif> {
        let at_any_move = |test: fn(&Self, usize) -> bool| {
            (0..self.moves.len()).step_by(2).any(|ply| test(self, ply))
        };
        let found = [
            (Motif::BackRankMate, self.mates_on_back_rank()),
            (Motif::HangingPiece, self.takes_hanging_piece()),
            (Motif::Fork, at_any_move(Self::forks)),
            (Motif::Skewer, at_any_move(Self::skewers)),
            (Motif::DiscoveredAttack, at_any_move(Self::discovers)),
            (Motif::Pin, at_any_move(Self::exploits_pin)),
            (Motif::TrappedPiece, at_any_move(Self::traps)),
        ];
        found.into_iter().filter_map(|(motif, is_there)| is_there.then_some(motif)).collect()
    }

    fn mates_on_back_rank(&self) -> bool {
        let board = &self.boards[self.moves.len()];
        let (king, (home, second)) = (board.king(!self.us), self.us.pick((7, 6), (0, 1)));
        let mut exits = Square::all()
            .filter(|exit| exit.rank() == second && exit.file().abs_diff(king.file()) < 2);
        board.is_checkmate()
            && king.rank() == home
            && board.attackers(king, self.us).any(|checker| checker.rank() == home)
            && exits.all(|exit| {
                stands_on(board, exit, !self.us) && board.attackers(exit, self.us).next().is_none()
            })
    }

    fn takes_hanging_piece(&self) -> bool {
        let target = self.moves[0].to;
        self.gains_at_once
            && worth(&self.boards[0], target) > 1
            && self.boards[1].attackers(target, !self.us).next().is_none()
    }

    fn forks(&self, ply: usize) -> bool {
        let (forker, board) = (self.moves[ply].to, &self.boards[ply + 1]);
        let is_prey = |&square: &Square| {
            let is_loose = is_unguarded(board, square) && !attacks(board, square, forker);
            stands_on(board, square, !self.us)
                && worth(board, square) > 1
                && attacks(board, forker, square)
                && (worth(board, square) > worth(board, forker) || is_loose)
        };
        forker != board.king(self.us)
            && !is_exposed(board, forker)
            && Square::all().filter(is_prey).count() > 1
            && self.capture_after(ply).is_some_and(|capture| capture.from == forker)
    }

    fn skewers(&self, ply: usize) -> bool {
        let Some(capture) = self.capture_after(ply) else { return false };
        let (flight, board) = (self.moves[ply + 1], &self.boards[ply + 2]);
        lies_between(flight.from, capture)
            && flight.to != capture.to
            && worth(board, flight.to) > worth(board, capture.to)
            && is_exposed(board, capture.to)
            && !self.boards[ply + 3].is_checkmate()
    }

    fn discovers(&self, ply: usize) -> bool {
        let (mv, board) = (self.moves[ply], &self.boards[ply + 1]);
        // A double check is a tactic of its own.
        let uncovers_check = board.is_check() && !attacks(board, mv.to, board.king(!self.us));
        let uncovers_capture = self.capture_after(ply).is_some_and(|capture| {
            lies_between(mv.from, capture)
                && capture.from != mv.to
                && self.moves[ply + 1].to != capture.to
        });
        self.boards[ply].castling_rook(mv).is_none() && (uncovers_check || uncovers_capture)
    }

    fn exploits_pin(&self, ply: usize) -> bool {
        let (mv, board) = (self.moves[ply], &self.boards[ply + 1]);
        let king = board.king(!self.us);
        let pinned = Square::all().filter(|&square| stands_on(board, square, !self.us));
        pinned.filter_map(|square| Some((square, pinner(board, square, king)?))).any(
            |(square, pinner)| {
                let cannot_strike = mv.to != pinner
                    && attacks(board, square, mv.to)
                    && (worth(board, mv.to) > worth(board, square) || is_unguarded(board, mv.to));
                let is_taken = self.capture_after(ply).is_some_and(|capture| capture.to == square)
                    || self.moves.get(ply + 1).is_some_and(|reply| reply.from == square);
                let cannot_flee = is_taken
                    && worth(board, square) > 1
                    && is_exposed(board, square)
                    && !board.is_check();
                cannot_strike || cannot_flee
            },
        )
    }

    fn traps(&self, ply: usize) -> bool {
        let Some(capture) = self.capture_after(ply) else { return false };
        let (reply, board) = (self.moves[ply + 1], &self.boards[ply + 1]);
        let prey = if reply.to == capture.to { reply.from } else { capture.to };
        let is_escape = |&mv: &Move| {
            let mut after = board.clone();
            worth(board, mv.to) >= worth(board, prey)
                || (after.play(mv).is_ok() && !is_exposed(&after, mv.to))
        };
        worth(board, prey) > 1
            && !board.is_check()
            && is_exposed(board, prey)
            && pinner(board, prey, board.king(!self.us)).is_none()
            && !board.legal_moves().iter().filter(|mv| mv.from == prey).any(is_escape)
    }

    /// The winner's next move, if it captures.
    fn capture_after(&self, ply: usize) -> Option<Move> {
        self.moves.get(ply + 2).copied().filter(|&mv| self.boards[ply + 2].is_capture(mv))
    }
}

/// In pawns; a king outweighs everything and an empty square nothing.
fn worth(board: &Board, square: Square) -> i32 {
    board
        .piece_at(square)
        .map_or(0, |piece| if piece.role == Role::King { 100 } else { piece.role.value() })
}

fn stands_on(board: &Board, square: Square, color: Color) -> bool {
    board.piece_at(square).is_some_and(|piece| piece.color == color)
}

fn attacks(board: &Board, from: Square, to: Square) -> bool {
    board
        .piece_at(from)
        .is_some_and(|piece| board.attackers(to, piece.color).any(|attacker| attacker == from))
}

fn lies_between(square: Square, mv: Move) -> bool {
    mv.from.between(mv.to).any(|passed| passed == square)
}

fn is_unguarded(board: &Board, square: Square) -> bool {
    board
        .piece_at(square)
        .is_some_and(|piece| board.attackers(square, piece.color).next().is_none())
}

/// Whether a man can be taken for nothing, or by a cheaper one.
fn is_exposed(board: &Board, square: Square) -> bool {
    let Some(piece) = board.piece_at(square) else { return false };
    let mut attackers = board.attackers(square, !piece.color);
    attackers.any(|attacker| {
        is_unguarded(board, square) || worth(board, attacker) < worth(board, square)
    })
}

/// The enemy piece that ties a man to its king.
fn pinner(board: &Board, square: Square, king: Square) -> Option<Square> {
    board.attackers(square, !board.piece_at(king)?.color).find(|&attacker| {
        let slides = board
            .piece_at(attacker)
            .is_some_and(|piece| matches!(piece.role, Role::Bishop | Role::Rook | Role::Queen));
        slides
            && attacker
                .between(king)
                .filter(|&passed| board.piece_at(passed).is_some())
                .eq([square])
    })
}
