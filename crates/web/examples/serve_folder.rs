//! Serves a data folder for an hour: `cargo run --example serve_folder DIR`.

use std::time::Duration;

use tabiya_web::{Config, Error, Server};

#[tokio::main]
async fn main() -> Result<(), Error> {
    let server =
        Server::bind(Config::new(std::env::args().nth(1).unwrap_or("data".into()))).await?;
    println!("{}", server.url());
    server.run(tokio::time::sleep(Duration::from_secs(3_600))).await
}
