//! What one word of movetext means.

use crate::GameResult;

pub(crate) enum Word<'a> {
    /// A move number, or a mark that carries nothing.
    Filler,
    /// The end of the game; `None` is `*`.
    Result(Option<GameResult>),
    Nag(u8),
    /// A move, `None` if null, and the NAG of any symbol joined to it.
    Move(Option<&'a str>, Option<u8>),
}

pub(crate) fn classify(word: &str) -> Word<'_> {
    // Text copied from source code or Markdown has a backslash before each `$`.
    let word = word.trim_end_matches([',', '\\']);
    if word == "*" {
        return Word::Result(None);
    }
    if !word.starts_with(|c: char| c.is_ascii_alphabetic()) {
        if let Some(result) = GameResult::parse(word) {
            return Word::Result(Some(result));
        }
        if word == "0000" {
            return Word::Move(None, None);
        }
    }
    let word = without_move_number(word);
    if let Some(number) = word.strip_prefix('$').filter(|n| n.bytes().all(|b| b.is_ascii_digit())) {
        return number.parse().map_or(Word::Filler, Word::Nag);
    }
    match word {
        "" | "e.p." | "ep" | "+" | "#" => Word::Filler,
        "--" | "---" | "Z0" | "@@@@" => Word::Move(None, None),
        _ => symbol_nag(word).map_or_else(|| move_with_symbol(word), Word::Nag),
    }
}

/// Whether the word is or begins with `1.`, as a new game does.
pub(crate) fn is_first_move_number(word: &[u8]) -> bool {
    word.starts_with(b"1.") && !word.starts_with(b"1..")
}

fn without_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    // The zero of "0-0" is no move number.
    if after_dots.len() == after_digits.len() && word.starts_with('0') { word } else { after_dots }
}

fn move_with_symbol(word: &str) -> Word<'_> {
    let word = word.strip_suffix("e.p.").unwrap_or(word);
    let text = word.trim_end_matches(|c| "!?+#-/=±∓⩲⩱∞".contains(c));
    if text.is_empty() {
        return Word::Move(Some(word), None);
    }
    let suffix = &word[text.len()..];
    let after_check = suffix.trim_start_matches(['+', '#']);
    let opinion = after_check.trim_end_matches(|c| c != '!' && c != '?');
    Word::Move(Some(text), [suffix, after_check, opinion].into_iter().find_map(symbol_nag))
}

fn symbol_nag(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "!" => 1,
        "?" => 2,
        "!!" | "‼" => 3,
        "??" | "⁇" => 4,
        "!?" | "⁉" => 5,
        "?!" | "⁈" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+−" | "+–" => 18,
        "-+" | "−+" | "–+" => 19,
        "N" | "TN" => 146,
        "D" => 201,
        _ => return None,
    })
}
