"""The browser's scripts and styles, and the pages that need no Streamlit."""
