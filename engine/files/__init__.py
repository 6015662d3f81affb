"""Reading tables, saving them, and project files."""
