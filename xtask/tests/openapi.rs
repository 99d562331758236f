//! The crates' schemas fit into one document, and describe what is serialised.

use serde_json::{Value, json};
use tabiya_coach::{Card, Feedback, Policy, Ranking, Scan};
use tabiya_prep::{Settings, Tree};
use tabiya_review::{Config, Scheduler, Transition};
use utoipa::OpenApi;

#[derive(OpenApi)]
#[openapi(components(schemas(Card, Feedback, Policy, Ranking, Scan, Tree, Config, Transition)))]
struct Document;

#[test]
fn every_reference_resolves_and_the_fields_are_those_of_the_json() {
    let schemas = json!(Document::openapi())["components"]["schemas"].take();
    let text = schemas.to_string();
    for name in
        text.split("#/components/schemas/").skip(1).filter_map(|rest| rest.split('"').next())
    {
        assert!(schemas[name].is_object(), "{name}");
    }
    let fields = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    for (name, value) in [
        ("ChessPolicy", json!(Policy::default())),
        ("ChessPrepSettings", json!(Settings::default())),
        ("FsrsState", json!(Scheduler::new(Config::default()).unwrap().new_state(0))),
    ] {
        assert_eq!(fields(&schemas[name]["properties"]), fields(&value));
    }
    assert_eq!(
        json!([schemas["ChessMove"]["type"], schemas["ChessPosition"]["required"]]),
        json!(["string", ["start", "moves"]])
    );
}
