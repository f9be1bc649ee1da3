"""`redhanded serve`: the HTTP server, views and templates over `api.serve`."""
