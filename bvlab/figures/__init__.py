"""Results in, figures out. Nothing here fits a model or draws a random number."""
