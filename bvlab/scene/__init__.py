"""What a screen is made of, and how it is sent to the browser."""
