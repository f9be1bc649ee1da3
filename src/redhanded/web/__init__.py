"""The web UI of `redhanded serve`: its `server`, its views and their templates over `api.serve`."""
