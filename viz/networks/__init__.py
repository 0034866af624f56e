"""What the pictures of networks share."""
