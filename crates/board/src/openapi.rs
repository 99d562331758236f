//! Schemas for the types that serialise as something else.

use std::borrow::Cow;

use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

use crate::{Board, Move, Position, PositionKey, Square, position::Record};

macro_rules! schema {
    ($type:ident, $schema:expr $(, uses $inner:ty)?) => {
        impl PartialSchema for $type {
            fn schema() -> RefOr<Schema> {
                $schema
            }
        }

        impl ToSchema for $type {
            fn name() -> Cow<'static, str> {
                concat!("Chess", stringify!($type)).into()
            }

            $(fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
                <$inner>::schemas(schemas);
            })?
        }
    };
}

schema!(Board, text("A FEN."));
schema!(Move, text("A move in UCI notation."));
schema!(PositionKey, text("The first four fields of a FEN."));
schema!(Square, text("A square, such as e4."));
schema!(Position, Record::schema(), uses Record);

fn text(description: &str) -> RefOr<Schema> {
    ObjectBuilder::new().schema_type(Type::String).description(Some(description)).into()
}
