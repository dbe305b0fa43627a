//! Finds and ends what a process has started outside its own group. Only Linux offers a way.

/// The killed are waited for no longer than this.
#[cfg(target_os = "linux")]
const TIME_TO_DIE: std::time::Duration = std::time::Duration::from_millis(200);

/// Ends all that a process has started, even what has left its group, as a browser does.
#[cfg(target_os = "linux")]
pub(crate) fn kill(ancestor: u32) {
    let parents = parents_by_process();
    let mut family = vec![ancestor];
    let mut searched = 0;
    while let Some(&parent) = family.get(searched) {
        let children = parents
            .iter()
            .filter(|(_, its_parent)| *its_parent == parent);
        family.extend(children.map(|(child, _)| *child));
        searched += 1;
    }

    for &descendant in &family[1..] {
        // SAFETY: `kill` takes no pointers; a process that is gone already gives an error and no more.
        unsafe {
            libc::kill(descendant as i32, libc::SIGKILL);
        }
    }
}

/// Elsewhere a process's group is all that is ended.
#[cfg(not(target_os = "linux"))]
pub(crate) fn kill(_ancestor: u32) {}

#[cfg(target_os = "linux")]
fn parents_by_process() -> Vec<(u32, u32)> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    processes
        .filter_map(|process| Some((process, parent_of(process)?)))
        .collect()
}

#[cfg(target_os = "linux")]
fn parent_of(process: u32) -> Option<u32> {
    let status = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    let status = String::from_utf8_lossy(&status);
    // The name is in brackets, and may hold anything. The state and the parent follow it.
    let (_, after_name) = status.rsplit_once(')')?;
    after_name.split_whitespace().nth(1)?.parse().ok()
}

/// From now on, a descendant whose parent dies becomes this process's child, and so can still be found.
pub(crate) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: this option of `prctl` takes a number and no pointer.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

/// Waits for every child, so that none stays listed as dead. They must all have been killed.
pub(crate) fn reap_children() {
    #[cfg(target_os = "linux")]
    {
        let started = std::time::Instant::now();
        // SAFETY: `waitpid` accepts a null pointer for the status.
        while unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } >= 0
            && started.elapsed() < TIME_TO_DIE
        {
            std::thread::yield_now();
        }
    }
}
