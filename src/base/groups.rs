//! A child process and all that it starts, as one thing to end: a process group, or on Windows a job.

#[cfg(unix)]
pub(crate) use unix::{kill, spawn};
#[cfg(windows)]
pub(crate) use windows::{kill, spawn};

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    /// The group has the child's id. It also keeps the terminal's Ctrl-C from reaching the child first.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
        command.process_group(0).spawn()
    }

    pub(crate) fn kill(leader: u32) {
        // A negative id names the whole group.
        let group = -(leader as i32);

        // SAFETY: `kill` takes no pointers; a group that is gone already gives an error and no more.
        unsafe {
            libc::kill(group, libc::SIGKILL);
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::collections::BTreeMap;
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use win32job::{ExtendedLimitInfo, Job, JobError};

    /// It keeps the console's Ctrl-C from reaching the child first.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// By the id of the child. Each ends its processes when it is closed, as it is if this process dies.
    static JOBS: Mutex<BTreeMap<u32, Job>> = Mutex::new(BTreeMap::new());

    fn jobs() -> MutexGuard<'static, BTreeMap<u32, Job>> {
        JOBS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        match job_around(&child) {
            Ok(job) => drop(jobs().insert(child.id(), job)),
            // One that has ended already cannot join a job, and needs none.
            Err(_) if child.try_wait()?.is_some() => {}
            Err(error) => {
                child.kill()?;
                return Err(error.into());
            }
        }
        Ok(child)
    }

    fn job_around(child: &Child) -> Result<Job, JobError> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_process(child.as_raw_handle() as isize)?;
        Ok(job)
    }

    /// A worker's programs have no job here. They are inside the worker's, and end with it.
    pub(crate) fn kill(leader: u32) {
        jobs().remove(&leader);
    }
}
