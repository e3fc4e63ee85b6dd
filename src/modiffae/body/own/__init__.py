"""A data set's own points as the body: for hands, faces, animals and the paper's recipe."""
