"""The guided lecture: its steps are data, and their figures come from the other pages."""
