"""The only importer of Streamlit: the shell, the routes, the queues and Your data's form."""
