//! Lines at the foot of the terminal that are drawn over, and wiped before anything else is written.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use console::Term;

/// A process has one terminal, so what is on it is global.
static SCREEN: Mutex<Screen> = Mutex::new(Screen { turn: 0, rows: 0 });

struct Screen {
    /// Which overlay may draw. Each wipe ends a turn.
    turn: u64,
    /// How many lines are on show, above the cursor.
    rows: usize,
}

/// The right to draw on standard error, until the next write to the user.
#[derive(Clone)]
pub(crate) struct Overlay {
    turn: u64,
}

impl Overlay {
    pub(crate) fn open() -> Self {
        let mut screen = screen();
        screen.wipe();
        Self { turn: screen.turn }
    }

    /// Shows the lines that `picture` makes for a width and a height, in place of the last ones.
    pub(crate) fn draw(&self, picture: impl FnOnce(usize, usize) -> String) {
        let (height, width) = Term::stderr().size();
        // The cursor rests on a line of its own, where an echoed ^C disturbs nothing.
        let [width, height] = [width, height].map(|size| usize::from(size).saturating_sub(1));
        let mut picture = picture(width.min(super::WIDTH), height);
        if AutoStream::choice(&io::stderr()) == ColorChoice::Never {
            picture = strip_str(&picture).to_string();
        }
        let mut screen = screen();
        if screen.turn == self.turn {
            let _ = screen.replace(&picture);
        }
    }

    pub(crate) fn close(&self) {
        let mut screen = screen();
        if screen.turn == self.turn {
            screen.wipe();
        }
    }
}

/// Takes down whichever overlay is open.
pub(super) fn wipe() {
    screen().wipe();
}

fn screen() -> MutexGuard<'static, Screen> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Screen {
    fn wipe(&mut self) {
        self.turn += 1;
        if self.rows > 0 {
            let _ = self.replace("");
        }
    }

    fn replace(&mut self, picture: &str) -> io::Result<()> {
        let terminal = Term::buffered_stderr();
        let rows = picture.lines().count();
        let old_rows = std::mem::replace(&mut self.rows, rows);
        let stale = old_rows.saturating_sub(rows);
        terminal.move_cursor_up(old_rows)?;
        // Line by line, since tmux copies a screen that is cleared at once into its history.
        for line in picture.lines().chain(std::iter::repeat_n("", stale)) {
            terminal.clear_line()?;
            terminal.write_line(line)?;
        }
        terminal.clear_line()?;
        terminal.move_cursor_up(stale)?;
        terminal.flush()
    }
}
