//! `tabiya repertoire fill`.

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use serde_json::json;
use tabiya_app::read_line;
use tabiya_board::Board;

use super::{Desk, arguments::FillArguments};
use crate::{
    context::{self, INTERRUPTED},
    keyboard::{Input, Keyboard},
    render::{BOLD, count, wrap},
};

impl Desk<'_> {
    pub(super) fn fill(&mut self, arguments: &FillArguments) -> anyhow::Result<ExitCode> {
        let context = self.context;
        let given =
            arguments.line.as_ref().map(|line| read_line(Board::default(), line)).transpose()?;
        let mut settings = tabiya_prep::Settings::default();
        (settings.depth, settings.engine_depth) = (arguments.depth, arguments.engine_depth);
        let asks = !arguments.accept && !context.json && io::stdin().is_terminal();
        let ending = context.with_engines(&arguments.engine, async |engines| {
            let forecast = self.forecast(&arguments.opponents).await?;
            let gaps = self.repertoire.gaps(&arguments.side.colors(), &forecast.reaches(self.repertoire.book()).await?);
            let starts: Vec<_> = match given {
                Some(position) => vec![(position.moves().to_vec(), String::new())],
                None => gaps.iter().take(arguments.top).map(|gap| (gap.line.moves.clone(), gap.sentence())).collect(),
            };
            let (mut keyboard, mut results, mut added) = (asks.then(Keyboard::open), Vec::new(), 0);
            for (line, why) in &starts {
                let heading = wrap(&Board::default().line_san(line)?, 79).join("\n");
                context.tell(|| format!("{BOLD}{heading}{BOLD:#}\n{why}\n"))?;
                let proposal = self.repertoire.propose((engines, &forecast), line, &settings).await?;
                context.tell(|| proposal.texts.iter().map(|text| format!("   {text}\n")).collect::<String>() + "\n")?;
                let mut is_accepted = arguments.accept;
                if let Some(keyboard) = &mut keyboard {
                    context.tell(|| "Add these lines to your book? [y/n] ".into())?;
                    match keyboard.next().await {
                        Input::Quit => break,
                        input => is_accepted = matches!(input, Input::Word(word) if word.to_lowercase().starts_with('y')),
                    }
                }
                if is_accepted {
                    added += self.repertoire.accept(self.library, &proposal, context::now()?)?;
                }
                results.push(json!({ "moves": line, "proposal": proposal, "accepted": is_accepted }));
            }
            Ok(context.print(&json!({ "gaps": results, "added": added }), || match added {
                _ if starts.is_empty() => "There is no gap to fill.\n".into(),
                0 if !asks && !arguments.accept => "To add these lines to your book, repeat the command with --accept.\n".into(),
                0 => "The book is unchanged.\n".into(),
                _ => format!("Added {}. Learn them with tabiya drill --whole-lines.\n", count(added, "move")),
            })?)
        })?;
        Ok(ending.map_or(INTERRUPTED.into(), |()| ExitCode::SUCCESS))
    }
}
