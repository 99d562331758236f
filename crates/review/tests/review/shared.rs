//! Against the recorded output of py-fsrs 6.3.0.

use serde_json::Value;
use tabiya_review::{LegacyState, Memory, Rating, Review};

use crate::{after, scheduler};

fn seconds(time: &Value) -> i64 {
    time.as_str().unwrap().parse::<jiff::Timestamp>().unwrap().as_second()
}

fn review(entry: &Value) -> Review {
    let ratings = [Rating::Again, Rating::Hard, Rating::Good, Rating::Easy];
    Review {
        at: seconds(&entry["review_datetime"]),
        rating: ratings[entry["rating"].as_u64().unwrap() as usize - 1],
    }
}

fn assert_near(ours: f32, theirs: &Value) {
    assert!(
        (f64::from(ours) / theirs.as_f64().unwrap() - 1.0).abs() < 1e-4,
        "{ours} against {theirs}"
    );
}

#[test]
#[ignore = "needs the real test data"]
fn the_recorded_vectors_hold() {
    let path = std::env::var("TABIYA_SHARED").unwrap() + "/data/fsrs/fsrs6-vectors.json";
    let vectors: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let usual = scheduler(|_| {});
    let check = |reviews: &[Review], card: &Value| {
        let state = after(&usual, reviews);
        assert_near(state.memory.unwrap().stability_days, &card["stability"]);
        assert_near(state.memory.unwrap().difficulty, &card["difficulty"]);
        // In its other states py-fsrs uses steps of minutes.
        if card["state"] == 2 {
            assert_eq!(state.due_at, seconds(&card["due"]));
        }
    };
    let trace = vectors["review_trace"].as_array().unwrap();
    let reviews: Vec<_> = trace.iter().map(review).collect();
    for (index, step) in trace.iter().enumerate() {
        check(&reviews[..=index], &step["card"]);
    }
    let mut reviews: Vec<_> = vectors["reschedule"]["input_logs_unsorted"]
        .as_array()
        .unwrap()
        .iter()
        .map(review)
        .collect();
    reviews.sort_by_key(|review| review.at);
    check(&reviews, &vectors["reschedule"]["result_card"]);

    // The file does not give this card's stability; 2.5 days is the round figure that its values imply.
    let points = vectors["retrievability"].as_array().unwrap();
    let last_review_at = seconds(&points[0]["current_datetime"]);
    let legacy = LegacyState { step: 0, reviews: 1, lapses: 0, due_at: last_review_at };
    let memory = Memory { stability_days: 2.5, difficulty: 5.0, last_review_at };
    let state = usual.migrate(&legacy, &[], Some(memory)).unwrap();
    for point in points {
        let recall = usual.retrievability(&state, seconds(&point["current_datetime"]));
        assert_near(recall.unwrap().unwrap(), &point["value"]);
    }
}
