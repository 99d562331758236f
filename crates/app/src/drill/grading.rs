//! Grading an answer by the engine and by the book.

use tabiya_analysis::{Engine, Evaluation, Limit, Priority, SearchRequest};
use tabiya_board::Move;
use tabiya_coach::{Card, Feedback, Grade};

use super::Lesson;
use crate::Error;

impl Lesson {
    /// Grades an answer, or the card's own if there is none, and gives the line of the move to learn.
    pub(super) async fn judge(
        &self,
        engine: &dyn Engine,
        answer: Option<Move>,
    ) -> Result<(Feedback, Evaluation), Error> {
        let Card { exercise, answer: wanted, mistake, from_book, .. } = &self.card;
        let searched = self.book.as_ref().and_then(|book| book.searched.clone());
        let pinned = Some(exercise.best.clone())
            .filter(|best| best.first_move() == Some(*wanted) && (best.depth > 0 || !*from_book));
        let to_learn = match pinned.or(searched) {
            Some(line) => line,
            None => {
                let request = SearchRequest::new(
                    exercise.position.clone(),
                    Limit::Nodes(exercise.quick_nodes),
                );
                let request = request.only([*wanted]).with_priority(Priority::Interactive);
                Evaluation::search(engine, &request).await.map_err(tabiya_coach::Error::from)?
            }
        };
        let mut graded = exercise.clone();
        if *from_book {
            graded.best = to_learn.clone();
        }
        graded.known.push(to_learn.clone());
        let answer = answer.unwrap_or(*wanted);
        let mut feedback = graded.judge(engine, answer).await?;
        let Some(book) = &self.book else {
            let best = feedback.verdict.comparison.best.clone();
            return Ok((feedback, best));
        };
        let ruling = match book.accepted.contains(&answer) {
            true if answer == *mistake && answer != *wanted => Some(Grade::Good),
            true => Some(Grade::Correct),
            false => book.is_strict.then_some(Grade::Incorrect),
        };
        if let Some(grade) = ruling {
            (feedback.grade, feedback.uncertainty) = (grade, None);
        }
        Ok((feedback, to_learn))
    }
}
