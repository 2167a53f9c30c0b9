//! Passphrases, from the terminal or from a file.

mod line;

use std::path::{Path, PathBuf};

use gavial_seal::Passphrase;
use line::first_line;

use crate::failure::{Context, Result, fail};
use crate::io::{Input, Terminal};

/// The options that `seal` and `open` take in place of keys.
#[derive(clap::Args)]
#[group(id = "any_passphrase", multiple = false)]
pub struct Options {
    /// Ask for a passphrase on the terminal, in place of keys
    #[arg(short, long)]
    passphrase: bool,

    /// Take the passphrase from the first line of FILE, in place of keys
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

/// A passphrase that has been read, or one that is still to be asked for.
///
/// Files are read early, so that the output can be checked against them. The user is asked last,
/// when nothing else can go wrong.
pub enum Source {
    Read(Passphrase),
    Terminal,
}

impl Options {
    /// `None` if the user chose keys.
    pub fn source(&self) -> Result<Option<Source>> {
        Ok(match &self.passphrase_file {
            Some(path) => Some(Source::Read(from_file(path)?)),
            None => self.passphrase.then_some(Source::Terminal),
        })
    }
}

impl Source {
    /// The passphrase. If it is typed and there is a `confirmation`, it must be typed twice.
    pub fn get(self, question: &str, confirmation: Option<&str>) -> Result<Passphrase> {
        if let Self::Read(passphrase) = self {
            return Ok(passphrase);
        }
        let mut terminal = Terminal::without_echo()
            .context("-p needs a terminal to ask on (scripts can use --passphrase-file)")?;
        let mut ask = |question| terminal.ask(question, first_line)?;
        let passphrase = ask(question)?;
        if let Some(question) = confirmation
            && ask(question).ok().as_ref() != Some(&passphrase)
        {
            fail!("the two passphrases differ");
        }
        Ok(passphrase)
    }
}

fn from_file(path: &Path) -> Result<Passphrase> {
    let mut input = Input::open_as(path, "the passphrase file")?;
    first_line(&mut input).context(format_args!("{}, line 1", input.name()))
}
