//! The memory of the machine, or of the container or the batch job that the process runs in.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;

const MOST: u64 = 8 << 30;

/// Three quarters of that memory, since a run's peak may pass its limit by a quarter. Only Linux
/// tells; other systems page, and kill no process for its size.
pub(super) static DEFAULT_LIMIT: LazyLock<u64> =
    LazyLock::new(|| least_memory(Path::new("/")).map_or(MOST, |bytes| MOST.min(bytes / 4 * 3)));

/// The least of the machine's memory and the limits of the process's control groups and their
/// parents, in the file system at `root`.
fn least_memory(root: &Path) -> Option<u64> {
    let read = |path: &Path| read_to_string(root.join(path)).unwrap_or_default();
    let number = |text: &str| text.split_whitespace().next()?.parse::<u64>().ok();
    let table = read("proc/meminfo".as_ref());
    let kibibytes = table.strip_prefix("MemTotal:").and_then(number);
    let mut limits = vec![kibibytes.map(|size| size.saturating_mul(1024))];
    for line in read("proc/self/cgroup".as_ref()).lines() {
        let (mount, file, group) = match Vec::from_iter(line.splitn(3, ':'))[..] {
            [_, "", group] => ("sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // A container may have its own group mounted at the top, and yet see the group's full name.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            limits.push(number(&read(&Path::new(mount).join(group).join(file))));
        }
    }
    limits.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts_in_either_version() {
        for (groups, file, text, expected) in [
            ("0::/\n", "memory.max", "5000\n", 5000),
            ("0::/\n", "memory.max", "max\n", 9216),
            ("0::/job/step\n", "job/memory.max", "5000\n", 5000),
            ("0::/job\n", "other/memory.max", "5000\n", 9216),
            ("5:cpu:/\n4:memory:/job\n", "memory/job/memory.limit_in_bytes", "5000\n", 5000),
            ("4:memory:/docker/1f\n", "memory/memory.limit_in_bytes", "5000\n", 5000),
            ("4:memory:/\n", "memory/memory.limit_in_bytes", "9223372036854771712\n", 9216),
        ] {
            let root = tempfile::tempdir().unwrap();
            assert_eq!(least_memory(root.path()), None);
            for (name, text) in [
                ("proc/meminfo", "MemTotal:    9 kB\nMemFree:    1 kB\n"),
                ("proc/self/cgroup", groups),
                (&format!("sys/fs/cgroup/{file}"), text),
            ] {
                let path = root.path().join(name);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, text).unwrap();
            }
            assert_eq!(least_memory(root.path()), Some(expected), "{groups} {file}");
        }
    }
}
