import torch


def codes_read(heads, z):
    """(clips, attributes): each one's likeliest category, or its place on a scale."""
    outputs = zip(heads.predictions(z), heads.categorical, strict=True)
    return torch.stack([each.argmax(1) if named else each[:, 0] for each, named in outputs], 1)
