//! The search's tunable numbers, in one table that `cargo xtask spsa` can adjust.

use std::{fmt, str::FromStr};

/// No margin may be set above this, which keeps the search's arithmetic from overflowing.
const LIMIT: i32 = 30_000;

macro_rules! margins {
    ($($(#[$doc:meta])* $name:ident = $value:literal, step $step:literal;)*) => {
        /// The search's tunable numbers. Values are 250 to a pawn, and reductions 1,024 to a ply.
        ///
        /// They are read from text such as `razor_base=300 probcut=190`; the rest keep their defaults.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Margins {
            $($(#[$doc])* pub(crate) $name: i32,)*
        }

        impl Default for Margins {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Margins {
            /// Each margin's name, its default, and a change that is large enough to matter.
            pub const TABLE: &[(&str, i32, i32)] = &[$((stringify!($name), $value, $step),)*];

            fn values(&self) -> impl Iterator<Item = i32> {
                [$(self.$name,)*].into_iter()
            }

            fn by_name(&mut self, name: &str) -> Option<&mut i32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

margins! {
    /// The first aspiration window, to either side.
    aspiration = 14, step 2;
    /// How much worse a reduced move must have left its player for the reply to lose a ply too.
    hindsight = 131, step 20;
    reverse_futility_base = 16, step 5;
    reverse_futility_per_ply = 63, step 8;
    reverse_futility_per_ply_squared = 5, step 1;
    /// What the margin grows by while a lesser piece attacks one of the mover's.
    reverse_futility_threatened = 63, step 20;
    razor_base = 338, step 50;
    razor_per_ply_squared = 266, step 40;
    /// How far above beta the evaluation must be for a null move.
    null_move_base = 159, step 25;
    null_move_per_ply = 21, step 4;
    /// From this far above beta, a null move is reduced by one more ply.
    null_move_extra_ply = 222, step 30;
    probcut = 199, step 25;
    probcut_improving = 58, step 10;
    /// How far above beta a shallower stored result must be to settle a node.
    probcut_stored = 337, step 70;
    /// By how much a singular move must lead the others for a second ply.
    double_extension = 12, step 4;
    triple_extension = 72, step 15;
    /// What both of those need in addition on the principal variation.
    extension_on_pv = 214, step 30;
    /// How far below alpha a node near the horizon must stand for its stored move to be extended.
    shallow_singular = 29, step 10;
    capture_futility = 166, step 25;
    futility_base = 125, step 20;
    futility_per_ply = 103, step 12;
    /// The share of a move's history, in 1,024ths, that is added to its futility margin.
    futility_history = 5, step 2;
    history_pruning_per_ply = 3_049, step 500;
    /// The material that a quiet move may lose, with a pawn at 100.
    quiet_see_per_ply_squared = 20, step 4;
    capture_see_per_ply = 80, step 12;
    quiescence_futility = 175, step 25;
    quiescence_see = 33, step 10;
    reduction_quiet = 870, step 120;
    /// What a capture or a promotion is spared.
    reduction_noisy = 164, step 80;
    /// The weight of ln(depth) times ln(move number).
    reduction_lateness = 466, step 45;
    /// The weight of a move's history, in 1,024ths.
    reduction_history = 83, step 15;
    reduction_correction = 5, step 2;
    /// For a former principal variation whose stored value is no more than alpha.
    reduction_failed_low = 506, step 250;
    reduction_not_pv = 592, step 120;
    reduction_cut_node = 1_378, step 200;
    reduction_not_improving = 632, step 120;
    reduction_tt_capture = 824, step 150;
    reduction_many_cutoffs = 731, step 150;
    reduction_was_pv = 1_237, step 150;
    reduction_deep_entry = 660, step 120;
    reduction_check = 932, step 150;
    reduction_killer = 675, step 150;
    /// By how much a reduced move must beat the best so far to be searched a ply deeper than usual.
    search_deeper = 34, step 8;
    history_bonus_per_ply = 251, step 35;
    history_malus_per_ply = 371, step 40;
    /// The bonus for a quiet move whose stored result cuts a node off.
    history_stored_per_ply = 110, step 50;
    /// The weight of the corrections' sum, in 1,024ths.
    correction_weight = 72, step 10;
    /// The share of an error, in 128ths for each ply, that a correction learns.
    correction_rate = 19, step 4;
}

/// Writes the margins that differ from their defaults, as they are read.
impl fmt::Display for Margins {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let changed = Self::TABLE.iter().zip(self.values()).filter(|(row, value)| row.1 != *value);
        let settings = Vec::from_iter(changed.map(|((name, ..), value)| format!("{name}={value}")));
        formatter.write_str(&settings.join(" "))
    }
}

impl FromStr for Margins {
    type Err = MarginError;

    fn from_str(text: &str) -> Result<Self, MarginError> {
        let mut margins = Self::default();
        for setting in text.split_whitespace() {
            let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
            let margin = margins.by_name(name).ok_or_else(|| MarginError::Name(name.into()))?;
            let value = value.parse().ok().filter(|value| (1..=LIMIT).contains(value));
            *margin = value.ok_or_else(|| MarginError::Value(setting.into()))?;
        }
        Ok(margins)
    }
}

/// Why a text does not set margins.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MarginError {
    /// No margin has this name.
    #[error("there is no margin {0:?}")]
    Name(String),
    /// A setting has no value, or one out of range.
    #[error("a margin is NAME=NUMBER, from 1 to {LIMIT}, not {0:?}")]
    Value(String),
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Options, Searcher, Signals, board::Position};

    #[test]
    fn text_sets_the_named_margins_only() {
        let expected = Margins { razor_base: 7, probcut: 190, ..Margins::default() };
        assert_eq!(" razor_base=7  probcut=190".parse::<Margins>().unwrap(), expected);
        assert_eq!(expected.to_string(), "razor_base=7 probcut=190");
        assert!(matches!("razor=7".parse::<Margins>(), Err(MarginError::Name(_))));
        for wrong in ["probcut", "probcut=0", "probcut=1e3", "probcut=30001"] {
            assert!(matches!(wrong.parse::<Margins>(), Err(MarginError::Value(_))), "{wrong}");
        }
    }

    #[test]
    fn extreme_margins_change_the_search_and_overflow_nothing() {
        let nodes = [None, Some(1), Some(LIMIT)].map(|value| {
            let settings = Margins::TABLE
                .iter()
                .map(|&(name, default, _)| format!("{name}={} ", value.unwrap_or(default)));
            let margins = String::from_iter(settings).parse().unwrap();
            let mut searcher = Searcher::default();
            searcher.configure(Options { margins, ..Options::default() }).unwrap();
            let limits = Limits { depth: Some(7), ..Limits::default() };
            searcher
                .search(&Position::default(), &limits, &Signals::default(), |_| {})
                .unwrap()
                .nodes
        });
        assert!(nodes[0] != nodes[1] && nodes[0] != nodes[2], "{nodes:?}");
    }
}
