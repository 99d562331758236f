//! The real binary on real histories, each time with an empty data folder.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use serde_json::Value;
use tempfile::tempdir;

use super::Places;

impl Places {
    pub(super) fn tabiya(&self, data: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.binaries.join("tabiya"));
        command
            .args(arguments)
            .args(["--json", "--quiet", "--data"])
            .arg(data)
            .stderr(Stdio::inherit());
        command
    }

    pub(super) fn games(&self, name: &str) -> String {
        self.shared.join("data/games").join(name).to_string_lossy().into()
    }
}

/// The command's JSON, and the seconds that it took.
pub(super) fn timed(mut command: Command) -> anyhow::Result<(Value, f64)> {
    let started = Instant::now();
    let output = command.output()?;
    let seconds = started.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{command:?} failed");
    Ok((serde_json::from_slice(&output.stdout)?, seconds))
}

pub(super) fn against_reference(places: &Places, engine: &str) -> anyhow::Result<()> {
    let verdicts = fs::read_to_string(places.shared.join("reference/player_a-recurring.jsonl"))?;
    let mut verdicts: Vec<Value> =
        verdicts.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let number = |value: &Value, field| value[field].as_f64().unwrap_or(0.0);
    verdicts.sort_by(|a, b| {
        (number(b, "games") * number(b, "loss"))
            .total_cmp(&(number(a, "games") * number(a, "loss")))
    });
    let same =
        |a: &Value, b: &Value| (&a["position"], &a["played"]) == (&b["position"], &b["played"]);

    let (data, games) = (tempdir()?, places.games("lichess-player_a.pgn"));
    let (report, seconds) =
        timed(places.tabiya(data.path(), &["coach", &games, "--time", "60s", "--engine", engine]))?;
    let ours: Vec<_> =
        report["weaknesses"].as_array().context("no weaknesses")?.iter().take(15).collect();
    let top = verdicts.iter().filter(|verdict| number(verdict, "loss") >= 6.0).take(10);
    let found = top.filter(|verdict| ours.iter().any(|finding| same(finding, verdict))).count();
    let reference_loss = |finding| {
        verdicts
            .iter()
            .find(|verdict| same(finding, verdict))
            .map_or(0.0, |verdict| number(verdict, "loss"))
    };
    let losses: Vec<f64> = ours.iter().map(|finding| reference_loss(finding)).collect();
    println!(
        "{}: {found} of the reference's top 10 in our top {}; {} false (least reference loss {:.1}); {} provisional; {seconds:.1} s; {}",
        report["engine"],
        ours.len(),
        losses.iter().filter(|&&loss| loss < 2.5).count(),
        losses.iter().copied().fold(f64::INFINITY, f64::min),
        ours.iter().filter(|finding| finding["provisional"] == true).count(),
        report["progress"],
    );
    let rerun = ["coach", &games, "--time", "0", "--engine", engine];
    println!(
        "Rerun after that, without searching: {:.2} s",
        median_of_five(|| Ok(timed(places.tabiya(data.path(), &rerun))?.1))?
    );
    Ok(())
}

fn median_of_five(mut run: impl FnMut() -> anyhow::Result<f64>) -> anyhow::Result<f64> {
    let mut seconds = (0..5).map(|_| run()).collect::<Result<Vec<_>, _>>()?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[2])
}

pub(super) fn import_and_rerun(places: &Places) -> anyhow::Result<()> {
    // Together these are just over 4,000 games, all with clock comments.
    let [first, second, third] =
        ["lichess-player_a.pgn", "chesscom-player_a.pgn", "chesscom-player_b-archive.json"]
            .map(|name| places.games(name));
    let mut read = Value::Null;
    let seconds = median_of_five(|| {
        let (result, seconds) =
            timed(places.tabiya(tempdir()?.path(), &["import", &first, &second, &third]))?;
        read = result["games"]["read"].clone();
        Ok(seconds)
    })?;
    println!("Import of {read} games: {seconds:.2} s");

    // Tiny budgets fill the library with a verdict on every move, which is what a rerun has to read.
    let (data, games) = (tempdir()?, places.games("lichess-player_a.pgn"));
    let coach = ["coach", &games, "--all", "--nodes", "100,200,400", "--engine", "builtin"];
    let (report, _) = timed(places.tabiya(data.path(), &coach))?;
    let seconds = median_of_five(|| Ok(timed(places.tabiya(data.path(), &coach))?.1))?;
    println!("Rerun with all {} moves judged: {seconds:.2} s", report["progress"]["settled"]);
    Ok(())
}

pub(super) fn memory(places: &Places) -> anyhow::Result<()> {
    let folder = tempdir()?;
    let path = folder.path().join("history.pgn");
    let mut history = BufWriter::new(File::create(&path)?);
    let corpus = zstd::Decoder::new(File::open(places.games("corpus-lichess-2013-01.pgn.zst"))?)?;
    for (number, mut game) in tabiya_pgn::Reader::new(corpus).flatten().take(40_000).enumerate() {
        game.tags.set(["White", "Black"][number % 2], "one player");
        history.write_all(game.to_pgn()?.as_bytes())?;
    }
    history.flush()?;

    for moves in ["15", "all"] {
        let (data, file) = (tempdir()?, path.to_string_lossy());
        let coach = [
            "coach",
            &file,
            "--full-moves",
            moves,
            "--time",
            "5s",
            "--engine",
            "builtin",
            "--hash",
            "1",
        ];
        let mut child = places.tabiya(data.path(), &coach).stdout(Stdio::null()).spawn()?;
        let mut peak_kib = None::<u64>;
        while child.try_wait()?.is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let field = status.lines().find_map(|line| {
                line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok()
            });
            peak_kib = peak_kib.max(field);
            thread::sleep(Duration::from_millis(2));
        }
        ensure!(child.wait()?.success(), "coach failed");
        let peak = peak_kib.context("measuring memory needs Linux")? * 1_024 / 1_000_000;
        println!("Peak memory at 40,000 games, --full-moves {moves}: {peak} MB");
    }
    Ok(())
}

pub(super) fn repertoire(places: &Places) -> anyhow::Result<()> {
    let games = places.games("lichess-player_c.pgn");
    let steps = [&["import", &games][..], &["repertoire", "show"], &["repertoire", "rebuild"]];
    let mut times = steps.map(|_| Vec::new());
    for _ in 0..5 {
        let folder = tempfile::tempdir()?;
        for (step, times) in steps.iter().zip(&mut times) {
            times.push(timed(places.tabiya(folder.path(), step))?.1);
        }
    }
    for (name, mut times) in ["Import", "First book", "Rebuild"].into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        println!("{name}: {:.2} s ({:.2} to {:.2})", times[2], times[0], times[4]);
    }
    Ok(())
}
