"""The teaching pages as a static site, which runs this package in the browser."""
