//! Static exchange evaluation: who comes out ahead if both sides keep capturing on one square.

use cozy_chess::{
    BitBoard, Board, Color, Piece, Square, get_between_rays, get_bishop_moves, get_bishop_rays,
    get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves, get_rook_rays,
};

use crate::{
    cpu,
    moves::{SearchMove, diagonal_sliders, straight_sliders},
};

pub(crate) fn worth(piece: Piece) -> i32 {
    [100, 320, 320, 500, 950, 0][piece as usize]
}

/// The material that a move wins before any reply.
pub(crate) fn gain(mv: SearchMove) -> i32 {
    mv.victim.map_or(0, worth) + mv.mv.promotion.map_or(0, |new| worth(new) - worth(Piece::Pawn))
}

/// Whether the exchange that a move starts wins at least `threshold`.
#[inline(always)]
pub(crate) fn wins_at_least(board: &Board, mv: SearchMove, threshold: i32) -> bool {
    let mut balance = gain(mv) - threshold;
    if balance < 0 {
        return false;
    }
    balance -= worth(mv.mv.promotion.unwrap_or(mv.piece));
    balance >= 0
        || cpu::dispatch(
            #[inline(always)]
            || survives_recaptures(board, mv, balance),
        )
}

/// `balance` is how far above the threshold the mover stands once the moved piece is taken.
#[inline(always)]
fn survives_recaptures(board: &Board, mv: SearchMove, mut balance: i32) -> bool {
    let (us, to) = (board.side_to_move(), mv.mv.to);
    let (diagonal, straight) = (diagonal_sliders(board), straight_sliders(board));
    let mut occupied = board.occupied() - mv.mv.from.bitboard();
    if mv.victim.is_some() {
        occupied -= mv.victim_square(board).bitboard();
    }
    let pawns =
        |color: Color| get_pawn_attacks(to, !color) & board.colored_pieces(color, Piece::Pawn);
    let mut attackers = pawns(Color::White)
        | pawns(Color::Black)
        | get_knight_moves(to) & board.pieces(Piece::Knight)
        | get_king_moves(to) & board.pieces(Piece::King)
        | get_bishop_moves(to, occupied) & diagonal
        | get_rook_moves(to, occupied) & straight;
    if (attackers & occupied).is_disjoint(board.colors(!us)) {
        return true;
    }

    // The side left to move when the captures stop is the one that lost the exchange.
    let mut side = !us;
    loop {
        attackers &= occupied;
        let own = attackers & board.colors(side);
        let free = if own.is_empty() { own } else { own - pinned(board, side, occupied, to) };
        let Some((piece, from)) = cheapest(board, free) else { return side != us };
        occupied ^= from;
        if matches!(piece, Piece::Pawn | Piece::Bishop | Piece::Queen) {
            attackers |= get_bishop_moves(to, occupied) & diagonal;
        }
        if matches!(piece, Piece::Rook | Piece::Queen) {
            attackers |= get_rook_moves(to, occupied) & straight;
        }
        side = !side;
        balance = -balance - 1 - worth(piece);
        if balance >= 0 {
            let king_walks_into_check =
                piece == Piece::King && !(attackers & occupied).is_disjoint(board.colors(side));
            return (side != us) != king_walks_into_check;
        }
    }
}

/// The least valuable of some pieces, and its square.
#[inline(always)]
fn cheapest(board: &Board, squares: BitBoard) -> Option<(Piece, BitBoard)> {
    let first = |piece| Some((piece, (squares & board.pieces(piece)).next_square()?.bitboard()));
    Piece::ALL.into_iter().find_map(first)
}

/// The pieces that shield a side's king from a slider, and would leave that line by going to `to`.
#[inline(always)]
fn pinned(board: &Board, side: Color, occupied: BitBoard, to: Square) -> BitBoard {
    let king = board.king(side);
    let aligned = get_bishop_rays(king) & diagonal_sliders(board)
        | get_rook_rays(king) & straight_sliders(board);
    let mut pinned = BitBoard::EMPTY;
    for slider in (aligned & occupied & board.colors(!side)) - to.bitboard() {
        let line = get_between_rays(slider, king);
        if (line & occupied).len() == 1 && !line.has(to) {
            pinned |= line;
        }
    }
    pinned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_are_worth_what_a_player_would_count() {
        for (fen, mv, outcome) in [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "e4d5", 100),
            ("4k3/8/2p5/3p4/8/4N3/8/4K3 w - - 0 1", "e3d5", 100 - 320),
            // The second rook attacks through the first.
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "e5d6", 100),
            // The king may not take a defended queen.
            ("4k3/5p2/8/7Q/2B5/8/8/4K3 w - - 0 1", "h5f7", 100),
            ("4k3/5p2/8/7Q/8/8/8/4K3 w - - 0 1", "h5f7", 100 - 950),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1", "b7b8q", -100),
            // The knight that guards d5 is pinned, unless the pinning rook is the one that takes.
            ("4k3/4n3/8/3p4/8/2N5/8/4RK2 w - - 0 1", "c3d5", 100),
            ("4k3/4n3/8/3pR3/8/8/8/5K2 w - - 0 1", "e5d5", 100 - 500),
        ] {
            let board: Board = fen.parse().unwrap();
            let mv = SearchMove::if_legal(&board, mv.parse().unwrap()).unwrap();
            assert!(wins_at_least(&board, mv, outcome), "{fen}");
            assert!(!wins_at_least(&board, mv, outcome + 1), "{fen}");
        }
    }
}
