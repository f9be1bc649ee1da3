"""Files for other tools: JUnit, SARIF, Markdown, CSV, charts, curl commands and suite files."""
