//! Reading the values of flags.

use std::time::Duration;

use jiff::civil::Date;
use tabiya_board::Color;
use tabiya_coach::Policy;
use tabiya_explorer::RatingBand;
use tabiya_pgn::Speed;

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds =
        text.parse::<f64>().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let spelt = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    seconds.or_else(spelt).ok_or_else(|| "write a time such as 90s, 10m or 1h30m".into())
}

/// `None` is the whole game.
#[derive(Clone, Copy)]
pub struct FullMoves(pub Option<u16>);

pub fn full_moves(text: &str) -> Result<FullMoves, String> {
    match text.parse() {
        Ok(moves @ 1..) => Ok(FullMoves(Some(moves))),
        _ if text == "all" => Ok(FullMoves(None)),
        _ => Err("write a number of moves from 1 to 65535, or all".into()),
    }
}

#[derive(Clone, Copy)]
pub struct Budgets(u64, u64, Option<u64>);

impl Budgets {
    pub fn first_two(self) -> [u64; 2] {
        [self.0, self.1]
    }

    pub fn apply(self, policy: &mut Policy) {
        Self(policy.initial_nodes, policy.confirmation_nodes, policy.verification_nodes) = self;
    }
}

pub fn budgets(text: &str) -> Result<Budgets, String> {
    let count = |text: &str| {
        let units = [("k", 1_000), ("m", 1_000_000), ("", 1)];
        units.iter().find_map(|(unit, size)| {
            text.trim().strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(*size)
        })
    };
    let budgets =
        match text.to_lowercase().split(',').map(count).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[initial, confirmation]) => Budgets(initial, confirmation, None),
            Some(&[initial, confirmation, verification]) => {
                Budgets(initial, confirmation, Some(verification))
            }
            _ => return Err("write two or three node counts, such as 100k,1M,5M".into()),
        };
    let mut policy = Policy::default();
    budgets.apply(&mut policy);
    policy.validate().map(|()| budgets).map_err(|error| error.to_string())
}

pub fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or_else(|| "write a number from 0 to 100".into())
}

pub fn name(text: &str) -> Result<String, String> {
    if text.trim().is_empty() { Err("a name cannot be blank".into()) } else { Ok(text.into()) }
}

pub fn color(text: &str) -> Result<Color, String> {
    let is_meant = |color: &Color| color.pick("white", "black").eq_ignore_ascii_case(text);
    Color::ALL.into_iter().find(is_meant).ok_or_else(|| "write white or black".into())
}

pub fn speed(text: &str) -> Result<Speed, String> {
    // Chess.com's word for it.
    let name = if text.eq_ignore_ascii_case("daily") { "correspondence" } else { text.trim() };
    Speed::from_name(name).ok_or_else(|| {
        "write ultrabullet, bullet, blitz, rapid, classical or correspondence".into()
    })
}

/// `None` is all.
pub fn speed_or_all(text: &str) -> Result<Option<Speed>, String> {
    (text.trim() != "all").then(|| speed(text)).transpose()
}

/// `None` is all.
pub fn band_or_all(text: &str) -> Result<Option<RatingBand>, &'static str> {
    let band = || {
        text.trim()
            .parse::<u16>()
            .map(RatingBand::from)
            .or(Err("write ratings such as 1600,1800, or all"))
    };
    (text.trim() != "all").then(band).transpose()
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    share
        .ok()
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("write a share above 0 and up to 1, such as 0.9 or 90%")
}

pub fn first_day(text: &str) -> Result<Date, String> {
    period(text).map(|(first, _)| first)
}

pub fn last_day(text: &str) -> Result<Date, String> {
    period(text).map(|(_, last)| last)
}

/// The first and last day of a day, month or year.
fn period(text: &str) -> Result<(Date, Date), String> {
    let read = || {
        let parts: Vec<i16> =
            text.split(['-', '.', '/']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let part = |index: usize| parts.get(index).map_or(Some(1), |&part| i8::try_from(part).ok());
        let first =
            Date::new(parts[0], part(1)?, part(2)?).ok().filter(|day| day.year() >= 1000)?;
        Some((first, *[first.last_of_year(), first.last_of_month(), first].get(parts.len() - 1)?))
    };
    read().ok_or_else(|| "write a date such as 2025-03-01, 2025-03 or 2025".into())
}
