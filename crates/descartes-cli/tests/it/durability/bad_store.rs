//! A store that is damaged, too new, or out of room.

use std::fs;

use super::*;

/// Where SQLite's header keeps the format's version.
const USER_VERSION: std::ops::Range<usize> = 60..64;
const PAGE: usize = 4096;

/// After `harm`, every command that needs the store fails with `words` and leaves it as it is.
fn assert_refused(harm: impl Fn(&mut Vec<u8>), words: &str) {
    let project = Project::new();
    let asked = ask(&project, "archive", 1);
    let (id, file) = (run_id(&asked), project.store().join("descartes.db"));
    let sound = fs::read(&file).unwrap();
    let mut harmed = sound.clone();
    harm(&mut harmed);
    fs::write(&file, &harmed).unwrap();

    let commands: [&[&str]; 9] = [
        START,
        &["step", id],
        &["answer", id, "--accept-rest"],
        &["verdict", id],
        &["recheck"],
        &["runs"],
        &["runs", "delete", id],
        &["memory"],
        &["memory", "forget", "--everything"],
    ];
    for args in commands {
        let ran = project.run(args);
        let is_clear = [words, "descartes.db", "DESCARTES_HOME"].map(|it| ran.stderr.contains(it));
        assert_eq!((ran.code, is_clear), (Some(2), [true; 3]), "{args:?}: {ran:?}");
        assert!(fs::read(&file).unwrap() == harmed, "{args:?} changed the store");
    }

    fs::write(&file, sound).unwrap();
    assert_eq!(call(&project, "", &["report", id])["questions"], asked["questions"]);
}

#[test]
fn a_damaged_store_is_refused_and_left_alone() {
    assert_refused(|bytes| bytes[..100].fill(b'x'), "is damaged");
    assert_refused(|bytes| bytes.truncate(bytes.len() / 2), "is damaged");
    assert_refused(|bytes| bytes[PAGE..].fill(b'x'), "is damaged");
}

#[test]
fn a_newer_store_is_refused_and_left_alone() {
    let upgrade = |bytes: &mut Vec<u8>| bytes[USER_VERSION].copy_from_slice(&99_u32.to_be_bytes());
    assert_refused(upgrade, "from a newer Descartes");
}

/// A limit on the size of files stands in for a full disk, which takes privileges to make.
#[cfg(unix)]
#[test]
fn a_write_that_finds_no_room_is_an_error_and_loses_nothing() {
    use std::process::Command;

    let project = Project::new();
    let asked = ask(&project, "archive", 1);
    let id = run_id(&asked);
    let mut random = fastrand::Rng::with_seed(1641);
    project.write("noise.txt", String::from_iter((0..1 << 20).map(|_| random.char(' '..='z'))));

    // The first limit stops the store as it opens, and the second in the middle of a write.
    let large_start = [START, &["--context", "noise.txt"]].concat();
    for (blocks, args) in [(1, &["answer", id, "--accept-rest"][..]), (256, &large_start)] {
        let unlimited = project.command(args);
        let output = Command::new("/bin/sh")
            .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"")])
            .arg(unlimited.get_program())
            .args(args)
            .current_dir(unlimited.get_current_dir().unwrap())
            .env_clear()
            .envs(unlimited.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .output()
            .unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && complaint.contains("is full"), "{output:?}");
    }

    assert_eq!(items(&call(&project, "", &["runs"])["runs"]).len(), 1);
    let answered = call(&project, "", &["answer", id, "--accept-rest"]);
    assert_eq!(answered["answered"], json!([asked["questions"][0]["id"]]));
}
