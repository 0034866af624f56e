"""What Hedgerow is."""

import streamlit as st

st.title("Hedgerow")
