//! What the network is told of a position and of each legal move.
//!
//! An input is a conjunction of a few small facts. Changing any of them calls for a new network.

use std::ops::Range;

use tabiya_board::{Board, Move};

use super::men::*;

/// The number of different inputs of a position.
pub const POSITION_INPUTS: usize = 1_470;
/// The number of different inputs of a move.
pub const MOVE_INPUTS: usize = 5_550;
const RATING_STEPS: Range<u16> = 9..26;

/// The active inputs of one position.
#[derive(Default)]
pub struct Inputs {
    /// Those that all moves share.
    pub position: Vec<u16>,
    /// Those of the moves, one after another.
    pub of_moves: Vec<u16>,
    /// Every legal move.
    pub moves: Vec<Choice>,
}

/// One legal move.
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// Its part of [`Inputs::of_moves`].
    pub inputs: Range<usize>,
    /// Its rows among the aims: for the man and where it stands, and for the man and where it goes.
    pub aims: [usize; 2],
}

/// Gives each kind of input its own stretch of numbers.
struct Numbering<'a> {
    active: &'a mut Vec<u16>,
    next: usize,
}

impl Numbering<'_> {
    /// Any number of inputs of one kind. Each fact is below its size, or is cut down to that.
    #[inline(always)]
    fn each<const N: usize>(
        &mut self,
        sizes: [usize; N],
        all: impl IntoIterator<Item = [usize; N]>,
    ) {
        for facts in all {
            let digits = facts.into_iter().zip(sizes);
            let number = digits.fold(0, |number, (fact, size)| number * size + fact.min(size - 1));
            self.active.push((self.next + number) as u16);
        }
        self.next += sizes.iter().product::<usize>();
    }

    #[inline(always)]
    fn one<const N: usize>(&mut self, sizes: [usize; N], facts: [usize; N]) {
        self.each(sizes, [facts]);
    }
}

/// The move that led here.
struct Last {
    to: usize,
    role: usize,
    captured: usize,
    reach: u64,
    /// Our men that it put in danger.
    endangered: u64,
}

/// What holds before any move is chosen.
struct Scene {
    men: Men,
    ours: Loot,
    theirs: Loot,
    checks: [usize; 2],
    last: Last,
    stage: usize,
    lead: usize,
}

/// Pawns in six steps: 0, 1, 2, a minor piece, a rook, more.
fn amount(pawns: i32) -> usize {
    [0, 1, 2, 3, 3, 4, 4, 5][pawns.clamp(0, 7) as usize]
}

/// The same in eleven steps, for gains and losses.
fn signed(pawns: i32) -> usize {
    if pawns < 0 { 5 - amount(-pawns) } else { 5 + amount(pawns) }
}

fn has(set: u64, square: usize) -> usize {
    (set >> square & 1) as usize
}

fn count(set: u64) -> usize {
    set.count_ones() as usize
}

fn distance(a: usize, b: usize) -> usize {
    (a % 8).abs_diff(b % 8).max((a / 8).abs_diff(b / 8))
}

impl Inputs {
    /// Describes `board`, which `previous` led to, for a mover of this rating.
    pub fn describe(&mut self, previous: Option<(&Board, Move)>, board: &Board, rating: u16) {
        self.position.clear();
        self.of_moves.clear();
        self.moves.clear();
        let scene = Scene::of(previous, board);
        let mut numbering = Numbering { active: &mut self.position, next: 0 };
        scene.describe(board, rating, &mut numbering);
        debug_assert_eq!(numbering.next, POSITION_INPUTS);
        for mv in board.legal_moves() {
            let start = self.of_moves.len();
            let mut numbering = Numbering { active: &mut self.of_moves, next: 0 };
            let step = Step::of(&scene, board, mv);
            step.describe_path(&scene, &mut numbering);
            step.describe_safety(&scene, &mut numbering);
            step.describe_threats(&scene, &mut numbering);
            debug_assert_eq!(numbering.next, MOVE_INPUTS);
            let aims = [step.role * 64 + step.from, (6 + step.role) * 64 + step.to];
            self.moves.push(Choice { mv, inputs: start..self.of_moves.len(), aims });
        }
    }
}

