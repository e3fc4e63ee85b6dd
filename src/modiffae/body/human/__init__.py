"""The one human body that any marker set, set of keypoints or rig is bound to."""
