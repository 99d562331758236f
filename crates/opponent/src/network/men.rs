//! The board as bit sets, turned so that the mover plays upwards, and what can be won on it.

use tabiya_board::{Board, Color, Piece, Role, Square};

/// The side that chooses the move.
pub const US: usize = 0;
/// The other side.
pub const THEM: usize = 1;
pub const PAWN: usize = Role::Pawn as usize;
pub const KNIGHT: usize = Role::Knight as usize;
pub const BISHOP: usize = Role::Bishop as usize;
pub const ROOK: usize = Role::Rook as usize;
pub const QUEEN: usize = Role::Queen as usize;
pub const KING: usize = Role::King as usize;
/// Stands where a role is expected and there is no man.
pub const NONE: usize = 6;
pub const A_FILE: u64 = 0x0101_0101_0101_0101;
const WORTH: [i32; 7] = [1, 3, 3, 5, 9, 40, 0];

/// A square's number as the side `mover` sees it.
pub fn seen_by(mover: Color, square: Square) -> usize {
    square.index() ^ mover.pick(0, 56)
}

pub fn squares(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

pub fn attacks(side: usize, role: usize, from: usize, occupied: u64) -> u64 {
    let piece = Piece { color: Color::ALL[side], role: Role::ALL[role] };
    Square::new(from as u8 % 8, from as u8 / 8).map_or(0, |from| piece.attacks(from, occupied))
}

/// The men, and the squares that they attack.
pub struct Men {
    pub sets: [[u64; 6]; 2],
    pub sides: [u64; 2],
    pub occupied: u64,
    pub attacked_by: [[u64; 6]; 2],
    pub attacked: [u64; 2],
    pub attacked_twice: [u64; 2],
}

/// What one side could win by a capture, in pawns.
#[derive(Default)]
pub struct Loot {
    pub best: i32,
    pub second: i32,
    pub squares: u64,
}

impl Men {
    pub fn of(board: &Board, mover: Color) -> Self {
        let sets = [mover, !mover].map(|color| {
            Role::ALL.map(|role| {
                let found = board.squares(Piece { color, role });
                found.fold(0, |set, square| set | 1 << seen_by(mover, square))
            })
        });
        let sides = sets.map(|roles| roles.iter().fold(0, |all, set| all | set));
        let occupied = sides[US] | sides[THEM];
        let (mut attacked_by, mut attacked, mut attacked_twice) = ([[0; 6]; 2], [0; 2], [0; 2]);
        for side in [US, THEM] {
            for role in PAWN..=KING {
                for from in squares(sets[side][role]) {
                    let reach = attacks(side, role, from, occupied);
                    attacked_twice[side] |= attacked[side] & reach;
                    attacked[side] |= reach;
                    attacked_by[side][role] |= reach;
                }
            }
        }
        Self { sets, sides, occupied, attacked_by, attacked, attacked_twice }
    }

    pub fn role_at(&self, square: usize) -> usize {
        let holds =
            |&role: &usize| (self.sets[US][role] | self.sets[THEM][role]) >> square & 1 == 1;
        (PAWN..=KING).find(holds).unwrap_or(NONE)
    }

    pub fn side_at(&self, square: usize) -> usize {
        (self.sides[THEM] >> square & 1) as usize
    }

    pub fn king(&self, side: usize) -> usize {
        self.sets[side][KING].trailing_zeros() as usize
    }

    pub fn material(&self, side: usize) -> i32 {
        (PAWN..KING).map(|role| WORTH[role] * self.sets[side][role].count_ones() as i32).sum()
    }

    pub fn cheapest_attacker(&self, side: usize, square: usize) -> usize {
        (PAWN..=KING).find(|&role| self.attacked_by[side][role] >> square & 1 == 1).unwrap_or(NONE)
    }

    /// 0, 1, or 2 for more.
    pub fn attackers(&self, side: usize, square: usize) -> usize {
        ((self.attacked[side] >> square & 1) + (self.attacked_twice[side] >> square & 1)) as usize
    }

    /// What `side` wins on a square if both capture cheapest first and stop when it suits them.
    pub fn exchange(&self, side: usize, square: usize) -> i32 {
        if self.attacked[side] >> square & 1 == 0 {
            return 0;
        }
        self.capture(side, square, self.role_at(square), self.occupied)
    }

    fn capture(&self, side: usize, square: usize, victim: usize, occupied: u64) -> i32 {
        for role in PAWN..=KING {
            let men = attacks(1 - side, role, square, occupied) & self.sets[side][role] & occupied;
            if men != 0 {
                let left = occupied ^ (1 << men.trailing_zeros());
                return (WORTH[victim] - self.capture(1 - side, square, role, left)).max(0);
            }
        }
        0
    }

    pub fn loot(&self, side: usize) -> Loot {
        let mut loot = Loot::default();
        for square in
            squares(self.attacked[side] & self.sides[1 - side] & !self.sets[1 - side][KING])
        {
            let gain = self.exchange(side, square);
            loot.second = loot.second.max(gain.min(loot.best));
            loot.best = loot.best.max(gain);
            loot.squares |= u64::from(gain > 0) << square;
        }
        loot
    }

    /// The squares to which a side's king could step.
    pub fn flights(&self, side: usize) -> u64 {
        self.attacked_by[side][KING] & !self.sides[side] & !self.attacked[1 - side]
    }

    /// The best check that `side` can give without losing the man: 0 none, 1 any, 2 one that also
    /// hits a loose or greater man, 3 one that leaves no flight, 4 one that cannot be blocked either.
    pub fn safe_check(&self, side: usize) -> usize {
        let (other, king) = (1 - side, self.king(1 - side));
        let guarded = self.attacked_by[other][..KING].iter().fold(0, |all, set| all | set);
        let near_king = self.attacked_by[other][KING];
        let safe = !self.sides[side] & !guarded & (!near_king | self.attacked_twice[side]);
        let mut best = 0;
        for role in KNIGHT..=QUEEN {
            let checks = attacks(other, role, king, self.occupied) & self.attacked_by[side][role];
            for square in squares(checks & safe) {
                let reach = attacks(side, role, square, self.occupied ^ 1 << king);
                let greater = self.sets[other][role + 1..KING].iter().fold(0, |all, set| all | set);
                let loose = self.sides[other] & !self.attacked[other] & !(1 << king);
                best = best.max(match self.flights(other) & !reach {
                    0 if role == KNIGHT || near_king >> square & 1 == 1 => 4,
                    0 => 3,
                    _ => 1 + usize::from(reach & (greater | loose) != 0),
                });
            }
        }
        best
    }

    /// How many squares beside a side's king the other side attacks, those attacked twice counting twice.
    pub fn pressure_on(&self, side: usize) -> usize {
        let zone = self.attacked_by[side][KING];
        let count = |set: u64| (set & zone).count_ones() as usize;
        count(self.attacked[1 - side]) + count(self.attacked_twice[1 - side])
    }
}

pub fn worth(role: usize) -> i32 {
    WORTH[role]
}
