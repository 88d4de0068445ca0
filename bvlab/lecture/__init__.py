"""Lectures: Markdown files whose steps show figures cut from the pages. See docs/lectures.md."""
