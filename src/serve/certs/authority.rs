//! Our own CA: how it is stored, when it is replaced, and the certificates that it signs. No I/O.
//!
//! Replacement takes three steps, so that no replica ever serves a certificate that an API server distrusts: the
//! next CA joins the bundle; once that has settled it signs; the previous one leaves the bundle when it expires.

use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, KeyUsagePurpose,
};
use time::OffsetDateTime;

use crate::prelude::*;

/// The Secret's layout. Users keep that Secret across upgrades: a new format needs a migration from this one.
const FORMAT: &str = "1";
/// Allows for an API server whose clock is behind.
const BACKDATE: Duration = Duration::from_secs(3600);
/// A CA lives as long as this many leaves.
const CA_LIFETIMES: u32 = 10;
/// Time for every API server to learn a new bundle.
const SETTLE: Duration = Duration::from_secs(600);

pub type SecretData = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Authorities {
    pub current: Authority,
    next: Option<Authority>,
    previous: Option<Certificate>,
}

#[derive(Clone, PartialEq)]
pub struct Authority {
    pub certificate: Certificate,
    key: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Certificate {
    pub pem: String,
    made: OffsetDateTime,
    expires: OffsetDateTime,
}

impl Certificate {
    fn parse(pem: String) -> anyhow::Result<Self> {
        let (_, block) = x509_parser::pem::parse_x509_pem(pem.as_bytes())?;
        let validity = block.parse_x509()?.validity.clone();
        let made = validity.not_before.to_datetime().saturating_add(BACKDATE.try_into()?);
        Ok(Self { pem, made, expires: validity.not_after.to_datetime() })
    }

    pub fn is_half_spent(&self, now: OffsetDateTime) -> bool {
        now - self.made >= self.expires - now
    }
}

impl Authority {
    fn generate(now: OffsetDateTime, leaf_lifetime: Duration) -> anyhow::Result<Self> {
        let name = format!("storage-gate CA {}", now.unix_timestamp());
        let mut params = params(Vec::new(), &name, now, now + leaf_lifetime * CA_LIFETIMES)?;
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let key = KeyPair::generate()?;
        Ok(Self { certificate: Certificate::parse(params.self_signed(&key)?.pem())?, key: key.serialize_pem() })
    }

    /// A serving certificate and its key. Each replica has its own, and keeps it in memory.
    pub fn issue(
        &self,
        hosts: Vec<String>,
        now: OffsetDateTime,
        lifetime: Duration,
    ) -> anyhow::Result<(Certificate, String)> {
        let mut params = params(hosts, "storage-gate", now, self.certificate.expires.min(now + lifetime))?;
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.use_authority_key_identifier_extension = true;
        let issuer = Issuer::from_ca_cert_pem(&self.certificate.pem, KeyPair::from_pem(&self.key)?)?;
        let key = KeyPair::generate()?;
        Ok((Certificate::parse(params.signed_by(&key, &issuer)?.pem())?, key.serialize_pem()))
    }
}

impl std::fmt::Debug for Authority {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Authority").field("certificate", &self.certificate).finish_non_exhaustive()
    }
}

fn params(
    hosts: Vec<String>,
    name: &str,
    now: OffsetDateTime,
    expires: OffsetDateTime,
) -> anyhow::Result<CertificateParams> {
    let mut params = CertificateParams::new(hosts)?;
    params.distinguished_name.push(DnType::CommonName, name);
    (params.not_before, params.not_after) = (now - BACKDATE, expires);
    Ok(params)
}

impl Authorities {
    pub fn generate(now: OffsetDateTime, leaf_lifetime: Duration) -> anyhow::Result<Self> {
        Ok(Self { current: Authority::generate(now, leaf_lifetime)?, next: None, previous: None })
    }

    /// `None` for a Secret that is still empty.
    pub fn read(data: &SecretData) -> anyhow::Result<Option<Self>> {
        if data.is_empty() {
            return Ok(None);
        }
        let text = |key: &str| {
            String::from_utf8(data.get(key).with_context(|| format!("it has no key {key}"))?.clone())
                .context("it is not text")
        };
        let format = text("format")?;
        ensure!(format == FORMAT, "its format is {format:?}, and this release reads only {FORMAT:?}");
        let certificate =
            |key: &str| Certificate::parse(text(key)?).with_context(|| format!("its {key} is not a certificate"));
        let authority = |stem: &str| {
            let key = text(&format!("{stem}.key"))?;
            KeyPair::from_pem(&key).with_context(|| format!("its {stem}.key is not a key"))?;
            anyhow::Ok(Authority { certificate: certificate(&format!("{stem}.crt"))?, key })
        };
        Ok(Some(Self {
            current: authority("ca")?,
            next: data.contains_key("next.crt").then(|| authority("next")).transpose()?,
            previous: data.contains_key("previous.crt").then(|| certificate("previous.crt")).transpose()?,
        }))
    }

