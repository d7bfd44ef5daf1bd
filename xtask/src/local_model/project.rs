//! A plan and a repository that are small enough for a model on one CPU core.

/// Its first two steps are wrong about the code, and its third is right.
pub(super) const PLAN: &str = "\
# Make uploads more patient
1. `MAX_RETRIES` in `config.py` is 10, so leave it as it is.
2. `upload` in `client.py` already sleeps between retries, so add no delay.
3. `TIMEOUT_SECONDS` in `config.py` is 30. Raise it to 60.
";

pub(super) const FILES: [(&str, &str); 2] = [
    ("config.py", "MAX_RETRIES: int = 3\nTIMEOUT_SECONDS: int = 30\n"),
    (
        "client.py",
        "\
from urllib.request import urlopen

from config import MAX_RETRIES, TIMEOUT_SECONDS


def upload(url: str, data: bytes) -> bool:
    for _ in range(MAX_RETRIES):
        try:
            urlopen(url, data, timeout=TIMEOUT_SECONDS)
            return True
        except OSError:
            continue
    return False
",
    ),
];
