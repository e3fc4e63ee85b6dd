"""glTF and GLB: rigged characters both ways, and any other motion as balls and sticks."""