    pub fn write(&self) -> SecretData {
        let mut entries =
            vec![("format", FORMAT), ("ca.crt", &self.current.certificate.pem), ("ca.key", &self.current.key)];
        entries
            .extend(self.next.iter().flat_map(|next| [("next.crt", &*next.certificate.pem), ("next.key", &next.key)]));
        entries.extend(self.previous.iter().map(|previous| ("previous.crt", &*previous.pem)));
        entries.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
    }

    /// What API servers must trust, oldest first, so that a CA taking over does not change it.
    pub fn bundle(&self) -> String {
        let all =
            [self.previous.as_ref(), Some(&self.current.certificate), self.next.as_ref().map(|next| &next.certificate)];
        all.into_iter().flatten().map(|certificate| certificate.pem.as_str()).collect()
    }

    /// Takes whichever step is due. `published`: the webhook configurations have the current bundle.
    pub fn advanced(mut self, now: OffsetDateTime, leaf_lifetime: Duration, published: bool) -> anyhow::Result<Self> {
        self.previous.take_if(|previous| previous.expires <= now);
        self.next.take_if(|next| next.certificate.expires <= now);
        let expired = self.current.certificate.expires <= now;
        if self.next.is_none() && self.current.certificate.is_half_spent(now) {
            self.next = Some(Authority::generate(now, leaf_lifetime)?);
        } else if !published && !expired {
            return Ok(self);
        }
        if let Some(next) =
            self.next.take_if(|next| expired || now - next.certificate.made >= SETTLE.min(leaf_lifetime))
        {
            self.previous = Some(std::mem::replace(&mut self.current, next).certificate).filter(|_| !expired);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Duration = Duration::from_secs(86_400);
    const LEAF: Duration = Duration::from_secs(90 * 86_400);

    fn start() -> (OffsetDateTime, Authorities) {
        let now = OffsetDateTime::from_unix_timestamp(1_800_000_000).unwrap();
        (now, Authorities::generate(now, LEAF).unwrap())
    }

    #[test]
    fn a_new_ca_is_trusted_before_it_signs_and_the_old_one_after() {
        let (now, first) = start();
        let old = first.current.certificate.pem.clone();
        assert_eq!(first.clone().advanced(now + DAY * 449, LEAF, true).unwrap(), first);

        let announced = first.advanced(now + DAY * 450, LEAF, true).unwrap();
        assert_eq!(announced.current.certificate.pem, old);
        assert_eq!(announced.bundle().matches("BEGIN CERTIFICATE").count(), 2);
        assert_eq!(announced.clone().advanced(now + DAY * 451, LEAF, false).unwrap(), announced);

        let signing = announced.clone().advanced(now + DAY * 451, LEAF, true).unwrap();
        assert_ne!(signing.current.certificate.pem, old);
        assert_eq!(signing.bundle(), announced.bundle());
        assert!(!signing.advanced(now + DAY * 900, LEAF, true).unwrap().bundle().contains(&old));
    }

    #[test]
    fn a_ca_that_expired_while_we_were_off_is_replaced_at_once() {
        let (now, first) = start();
        let later = now + DAY * 1000;
        let replaced = first.advanced(later, LEAF, false).unwrap();
        assert!(replaced.current.certificate.expires > later);
        assert_eq!(replaced.bundle(), replaced.current.certificate.pem);
    }

    #[test]
    fn format_1_has_these_keys_and_reads_back_whole() {
        let (now, first) = start();
        let signing =
            first.advanced(now + DAY * 450, LEAF, true).unwrap().advanced(now + DAY * 451, LEAF, true).unwrap();
        let full = Authorities { next: Some(Authority::generate(now, LEAF).unwrap()), ..signing };
        let data = full.write();
        assert_eq!(Vec::from_iter(data.keys()), ["ca.crt", "ca.key", "format", "next.crt", "next.key", "previous.crt"]);
        assert_eq!(data["format"], b"1");
        assert_eq!(Authorities::read(&data).unwrap(), Some(full));
    }

    #[test]
    fn a_later_format_is_refused_and_not_taken_for_empty() {
        let mut data = start().1.write();
        data.insert("format".into(), b"2".into());
        assert!(Authorities::read(&data).unwrap_err().to_string().contains("its format is \"2\""));
    }
}
