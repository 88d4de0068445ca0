"""Would more rows help? One function, which the page, the command and the notebook all use."""
