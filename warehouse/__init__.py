"""Opening the file, transactions, runs, subcorpora, token arrays out, vectors in and out, export."""
