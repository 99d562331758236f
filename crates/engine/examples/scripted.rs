//! Plays the first move of a game over XBoard: `cargo run --example scripted`.

fn main() -> std::io::Result<()> {
    tabiya_engine::run("xboard\nnew\npost\nsd 8\nusermove e2e4\n".as_bytes(), std::io::stdout())
}
