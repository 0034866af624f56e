"""The Lab's sidebar and its running sweep."""
