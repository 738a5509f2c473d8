"""Terminal tables, figures and the HTML report, all from the public SQL names."""
