"""C3D: a 512-byte header, named parameters, then each frame's points and analog samples."""
