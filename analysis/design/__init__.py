"""What counts as evidence, for every test alike: the articles, their sides and groups, and their contexts."""
