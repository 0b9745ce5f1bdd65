//! `--tls-cert` and `--tls-key`. Polled, because the kubelet replaces mounted files by swapping a link.

use super::Certificates;
use crate::prelude::*;

const POLL: Duration = Duration::from_secs(1);

pub fn follow(certificate: PathBuf, key: PathBuf, certificates: Arc<Certificates>) -> anyhow::Result<()> {
    let mut served = None;
    let mut reload = move || {
        let read =
            |flag, file: &Path| std::fs::read(file).with_context(|| format!("cannot read {flag} {}", file.display()));
        let pair = (read("--tls-cert", &certificate)?, read("--tls-key", &key)?);
        if served.as_ref() != Some(&pair) {
            let names = || format!("--tls-cert {} and --tls-key {}", certificate.display(), key.display());
            certificates.serve(&pair.0, &pair.1).with_context(names)?;
            served = Some(pair);
        }
        anyhow::Ok(())
    };
    reload()?;
    std::thread::spawn(move || {
        let mut last_error = None;
        loop {
            std::thread::sleep(POLL);
            let error = reload().err().map(|error| format!("{error:#}"));
            if let Some(error) = error.as_ref().filter(|_| error != last_error) {
                tracing::warn!(error, "keeping the last good certificate");
            }
            last_error = error;
        }
    });
    Ok(())
}
