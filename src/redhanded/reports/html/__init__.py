"""The report and the comparison as HTML, with their templates. Neither needs a network."""
