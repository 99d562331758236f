//! What the search has learnt so far: which moves tend to be good, and where the evaluation tends to be wrong.

use cozy_chess::{BitBoard, Board, Color, Piece};

use crate::{
    Margins,
    moves::{PLACEMENTS, SearchMove},
};

const MOVE_LIMIT: i32 = 16_384;
const QUIET_SLOTS: usize = 2 * 64 * 64 * 4;
const PAWN_BITS: u32 = 9;
const CORRECTION_LIMIT: i32 = 1_024;
const CORRECTION_BITS: u32 = 12;
const CORRECTION_KINDS: usize = 5;

/// The placement of a null move, or of one before the root.
pub(crate) const NO_PLACEMENT: usize = PLACEMENTS;

/// The circumstances in which a quiet move is judged.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub(crate) mover: Color,
    pub(crate) threats: BitBoard,
    /// The placements of the moves one, two and four plies back.
    pub(crate) earlier: [usize; 3],
    /// The slot that [`pawn_structure`] gives.
    pub(crate) pawns: usize,
}

impl Context {
    /// The context of the plies before the root.
    pub(crate) const EMPTY: Self = Self {
        mover: Color::White,
        threats: BitBoard::EMPTY,
        earlier: [NO_PLACEMENT; 3],
        pawns: 0,
    };
}

/// A slot that positions with the same pawns share.
#[inline(always)]
pub(crate) fn pawn_structure(board: &Board) -> usize {
    let [white, black] = Color::ALL.map(|color| board.colored_pieces(color, Piece::Pawn).0);
    slot((white, black), PAWN_BITS)
}

/// Hashes two words to a number of `bits` bits.
#[inline(always)]
fn slot((first, second): (u64, u64), bits: u32) -> usize {
    let mixed = first.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ second;
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - bits)) as usize
}

/// Where a position's corrections are kept.
#[derive(Clone, Copy)]
pub(crate) struct CorrectionSlots([usize; CORRECTION_KINDS]);

impl CorrectionSlots {
    /// Positions share a slot if they share their pawns, one side's pieces, their minor pieces or their last two moves.
    pub(crate) fn new(board: &Board, last_two: [usize; 2]) -> Self {
        let [pawns, knights, bishops, rooks, _, kings] =
            Piece::ALL.map(|piece| board.pieces(piece).0);
        let [white, black] = Color::ALL.map(|color| board.colors(color).0);
        let pieces = |side: u64| (side & !pawns, side & (knights | rooks));
        let features = [
            (pawns & white, pawns & black),
            pieces(white),
            pieces(black),
            ((knights | bishops | kings) & white, (knights | bishops | kings) & black),
            (last_two[0] as u64, last_two[1] as u64),
        ];
        Self(std::array::from_fn(|kind| {
            (kind * 2 + board.side_to_move() as usize) << CORRECTION_BITS
                | slot(features[kind], CORRECTION_BITS)
        }))
    }
}

pub(crate) struct History {
    /// By mover, squares, and whether each square is attacked.
    quiet: Vec<i16>,
    /// By placement, victim, and whether it is defended.
    capture: Vec<i16>,
    /// By an earlier move's placement and this one's.
    continuation: Vec<i16>,
    /// By pawn structure and placement.
    pawn: Vec<i16>,
    correction: Vec<i16>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            quiet: vec![0; QUIET_SLOTS],
            capture: vec![0; PLACEMENTS * 6 * 2],
            continuation: vec![0; (PLACEMENTS + 1) * PLACEMENTS],
            pawn: vec![0; PLACEMENTS << PAWN_BITS],
            correction: vec![0; (CORRECTION_KINDS * 2) << CORRECTION_BITS],
        }
    }
}

/// Adds a bonus that shrinks as the entry nears its limit, so that old lessons fade.
fn add_bonus(entry: &mut i16, bonus: i32, limit: i32) {
    let old = i32::from(*entry);
    *entry = (old + bonus - old * bonus.abs() / limit) as i16;
}

