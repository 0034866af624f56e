"""Three claims of the first talk, measured. Each has a module that "Show the code" lists."""
