from targets.hosted.asking import clean_environment  # noqa: F401
