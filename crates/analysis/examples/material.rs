//! A one-ply engine that counts material, used to judge a move.

use tabiya_analysis::{
    Comparison, Engine, EngineError, EngineIdentity, Evaluation, Limit, Score, SearchRequest,
    async_trait,
};
use tabiya_board::Position;

struct Greedy(EngineIdentity);

#[async_trait]
impl Engine for Greedy {
    fn identity(&self) -> &EngineIdentity {
        &self.0
    }

    async fn search(&self, request: &SearchRequest) -> Result<Vec<Evaluation>, EngineError> {
        let root = request.position.board();
        let mut lines = Vec::new();
        for mv in request.candidates()? {
            let mut board = root.clone();
            board.play(mv)?;
            let score = Score::Centipawns(100 * board.material_balance(root.turn()));
            lines.push(Evaluation::new(score, vec![mv], 1, 1));
        }
        lines.sort_by_key(|line| std::cmp::Reverse(line.score));
        lines.truncate(request.lines.into());
        Ok(lines)
    }
}

fn main() -> Result<(), EngineError> {
    let mut position = Position::default();
    position.play_san("e4")?;
    position.play_san("d5")?;
    let played = position.board().parse_san("a3")?;
    let engine = Greedy(EngineIdentity::new("Greedy"));
    let request = SearchRequest::new(position, Limit::Depth(1));
    let comparison = futures_executor::block_on(Comparison::search(&engine, request, played))?;
    println!("{played} loses {:.1} points to {:?}", comparison.loss(), comparison.best.line);
    Ok(())
}
