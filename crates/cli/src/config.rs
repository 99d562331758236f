//! The command line, with a settings file filling in the flags that it lacks.

use std::{ffi::OsString, path::Path};

use clap::{
    Arg, ArgAction, ArgMatches, Command, CommandFactory, Parser, error::ErrorKind,
    parser::ValueSource,
};
use toml::{Spanned, Value};

use crate::arguments::Cli;

pub fn parse() -> Result<Cli, clap::Error> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Errors wait for the second pass, as the file may supply a flag that is required.
    if let Ok(matches) = Cli::command().ignore_errors(true).try_get_matches_from(&words)
        && let Some(path) = matches.get_one::<std::path::PathBuf>("config")
    {
        let refuse = |message| clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n"));
        let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.splice(
            end_of_flags..end_of_flags,
            flags_from(path, &matches).map_err(refuse)?.into_iter().map(Into::into),
        );
    }
    Cli::try_parse_from(words)
}

fn flags_from(path: &Path, mut matches: &ArgMatches) -> Result<Vec<String>, String> {
    let text = tabiya_app::read_text(path)
        .map_err(|error| error.to_string())?
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let place = |offset: usize| {
        format!(
            "{}, line {}",
            path.display(),
            text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
        )
    };
    let settings: std::collections::BTreeMap<String, Spanned<Value>> = toml::from_str(&text)
        .map_err(|error| {
            format!("{}: {}", place(error.span().map_or(0, |span| span.start)), error.message())
        })?;

    let mut root = Cli::command();
    root.build();
    let mut command = &root;
    while let Some((name, inner)) = matches.subcommand() {
        (command, matches) = (command.find_subcommand(name).unwrap_or(command), inner);
    }
    let is_given = |flag: &Arg| {
        matches.ids().any(|id| id == flag.get_id())
            && matches.value_source(flag.get_id().as_str()) != Some(ValueSource::DefaultValue)
    };
    let mut words = Vec::new();
    for (key, value) in settings {
        let name = key.replace('_', "-");
        let fault = |cause: String| format!("{}: {key:?}: {cause}", place(value.span().start));
        let known =
            find_anywhere(&root, &name).ok_or_else(|| fault("no command has this flag".into()))?;
        let flags = to_flags(known, value.get_ref()).map_err(fault)?;
        let rules_out =
            |one: &Arg, other: &Arg| command.get_arg_conflicts_with(one).contains(&other);
        let is_overruled = |flag: &Arg| {
            command.get_arguments().any(|other| {
                is_given(other)
                    && (other == flag || rules_out(flag, other) || rules_out(other, flag))
            })
        };
        // One file serves all commands, so each takes only its own flags.
        if find(command, &name).is_some_and(|flag| !is_overruled(flag)) {
            words.extend(flags);
        }
    }
    Ok(words)
}

fn find<'c>(command: &'c Command, name: &str) -> Option<&'c Arg> {
    let has_name = |flag: &&Arg| {
        flag.get_long_and_visible_aliases().is_some_and(|names| names.contains(&name))
    };
    command
        .get_arguments()
        .find(has_name)
        .filter(|_| !matches!(name, "config" | "help" | "version"))
}

fn find_anywhere<'c>(command: &'c Command, name: &str) -> Option<&'c Arg> {
    find(command, name)
        .or_else(|| command.get_subcommands().find_map(|inner| find_anywhere(inner, name)))
}

/// A setting as it would be typed, checked by the flag's own parser.
fn to_flags(flag: &Arg, value: &Value) -> Result<Vec<String>, String> {
    let name = flag.get_long().unwrap_or_default().to_owned();
    let text = match (value, flag.get_action()) {
        (Value::Boolean(on), ArgAction::SetTrue) => {
            return Ok(on.then(|| format!("--{name}")).into_iter().collect());
        }
        (_, ArgAction::SetTrue) => return Err("write true or false".into()),
        (Value::Array(items), ArgAction::Append) => {
            return Ok(items
                .iter()
                .map(|item| to_flags(flag, item))
                .collect::<Result<Vec<_>, _>>()?
                .concat());
        }
        (Value::String(text), _) => text.clone(),
        (Value::Integer(number), _) => number.to_string(),
        (Value::Float(number), _) => number.to_string(),
        (Value::Datetime(date), _) => date.to_string(),
        (other, _) => {
            return Err(format!(
                "write one text or number, not a value of type {}",
                other.type_str()
            ));
        }
    };
    let word = format!("--{name}={text}");
    let alone = Arg::new("flag")
        .long(name)
        .value_parser(flag.get_value_parser().clone())
        .value_delimiter(flag.get_value_delimiter());
    match Command::new("").no_binary_name(true).arg(alone).try_get_matches_from([&word]) {
        Ok(_) => Ok(vec![word]),
        Err(error) => {
            let advice = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
            Err(format!("{text:?} will not do{}", advice.unwrap_or_default()))
        }
    }
}