impl Scene {
    fn of(previous: Option<(&Board, Move)>, board: &Board) -> Self {
        let mover = board.turn();
        let men = Men::of(board, mover);
        let theirs = men.loot(THEM);
        let mut last =
            Last { to: men.king(THEM), role: NONE, captured: NONE, reach: 0, endangered: 0 };
        if let Some((earlier, mv)) = previous {
            let earlier = Men::of(earlier, mover);
            let (to, role) =
                (seen_by(mover, mv.to), earlier.role_at(seen_by(mover, mv.from)).min(KING));
            let reach = attacks(THEM, role, to, men.occupied);
            let endangered = theirs.squares & !earlier.loot(THEM).squares;
            last = Last { to, role, captured: earlier.role_at(to), reach, endangered };
        }
        let material = [men.material(US), men.material(THEM)];
        Self {
            ours: men.loot(US),
            checks: [men.safe_check(US), men.safe_check(THEM)],
            stage: ((material[US] + material[THEM]) / 16).min(4) as usize,
            lead: signed(material[US] - material[THEM]),
            men,
            theirs,
            last,
        }
    }

    fn describe(&self, board: &Board, rating: u16, inputs: &mut Numbering) {
        let (men, last) = (&self.men, &self.last);
        let man = |square| [men.side_at(square), men.role_at(square), square];
        inputs.each([2, 6, 64], squares(men.occupied).map(man));
        inputs.each(
            [2, 64],
            squares(self.ours.squares | self.theirs.squares).map(|at| [men.side_at(at), at]),
        );
        inputs.each([6, 64], (last.role != NONE).then_some([last.role, last.to]));
        inputs.one([7, 7], [last.role, last.captured]);
        // One input for each step reached, so that thinly played ratings lean on their neighbours.
        let reached = RATING_STEPS.take_while(|step| rating >= step * 100);
        inputs.each([RATING_STEPS.len()], (0..reached.count()).map(|step| [step]));
        let rooks = [board.turn(), !board.turn()].map(|color| board.castling_rooks(color));
        inputs.each([4], (0..4).filter(|&at| rooks[at / 2][at % 2].is_some()).map(|at| [at]));
        inputs.one([2, 2], [board.turn() as usize, board.is_check().into()]);
        inputs.one([5, 11], [self.stage, self.lead]);
        inputs.one([6, 6], [amount(self.ours.best), amount(self.theirs.best)]);
        inputs.one([5, 5], self.checks);
    }
}

/// A move, and what it leaves.
struct Step {
    role: usize,
    from: usize,
    to: usize,
    captured: usize,
    /// 0 plain, 1 castling, 2 promotion to a queen, 3 to anything else.
    kind: usize,
    mates: bool,
    after: Men,
    reach_before: u64,
    reach: u64,
    /// What the opponent wins by taking the man where it lands.
    risk: i32,
}

impl Step {
    fn of(scene: &Scene, board: &Board, mv: Move) -> Self {
        let mover = board.turn();
        let (from, to) = (seen_by(mover, mv.from), seen_by(mover, mv.to));
        let mut next = board.clone();
        let legal = next.play(mv).is_ok();
        let after = Men::of(&next, mover);
        let role = scene.men.role_at(from);
        let lands_as = mv.promotion.map_or(role, |role| role as usize);
        let castles = role == KING && board.castling_rook(mv).is_some();
        let victim = squares(scene.men.sides[THEM] & !after.sides[THEM]).next();
        Self {
            captured: victim.map_or(NONE, |square| scene.men.role_at(square)),
            kind: if lands_as == role {
                castles.into()
            } else {
                2 + usize::from(lands_as != QUEEN)
            },
            mates: legal && next.is_checkmate(),
            reach_before: attacks(US, role, from, scene.men.occupied),
            reach: attacks(US, lands_as, to, after.occupied),
            risk: after.exchange(THEM, to),
            role,
            from,
            to,
            after,
        }
    }

