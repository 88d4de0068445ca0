"""The Streamlit side: controls, the link, the cache and the live scene."""
