"""The panorama as a ring of pixels, and the camera that made it."""
