"""Large vision-language models, on board or behind a server."""
