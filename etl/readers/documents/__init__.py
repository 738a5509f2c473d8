"""What the readers of exports and documents share: getting paragraphs out of Word, RTF, HTML and XML files."""
