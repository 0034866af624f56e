"""Every picture, with no Streamlit."""
