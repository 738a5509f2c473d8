"""What one side says where the other says something else. docs/wording.md has the methods."""
