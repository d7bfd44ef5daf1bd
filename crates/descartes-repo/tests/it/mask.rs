//! Masking: what goes, what stays, and what it never breaks.

use descartes_repo::mask_secrets;
use serde_json::{Value, json};

use crate::project::random;

/// Each `§` stands for a secret.
const SECRETS: &[&str] = &[
    "connect(\"sk-§\")",
    "Authorization: Bearer §",
    "EXA_API_KEY=§",
    "export DB_PASSWORD='§'",
    "{\"clientSecret\": \"§\"}",
    "const TOKEN: &str = \"§\";",
    "apiKey := `§`",
    "env[\"SECRET_KEY_BASE\"] = \"§\"",
    "const apiKey =\r\n  \"§\";",
    "API_KEY = (\n    '§'\n)",
    "TOKEN = \\\n    '§'",
    "password: >-\n  §",
    "secrets:\n  payment_gateway_token: §",
    "os.environ.get(\"API_KEY\", \"§\")",
    "env('SECRET', default='§')",
    "process.env.API_TOKEN ?? '§'",
    "os.getenv(\"API_KEY\") or \"§\"",
    "client.setApiKey(\"§\")",
    "${API_KEY:-§}",
    "- name: API_TOKEN\n  value: §",
    "{\"name\": \"API_TOKEN\", \"value\": \"§\"}",
    "<add key=\"ApiKey\" value=\"§\"/>",
    "variable \"api_key\" {\n  default = \"§\"\n}",
    "<password>§</password>",
    "<string name=\"maps_key\">§</string>",
    "<key>ApiToken</key>\n<string>§</string>",
    "SECRET_KEY=django-insecure-x(7&§",
    "SECRET_KEY = 'x(7&§)'",
    "https://hooks.slack.com/services/T0A1/B4E5/§",
    "https://discord.com/api/webhooks/1234567890/§",
    "https://api.telegram.org/bot12345:§/getMe",
    "redis://:§@cache:6379",
    "first\ngithub_pat_§\tfw_§",
    "eyJ§.eyJ§.§",
    "-----BEGIN RSA PRIVATE KEY-----\r\nProc-Type: 4,ENCRYPTED\r\n\r\n§\r\n§\r\n-----END RSA PRIVATE KEY-----",
];

const CODE: &[&str] = &[
    "pub ComputeKeyBlock: SslComputeEapKeyBlockFn,",
    "KeyExchange => kSecKeyAlgorithmECDHKeyExchangeCofactorX963SHA1,",
    "let key = compute_sha256_digest_v2(input);",
    "token = self.base64UrlEncodedAccessToken",
    "const keyName = \"AES_256_GCM_SHA384\";",
    "api_key = os.environ[\"OPENROUTER_API_KEY\"]",
    "secret: process.env.OAUTH2_CLIENT_SECRET",
    "postgres://app:${DB_PASSWORD}@db/main https://example.com:8080/a@b",
    "class=\"sk-fading-circle-large task-list-item-checkbox\"",
    "from hub import hf_hub_download_with_retries, npm_config_registry_url",
    "checksum = \"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08\"",
    "if pem.starts_with(\"-----BEGIN PRIVATE KEY-----\") {\n    parse(pem)\n}",
    "{\"max_tokens\": 12345678901234567890}",
    "const apiKey =\n  configuration.readRequiredString(name);",
    "os.environ.get(\"API_KEY\", \"replace-me-before-deploying\")",
    "- name: API_TOKEN\n  valueFrom:\n    secretKeyRef:\n      name: payments-credentials-v2",
    "- name: COMMIT\n  value: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
    "<password>${env.DEPLOYMENT_PASSWORD}</password>",
    "cache_key = \"%(user)s@%(host)s#%(port)d+v2\"",
    "token = \"$(($RANDOM%9+1))$(($RANDOM*2))\"",
    "key=f(a*2)+g(b%3)^h(c&4)+i(d)",
    "SECRET_KEY = \"django-insecure-change-me-in-production\"",
    "https://hooks.slack.com/services/${SLACK_WEBHOOK_PATH_FROM_ENV}",
    "key_file = /etc/ssl/private/server2024.pem",
];

#[test]
fn masks_secrets_bare_and_inside_json() {
    for (seed, template) in (0..).zip(SECRETS) {
        let secret = random(seed, 48);
        let text = template.replace('§', &secret);
        for text in [json!(text).to_string(), json!(json!(text).to_string()).to_string(), text] {
            let masked = mask_secrets(&text);
            assert!(!masked.contains(&secret), "{masked}");
        }
    }
}

#[test]
fn masks_generated_passwords_that_are_full_of_symbols() {
    let alphabet = b"abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)";
    let mut rng = fastrand::Rng::with_seed(3);
    let is_missed = |_: &u32| {
        let secret = String::from_iter((0..50).map(|_| char::from(*rng.choice(alphabet).unwrap())));
        mask_secrets(&format!("SECRET_KEY = '{secret}'")) != "SECRET_KEY = '[masked]'"
    };
    // By chance a few read as words.
    let missed = (0..1000).filter(is_missed).count();
    assert!(missed <= 20, "{missed} of 1000 got through");
}

#[test]
fn masks_a_private_key_to_its_last_line() {
    let key = |body: &str| {
        format!("-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----\nnext")
    };
    let text = key(&format!("{}\nAb3=", random(1, 64)));
    assert_eq!(mask_secrets(&text), key("[masked]\n[masked]"));
}

#[test]
fn leaves_ordinary_code_alone() {
    for &code in CODE {
        assert_eq!(mask_secrets(code), code);
    }
}

#[test]
fn keeps_lines_and_json_and_is_idempotent() {
    let glue = ["\n", "\"", "\\", " ", "é", "\u{1}", "@", "://a:", "key=", "-----", "[masked]"];
    let parts = [SECRETS, CODE, &glue].concat();
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..1000 {
        let mut text = || {
            let text: String = (0..4).map(|_| parts[rng.usize(..parts.len())]).collect();
            let text = text.replace('§', &random(rng.u64(..), rng.usize(4..70)));
            text[..text.floor_char_boundary(rng.usize(..2 * text.len()))].to_owned()
        };
        let (first, second) = (text(), text());
        let masked = mask_secrets(&first);
        assert_eq!(masked.lines().count(), first.lines().count());
        assert_eq!(mask_secrets(&masked), masked);
        let document = json!({ "a": first, "token": [true, null, 1e30], "b": second }).to_string();
        let masked = mask_secrets(&document);
        assert!(serde_json::from_str::<Value>(&masked).is_ok(), "{masked}");
    }
}
