"""Arrays in, terms and standard errors out."""
