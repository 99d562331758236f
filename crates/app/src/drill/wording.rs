//! A reply in words.

use tabiya_board::Move;
use tabiya_coach::Grade;

use super::{Occasion, Question, Reply};
use crate::short_line;

/// From here a move is worse than a matter of taste.
const NOTABLE_LOSS: f64 = 5.0;

fn count(number: i64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Reply {
    /// Such as `Incorrect: 5. e5 costs 10.8 points and loses material.`
    pub fn verdict(&self, question: &Question) -> String {
        let Some(answer) = self.answer.map(|mv| short_line(&question.board, &[mv])) else {
            return "Here it is.".into();
        };
        let loss = self.loss.unwrap_or(0.0);
        match self.grade {
            Grade::Correct => format!("Correct: {answer}."),
            Grade::Good if self.keep_or_replace => {
                format!("{answer} is in your book, but costs {loss:.1} points.")
            }
            Grade::Good => format!("Good: {answer} gives up only {loss:.1} points."),
            Grade::Incorrect if question.from_book && loss < NOTABLE_LOSS => {
                format!("Incorrect: {answer} is playable, but not your book move.")
            }
            Grade::Incorrect => {
                let effect = self
                    .explanation
                    .map(|why| why.to_string())
                    .or(self.themes.first().map(ToString::to_string));
                format!(
                    "Incorrect: {answer} costs {loss:.1} points{}.",
                    effect.map(|effect| format!(" and {effect}")).unwrap_or_default()
                )
            }
            Grade::Inconclusive => {
                format!("The engine cannot settle {answer}, so it does not count.")
            }
        }
    }

    /// Such as `You played 5. e5 in 16 games. Next in 2 days.`
    pub fn footnote(&self, question: &Question) -> String {
        let played = |mv: Move| {
            format!(
                "You played {} in {}.",
                short_line(&question.board, &[mv]),
                count(self.games as i64, "game")
            )
        };
        let future = match self.interval_days {
            _ if self.comes_again => Some("It comes again shortly.".into()),
            Some(days) => Some(format!("Next in {}.", count(days, "day"))),
            None => (self.hinted && question.occasion != Occasion::FollowUp)
                .then(|| "With help it does not count.".into()),
        };
        self.mistake.map(played).into_iter().chain(future).collect::<Vec<_>>().join(" ")
    }
}
