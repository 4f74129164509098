"""Who may use the web app and the API: users, their roles, sign-in links and tokens."""