fn quiet_index(context: &Context, SearchMove { mv, .. }: SearchMove) -> usize {
    let attacked = |square| usize::from(context.threats.has(square));
    let origin = (context.mover as usize * 2 + attacked(mv.from)) * 64 + mv.from as usize;
    (origin * 64 + mv.to as usize) * 2 + attacked(mv.to)
}

fn capture_index(context: &Context, mv: SearchMove) -> usize {
    // Kings are never taken, so their column serves promotions.
    let capture = mv.placement(context.mover) * 6 + mv.victim.unwrap_or(Piece::King) as usize;
    capture * 2 + usize::from(context.threats.has(mv.mv.to))
}

impl History {
    pub(crate) fn clear(&mut self) {
        for table in [
            &mut self.quiet,
            &mut self.capture,
            &mut self.continuation,
            &mut self.pawn,
            &mut self.correction,
        ] {
            table.fill(0);
        }
    }

    /// Scores quiet moves, with the look-ups that they share done once.
    #[inline(always)]
    pub(crate) fn quiet_scorer(&self, context: &Context) -> impl Fn(SearchMove) -> i32 {
        let context = *context;
        let rows = self.continuation.as_chunks::<PLACEMENTS>().0;
        let [reply, follow_up, plan] = context.earlier.map(|earlier| &rows[earlier]);
        let by_squares = &self.quiet[..QUIET_SLOTS];
        move |mv| {
            let placement = mv.placement(context.mover);
            let continued = i32::from(reply[placement])
                + i32::from(follow_up[placement])
                + i32::from(plan[placement] >> 1);
            i32::from(by_squares[quiet_index(&context, mv)]) + continued
        }
    }

    /// How well each placement has done among the same pawns. It serves move ordering alone.
    #[inline(always)]
    pub(crate) fn pawn_scores(&self, context: &Context) -> &[i16; PLACEMENTS] {
        &self.pawn.as_chunks().0[context.pawns]
    }

    pub(crate) fn capture_score(&self, context: &Context, mv: SearchMove) -> i32 {
        self.capture[capture_index(context, mv)].into()
    }

    pub(crate) fn reward(&mut self, context: &Context, mv: SearchMove, bonus: i32) {
        if mv.is_quiet() {
            self.reward_squares(context, mv, bonus);
            self.reward_continuations(context, mv, bonus);
            let index = context.pawns * PLACEMENTS + mv.placement(context.mover);
            add_bonus(&mut self.pawn[index], bonus, MOVE_LIMIT);
        } else {
            add_bonus(&mut self.capture[capture_index(context, mv)], bonus, MOVE_LIMIT);
        }
    }

    pub(crate) fn reward_squares(&mut self, context: &Context, mv: SearchMove, bonus: i32) {
        add_bonus(&mut self.quiet[quiet_index(context, mv)], bonus, MOVE_LIMIT);
    }

    pub(crate) fn reward_continuations(&mut self, context: &Context, mv: SearchMove, bonus: i32) {
        let placement = mv.placement(context.mover);
        for earlier in context.earlier.into_iter().filter(|&earlier| earlier != NO_PLACEMENT) {
            add_bonus(&mut self.continuation[earlier * PLACEMENTS + placement], bonus, MOVE_LIMIT);
        }
    }

    /// What to add to the evaluation, judging by searches of similar positions.
    pub(crate) fn correction(&self, slots: CorrectionSlots, margins: &Margins) -> i32 {
        let sum: i32 = slots.0.iter().map(|&slot| i32::from(self.correction[slot])).sum();
        (sum * margins.correction_weight / 1_024).clamp(-CORRECTION_LIMIT / 2, CORRECTION_LIMIT / 2)
    }

    pub(crate) fn learn_correction(&mut self, slots: CorrectionSlots, bonus: i32) {
        let bonus = bonus.clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        for slot in slots.0 {
            add_bonus(&mut self.correction[slot], bonus, CORRECTION_LIMIT);
        }
    }
}
