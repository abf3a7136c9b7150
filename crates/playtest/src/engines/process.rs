//! A child process that is spoken to in lines, and that can never make its parent wait for long.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// In bytes. A longer line arrives in parts.
const LONGEST_LINE: u64 = 1 << 16;
/// A process that has written this many unread lines has to wait.
const BACKLOG: usize = 256;
const TIME_TO_EXIT: Duration = Duration::from_millis(500);

pub(super) struct Process {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<String>,
}

impl Process {
    /// Its standard error is read along with its output. `command` is not empty.
    pub fn start(command: &[String]) -> io::Result<Process> {
        let ((reader, writer), (child_input, mut to_child)) = (io::pipe()?, io::pipe()?);
        let mut program = Command::new(&command[0]);
        program
            .args(&command[1..])
            .stdin(Stdio::from(child_input))
            .stdout(writer.try_clone()?)
            .stderr(writer);
        // Ctrl-C is for the referee, and must not look like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut program, 0);
        let ((input, to_write), (read, output)) = (mpsc::channel::<String>(), mpsc::sync_channel(BACKLOG));
        let process = Process { child: program.spawn()?, input: Some(input), output };

        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| to_child.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
            while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|count| count > 0)
                && read.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    /// A process that has gone is noticed by [`receive`](Self::receive).
    pub fn send(&self, line: &str) {
        self.input.iter().for_each(|input| _ = input.send(format!("{line}\n")));
    }

    pub fn receive(&self, patience: Duration) -> Result<String, RecvTimeoutError> {
        self.output.recv_timeout(patience)
    }

    /// How it ended, if it does so soon.
    pub fn wait_briefly(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + TIME_TO_EXIT;
        while self.child.try_wait().ok()?.is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
        }
        self.child.try_wait().ok()?
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        if self.wait_briefly().is_none() && self.child.kill().is_ok() {
            _ = self.child.wait();
        }
    }
}
