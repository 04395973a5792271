//! The literal texts around which a credential can occur. Each has at least three bytes.

use self::Shape::{
    AwsKeyId, Basic, Bearer, Jwt, PrivateKey, RandomToken, Token, UrlPassword, Webhook,
};

/// What must follow an anchor for it to start a credential.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Any token characters. The prefix does not start ordinary words.
    Token,
    /// Token characters with a random run. The prefix also starts identifiers.
    RandomToken,
    AwsKeyId,
    Basic,
    Bearer,
    Jwt,
    PrivateKey,
    UrlPassword,
    Webhook,
}

/// The texts that start a credential or precede one.
pub(super) const TOKEN_ANCHORS: [(&str, Shape); 57] = [
    // Model providers and evaluation platforms.
    ("sk-", Token),
    ("sk_", RandomToken),
    ("csk-", RandomToken),
    ("gsk_", Token),
    ("hf_", RandomToken),
    ("xai-", RandomToken),
    ("pplx-", RandomToken),
    ("r8_", RandomToken),
    ("fw_", RandomToken),
    ("nvapi-", Token),
    ("tgp_v1_", Token),
    ("tvly-", Token),
    ("lsv2_", Token),
    ("pcsk_", Token),
    ("wandb_v1_", Token),
    ("dapi", RandomToken),
    // Cloud providers.
    ("AKIA", AwsKeyId),
    ("ASIA", AwsKeyId),
    ("ABSK", RandomToken),
    ("AIza", Token),
    ("GOCSPX-", Token),
    ("ya29.", Token),
    ("dop_v1_", Token),
    ("hvs.", RandomToken),
    // Code hosts and package registries.
    ("ghp_", Token),
    ("gho_", Token),
    ("ghu_", Token),
    ("ghs_", Token),
    ("ghr_", Token),
    ("github_pat_", Token),
    ("glpat-", Token),
    ("glrt-", Token),
    ("npm_", RandomToken),
    ("pypi-", RandomToken),
    ("dckr_pat_", Token),
    // Payments and messaging.
    ("sk_live_", Token),
    ("sk_test_", Token),
    ("rk_live_", Token),
    ("whsec_", Token),
    ("shpat_", Token),
    ("SG.", RandomToken),
    ("xoxa-", Token),
    ("xoxb-", Token),
    ("xoxe-", Token),
    ("xoxp-", Token),
    ("xoxr-", Token),
    ("xoxs-", Token),
    ("xapp-", Token),
    ("hooks.slack.com/services/", Webhook),
    // Protocols.
    ("Basic ", Basic),
    ("basic ", Basic),
    ("Bearer ", Bearer),
    ("bearer ", Bearer),
    ("BEARER ", Bearer),
    ("eyJ", Jwt),
    ("-----BEGIN ", PrivateKey),
    ("://", UrlPassword),
];

/// Every sensitive name contains one of these near its end.
pub(super) const NAME_ANCHORS: [&str; 28] = [
    "key",
    "Key",
    "KEY",
    "oken",
    "OKEN",
    "ecret",
    "ECRET",
    "assw",
    "assW",
    "ASSW",
    "assphrase",
    "ASSPHRASE",
    "_PASS",
    "pwd",
    "Pwd",
    "PWD",
    "auth",
    "Auth",
    "AUTH",
    "redential",
    "REDENTIAL",
    "ookie",
    "OOKIE",
    "nString",
    "n_string",
    "N_STRING",
    "sig=",
    "ignature=",
];
