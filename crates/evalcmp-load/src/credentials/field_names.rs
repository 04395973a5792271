//! Classifies a field, a header or a variable by whether its name indicates a credential.

use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Name endings of values that only grant access. Version 1 fingerprints depend on this list.
pub(crate) const V1_ACCESS_KEY_SUFFIXES: [&str; 13] = [
    "apikey",
    "secretkey",
    "accesskey",
    "privatekey",
    "clientsecret",
    "apisecret",
    "apitoken",
    "authtoken",
    "accesstoken",
    "authorization",
    "credential",
    "credentials",
    "connectionstring",
];

const OTHER_ACCESS_KEY_SUFFIXES: [&str; 12] = [
    "accesskeyid",
    "accountkey",
    "bearertoken",
    "encryptionkey",
    "masterkey",
    "privatetoken",
    "refreshtoken",
    "secretkeybase",
    "securitytoken",
    "sessiontoken",
    "signingkey",
    "subscriptionkey",
];

pub(crate) const PASSWORD_SUFFIXES: [&str; 4] = ["password", "passwd", "passphrase", "cookie"];

/// Name endings that credentials share with ordinary data.
pub(crate) const WEAK_SUFFIXES: [&str; 5] = ["key", "token", "secret", "auth", "pwd"];

/// Name endings with a weak suffix that are known to name ordinary data.
const ORDINARY_SUFFIXES: [&str; 24] = [
    "answerkey",
    "bostoken",
    "cachekey",
    "donkey",
    "eostoken",
    "foreignkey",
    "groupkey",
    "hockey",
    "hotkey",
    "idempotencykey",
    "inputkey",
    "issuekey",
    "monkey",
    "outputkey",
    "padtoken",
    "pagetoken",
    "partitionkey",
    "pertoken",
    "primarykey",
    "projectkey",
    "publickey",
    "sortkey",
    "stoptoken",
    "turkey",
];

/// The last two letters of each of the sensitive suffixes above, and of `_PASS`.
static SENSITIVE_ENDINGS: LazyLock<Vec<[u8; 2]>> = LazyLock::new(|| {
    let suffixes = [
        &V1_ACCESS_KEY_SUFFIXES[..],
        &OTHER_ACCESS_KEY_SUFFIXES,
        &PASSWORD_SUFFIXES,
        &WEAK_SUFFIXES,
        &["pass"],
    ]
    .concat();
    let endings = suffixes
        .iter()
        .filter_map(|suffix| suffix.as_bytes().last_chunk());
    Vec::from_iter(BTreeSet::from_iter(endings.copied()))
});

/// The last 16 letters of a name, in lower case. Every field is classified, so this does not allocate.
pub(crate) struct NameSuffix([u8; 16]);

impl NameSuffix {
    pub(crate) fn new(name: &[u8]) -> Self {
        let mut suffix = [0; 16];
        let letters = name.iter().rev().filter(|byte| byte.is_ascii_alphabetic());
        for (slot, letter) in suffix.iter_mut().rev().zip(letters) {
            *slot = letter.to_ascii_lowercase();
        }
        Self(suffix)
    }

    /// Returns false only if `name` has no sensitive ending, which holds for nearly all names.
    pub(crate) fn may_be_sensitive(name: &[u8]) -> bool {
        let mut letters = name.iter().rev().filter(|byte| byte.is_ascii_alphabetic());
        let (Some(last), Some(preceding)) = (letters.next(), letters.next()) else {
            return false;
        };
        SENSITIVE_ENDINGS.contains(&[preceding, last].map(u8::to_ascii_lowercase))
    }

    pub(crate) fn ends_with_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| {
            word.as_bytes().last_chunk::<3>() == self.0.last_chunk()
                && self.0.ends_with(word.as_bytes())
        })
    }
}

/// Whether a value of the field `name` can count as a credential because of that name.
pub(crate) fn may_hold_credential(name: &str) -> bool {
    FieldSensitivity::from_field_name(name.as_bytes()) != FieldSensitivity::None
}

/// How strongly a name indicates that its value is a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldSensitivity {
    /// Ordinary data.
    None,
    /// A name such as `key` or `token`, whose value must also look like a credential.
    Weak,
    /// A password. It is never shown, but may be part of a question or a grader.
    Password,
    /// A value that only grants access.
    AccessKey,
}

impl FieldSensitivity {
    pub(crate) fn from_field_name(name: &[u8]) -> Self {
        if !NameSuffix::may_be_sensitive(name) {
            return Self::None;
        }
        let suffix = NameSuffix::new(name);
        if suffix.ends_with_any(&V1_ACCESS_KEY_SUFFIXES)
            || suffix.ends_with_any(&OTHER_ACCESS_KEY_SUFFIXES)
        {
            return Self::AccessKey;
        }
        let is_environment_variable =
            || name.contains(&b'_') && !name.iter().any(u8::is_ascii_lowercase);
        if suffix.ends_with_any(&PASSWORD_SUFFIXES)
            || suffix.ends_with_any(&["secret"]) && !name.eq_ignore_ascii_case(b"secret")
        {
            return Self::Password;
        }
        // `PASS` also ends names of results, such as `FAIL_TO_PASS`.
        if name.ends_with(b"_PASS") && !name.ends_with(b"_TO_PASS") {
            return Self::Weak;
        }
        if !suffix.ends_with_any(&WEAK_SUFFIXES) || suffix.ends_with_any(&ORDINARY_SUFFIXES) {
            return Self::None;
        }
        if is_environment_variable() && !suffix.ends_with_any(&["auth"]) {
            return Self::AccessKey;
        }
        Self::Weak
    }

    /// Whether `value`, the whole value of a field of this sensitivity, counts as a credential.
    pub(crate) fn is_met_by(self, value: &str) -> bool {
        match self {
            Self::None => false,
            Self::Weak => {
                let is_digit_or_capital =
                    |byte: u8| byte.is_ascii_digit() || byte.is_ascii_uppercase();
                value.len() >= 8
                    && !value.contains(' ')
                    && (value.len() >= 20 || value.bytes().any(is_digit_or_capital))
            }
            Self::Password | Self::AccessKey => true,
        }
    }
}
