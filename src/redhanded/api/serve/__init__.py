"""The work behind `redhanded serve`, apart from HTTP: listing runs, running audits, and marks."""
