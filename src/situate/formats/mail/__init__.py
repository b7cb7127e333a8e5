"""E-mail and its invitations."""
