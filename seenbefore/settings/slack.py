"""The Slack app. With both tokens set, `serve` and `slack` connect to Slack by Socket Mode."""

from seenbefore.settings.environment import env

SLACK_BOT_TOKEN = env.str("SEENBEFORE_SLACK_BOT_TOKEN", "").strip()
SLACK_APP_TOKEN = env.str("SEENBEFORE_SLACK_APP_TOKEN", "").strip()
SLACK_API_URL = env.str("SEENBEFORE_SLACK_API_URL", "") or "https://slack.com/api"