    /// Where the man goes, and among what.
    fn describe_path(&self, scene: &Scene, inputs: &mut Numbering) {
        let Self { role, from, to, ref after, .. } = *self;
        let offset = |origin: usize| [role, (to % 8).abs_diff(origin % 8), 7 + to / 8 - origin / 8];
        inputs.one([6, 64], [role, from]);
        inputs.one([6, 64], [role, to]);
        inputs.one([6, 4, 15], offset(from));
        inputs.one([6, 6, 15], offset(after.king(THEM)));
        inputs.one([6, 4, 15], offset(scene.men.king(US)));
        inputs.one([6, 5, 4], [role, scene.stage, self.kind]);
        inputs
            .one([6, 8, 2], [role, distance(from, after.king(THEM)), usize::from(scene.stage < 2)]);
        inputs.one([7, 7], [distance(from, scene.last.to), distance(to, scene.last.to)]);
        let neighbours = squares(attacks(US, KING, to, 0) & after.occupied).map(|square| {
            let place = (1 + square / 8 - to / 8) * 2 + usize::from(square % 8 != to % 8);
            [role, place, after.side_at(square), after.role_at(square)]
        });
        inputs.each([6, 6, 2, 6], neighbours);
        let pawns_on = |square: usize| {
            let on_file =
                |side: usize| usize::from(after.sets[side][PAWN] & A_FILE << (square % 8) != 0);
            2 * on_file(US) + on_file(THEM)
        };
        inputs.one([6, 4, 4], [role, pawns_on(from), pawns_on(to)]);
        let beside = |square: usize| attacks(US, KING, square % 8, 0) & 0xff;
        let ahead = |square: usize| {
            ((beside(square) | 1 << (square % 8)) * A_FILE) << 8 << (square / 8 * 8)
        };
        let passed = ahead(to) & after.sets[THEM][PAWN] == 0;
        let supported = (beside(to) * A_FILE) & after.sets[US][PAWN] != 0;
        inputs.one([6, 2, 2, 8], [role, passed.into(), supported.into(), to / 8]);
        let free = |reach: u64, men: &Men| {
            count(reach & !men.sides[US] & !men.attacked_by[THEM][PAWN]) / 2
        };
        inputs.one([6, 6, 6], [role, free(self.reach_before, &scene.men), free(self.reach, after)]);
        let space = |men: &Men, side: usize| count(men.attacked[side]) as i32;
        let gain = |side| signed(space(after, side) - space(&scene.men, side));
        inputs.each([2, 11], [[US, gain(US)], [THEM, gain(THEM)]]);
    }

    /// What it takes, saves and leaves to be taken.
    fn describe_safety(&self, scene: &Scene, inputs: &mut Numbering) {
        let Self { role, from, to, captured, ref after, .. } = *self;
        let (before, last) = (&scene.men, &scene.last);
        let theirs = after.loot(THEM);
        let net = signed(worth(captured) - self.risk);
        inputs.one([6, 7, 3], [role, captured, amount(self.risk).div_ceil(2)]);
        inputs.one([11, 6], [net, amount(scene.ours.best)]);
        inputs.one([11, 6], [signed(worth(captured) - theirs.best), amount(scene.theirs.best)]);
        inputs.one([6, 6], [amount(theirs.best), amount(theirs.second)]);
        inputs.one([11, 7], [scene.lead, captured]);
        inputs.one(
            [6, 7, 7],
            [role, after.cheapest_attacker(THEM, to), after.cheapest_attacker(US, to)],
        );
        inputs.one([6, 3, 3], [role, after.attackers(THEM, to), after.attackers(US, to)]);
        inputs.one(
            [6, 7, 3],
            [role, before.cheapest_attacker(THEM, from), before.attackers(US, from)],
        );
        let danger = amount(before.exchange(THEM, from));
        inputs.one([6, 6, 2], [role, danger, has(last.reach | last.endangered, from)]);
        let answers_last = last.role != NONE && to == last.to;
        inputs.one([2, 7, 11], [answers_last.into(), last.captured, net]);
        let hits_last = 2 * has(self.reach_before, last.to) + has(self.reach, last.to);
        inputs.one([6, 7, 4], [role, last.role, hits_last]);
        let others = !(1 << from | 1 << to);
        let changed = squares((theirs.squares | scene.theirs.squares) & others).map(|square| {
            let state = 2 * has(scene.theirs.squares, square) + has(theirs.squares, square) - 1;
            [after.role_at(square), state, has(last.endangered, square), has(self.reach, square)]
        });
        inputs.each([5, 3, 2, 2], changed);
        let contested = after.sides[US] & after.attacked[THEM] & others;
        let guarded = squares(contested & (self.reach ^ self.reach_before))
            .map(|square| [role, after.role_at(square), has(self.reach, square)]);
        inputs.each([6, 5, 2], guarded);
        inputs.one([5, 5], [scene.checks[THEM], after.safe_check(THEM)]);
        inputs.one([8, 8], [before.pressure_on(US), after.pressure_on(US)]);
        // The greatest man of ours that stands behind a square, as their sliders see it.
        let shields = |men: &Men, square: usize| {
            let behind = [BISHOP, ROOK].into_iter().flat_map(|line| {
                let seen = attacks(US, line, square, men.occupied);
                let sliders = men.sets[THEM][line] | men.sets[THEM][QUEEN];
                squares(seen & sliders).flat_map(move |slider| {
                    let through = attacks(THEM, line, slider, men.occupied & !(1 << square));
                    squares(through & seen & men.sides[US]).map(|square| men.role_at(square))
                })
            });
            behind.max().unwrap_or(NONE)
        };
        inputs.one([7, 7], [shields(before, from), shields(after, to)]);
    }

