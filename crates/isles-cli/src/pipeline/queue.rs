//! Works on several files at once, and yet hands over their results in order.
//!
//! The workers take the files in rotation, and each has a short channel of its own. The caller's
//! thread follows the same rotation, so no worker can get far ahead and memory stays bounded.

use std::sync::mpsc::{self, SyncSender};
use std::thread;

use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;

/// The messages that may wait in a worker's channel.
const BACKLOG: usize = 4;

/// An event or the failure that ended a file; `None` follows each file.
type Message<E> = Option<Outcome<E>>;

/// Lets `produce` tell the events of each input, and gives them to `consume` on this thread, followed
/// by the producer's failure if there is one. A failure of `consume` ends the run.
pub fn in_order<'a, E: Send>(
    inputs: &'a [FileArg],
    workers: usize,
    produce: impl Fn(&'a FileArg, &mut dyn FnMut(E) -> Outcome) -> Outcome + Sync,
    mut consume: impl FnMut(&'a FileArg, Outcome<E>) -> Outcome,
) -> Outcome {
    if workers < 2 {
        return inputs.iter().try_for_each(|input| {
            produce(input, &mut |event| consume(input, Ok(event)))
                .or_else(|failure| consume(input, Err(failure)))
        });
    }
    let work = |first: usize, channel: SyncSender<Message<E>>| {
        let send = |message| {
            let sent = channel.send(message);
            sent.map_err(|_| Failure::Fatal("the run has ended".into()))
        };
        (inputs.iter().skip(first).step_by(workers)).try_for_each(|input| {
            produce(input, &mut |event| send(Some(Ok(event))))
                .or_else(|failure| send(Some(Err(failure))))?;
            send(None)
        })
    };
    thread::scope(|scope| {
        let mut channels = Vec::new();
        for first in 0..workers {
            let (sender, receiver) = mpsc::sync_channel(BACKLOG);
            let worker = thread::Builder::new().spawn_scoped(scope, move || work(first, sender));
            worker.map_err(|error| {
                Failure::Fatal(format!("cannot start a thread: {error}; try --threads 1"))
            })?;
            channels.push(receiver);
        }
        for (input, channel) in inputs.iter().zip(channels.iter().cycle()) {
            while let Ok(Some(event)) = channel.recv() {
                consume(input, event)?;
            }
        }
        Ok(())
    })
}
