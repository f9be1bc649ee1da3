"""What `redhanded serve` does, apart from HTTP and pages."""
