# Paste this at https://api.slack.com/apps, under "Create New App", "From a manifest".
# It has no URLs: Seenbefore connects to Slack, by Socket Mode.
display_information:
  name: Seenbefore
  description: Have we seen this, what caused it, and what fixed it?
features:
  bot_user:
    display_name: Seenbefore
  slash_commands:
    - command: /seenbefore
      description: Ask whether an error has been seen before
      usage_hint: an error or a piece of a log
      should_escape: false
  shortcuts:
    - name: Seen before?
      type: message
      callback_id: seen_before
      description: Ask whether this alert or error has been seen before
oauth_config:
  scopes:
    bot:
      - chat:write
      - commands
      # To find the account that has a Slack user's address.
      - users:read
      - users:read.email
settings:
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  token_rotation_enabled: false
