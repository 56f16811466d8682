//! Makes a signal that ends the run wait while an output is put in place.

use isles_io::output::interrupt::{self, IS_IDLE, SIGNAL};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag::{register_conditional_default, register_usize};
use signal_hook::low_level::emulate_default_handler;

/// The end of a terminal, which Windows lacks.
const HANGUP: Option<i32> = if cfg!(unix) { Some(1) } else { None };

/// The run still ends by the signal itself, so that a shell's loop stops too.
pub fn spare_outputs() {
    interrupt::on_idle(|signal| drop(emulate_default_handler(signal as i32)));
    // A handler would undo `nohup`. Where the system does not tell what is ignored, that may be on.
    let ignored = ignored().unwrap_or(1);
    for signal in TERM_SIGNALS.iter().copied().chain(HANGUP) {
        if ignored >> (signal - 1) & 1 == 0 {
            // Where no handler can be set, the signal merely ends the run.
            let _ = register_usize(signal, &SIGNAL, signal as usize)
                .and_then(|_| register_conditional_default(signal, &IS_IDLE));
        }
    }
}

/// A bit for each signal that the parent has set to be ignored, from signal 1 on.
fn ignored() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let bits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(bits.trim(), 16).ok()
}
