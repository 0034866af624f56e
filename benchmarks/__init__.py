"""Speed, memory and accuracy beside peer libraries."""
