//! The key by which SSH clients know this hall again.

use std::{
    io::{self, Write},
    path::Path,
};

use rand::RngExt;
use russh::keys::{
    HashAlg, PrivateKey,
    ssh_key::{LineEnding, private::Ed25519Keypair},
};

use crate::{files, store};

/// Reads the key in OpenSSH's format, and makes it on the first run. A file that holds no key is never replaced, since
/// a new key would make every returning client refuse to connect.
pub fn load_or_make(path: &Path) -> Result<PrivateKey, String> {
    if path.symlink_metadata().is_err()
        && let Err(error) = make(path)
        // Another server has made it at the same moment.
        && error.kind() != io::ErrorKind::AlreadyExists
    {
        return Err(format!("cannot write the SSH host key {}: {error}", path.display()));
    }
    store::close_to_others(path);
    let lines: Vec<String> = files::read_text(path)?.lines().map(|line| line.trim().to_owned()).collect();
    match PrivateKey::from_openssh(lines.join("\n").trim()) {
        Ok(key) if key.key_data().ed25519().is_some() => Ok(key),
        Ok(_) | Err(_) => Err(format!(
            "{} holds no Ed25519 key without a passphrase. Restore it, or delete it to have a new one made",
            path.display()
        )),
    }
}

fn make(path: &Path) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    store::create_private_folder(folder)?;
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&rand::rng().random()));
    // A temporary file can be read only by its owner, and takes the key's name only when it is whole.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(key.to_openssh(LineEnding::LF).map_err(io::Error::other)?.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
    Ok(())
}

/// Gives the fingerprint as a client shows it on a first visit.
pub fn fingerprint(key: &PrivateKey) -> String {
    key.fingerprint(HashAlg::Sha256).to_string()
}
