"""Tables, views, macros and migrations: what a warehouse file holds."""