    /// What it attacks.
    fn describe_threats(&self, scene: &Scene, inputs: &mut Numbering) {
        let Self { role, to, ref after, .. } = *self;
        let (ours, safe) = (after.loot(US), usize::from(self.risk <= worth(self.captured)));
        let king = after.king(THEM);
        let check = match after.attackers(US, king) {
            _ if self.mates => 4,
            1 => 2 - has(self.reach, king),
            attackers => attackers / 2 * 3,
        };
        inputs.one([6, 5, 2], [role, check, safe]);
        inputs.one([5, 4, 2], [check, count(after.flights(THEM)), safe]);
        inputs.one([5, 6, 2], [check, amount(ours.best), safe]);
        inputs.one([6, 6, 2], [amount(ours.best), amount(ours.second), safe]);
        inputs.one([6, 6], [amount(scene.ours.best), amount(ours.best)]);
        inputs.one([5, 5, 2], [scene.checks[US], after.safe_check(US), safe]);
        inputs.one([8, 8], [scene.men.pressure_on(THEM), after.pressure_on(THEM)]);
        let targets = squares(self.reach & after.sides[THEM]).map(|square| {
            [role, after.role_at(square), has(ours.squares, square), has(self.reach_before, square)]
        });
        inputs.each([6, 6, 2, 2], targets);
        let uncovered = after.attacked[US] & !scene.men.attacked[US] & !self.reach;
        let found = squares(uncovered & after.sides[THEM]);
        inputs.each([6, 2], found.map(|square| [after.role_at(square), has(ours.squares, square)]));
        let sliding =
            if (BISHOP..=QUEEN).contains(&role) { self.reach & after.occupied } else { 0 };
        let lined_up = squares(sliding).flat_map(|front| {
            let beyond = attacks(US, role, to, after.occupied & !(1 << front)) & !self.reach;
            squares(beyond & after.sides[THEM]).map(move |back| {
                [role - BISHOP, after.side_at(front), after.role_at(front), after.role_at(back)]
            })
        });
        inputs.each([3, 2, 6, 6], lined_up);
        // Squares from which the man could next hit two great men, or check.
        let onward = self.reach & !after.sides[US] & !after.attacked[THEM];
        let great = after.sets[THEM][ROOK] | after.sets[THEM][QUEEN] | after.sets[THEM][KING];
        let forks = role == KNIGHT
            && squares(onward).any(|square| count(attacks(US, KNIGHT, square, 0) & great) > 1);
        let near_king = count(self.reach & after.attacked_by[THEM][KING]);
        inputs.one([6, 4, 2], [role, near_king, forks.into()]);
    }
}
