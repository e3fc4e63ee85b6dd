"""The joints that depth cameras and pose estimators report. `naming` explains the notation."""

from functools import partial

from generated.points import Points

_keypoints = partial(Points, units="m", on_skin=False)
_CAMERA = (2.8, 0, 0.9)

KEYPOINTS = {
    "Kinect v2": _keypoints(
        """
        SpineBase=pelvis SpineMid=chest Neck=neck Head=mid_head
        Shoulder*=shoulder Elbow*=elbow Wrist*=wrist Hand*=palm
        Hip*=hip Knee*=knee Ankle*=ankle Foot*=toe
        SpineShoulder=between_shoulders; HandTip*=middle_tip Thumb*=thumb_tip
        """,
        axes="Y up, facing the camera",
        sides=("Left", "Right"),
        origin=_CAMERA,
    ),
    "Azure Kinect": _keypoints(
        """
        PELVIS=pelvis SPINE_NAVEL=mid_back SPINE_CHEST=mid_chest NECK=neck
        CLAVICLE_LEFT=left.collar SHOULDER_LEFT=left.shoulder ELBOW_LEFT=left.elbow
        WRIST_LEFT=left.wrist HAND_LEFT=left.palm HANDTIP_LEFT=left.middle_tip
        THUMB_LEFT=left.thumb_tip
        CLAVICLE_RIGHT=right.collar SHOULDER_RIGHT=right.shoulder ELBOW_RIGHT=right.elbow
        WRIST_RIGHT=right.wrist HAND_RIGHT=right.palm HANDTIP_RIGHT=right.middle_tip
        THUMB_RIGHT=right.thumb_tip
        HIP_*=hip KNEE_*=knee ANKLE_*=ankle FOOT_*=toe; HEAD=head NOSE=nose; EYE_*=eye EAR_*=ear
        """,
        units="mm",
        axes="Y down",
        sides=("LEFT", "RIGHT"),
        origin=_CAMERA,
    ),
    "OpenPose BODY_25": _keypoints(
        """
        Nose=nose Neck=between_shoulders; *Shoulder=shoulder *Elbow=elbow *Wrist=wrist
        MidHip=pelvis; *Hip=hip *Knee=knee *Ankle=ankle; *Eye=eye; *Ear=ear
        LBigToe=left.toe_tip LSmallToe=left.small_toe LHeel=left.sole_heel
        RBigToe=right.toe_tip RSmallToe=right.small_toe RHeel=right.sole_heel
        """,
        axes="Y up, X ahead",
        right_first=True,
    ),
    "COCO-17": _keypoints(
        """
        nose=nose; *_eye=eye; *_ear=ear; *_shoulder=shoulder; *_elbow=elbow; *_wrist=wrist
        *_hip=hip; *_knee=knee; *_ankle=ankle
        """,
        sides=("left", "right"),
    ),
    # Pose2Sim walks its skeleton's tree, which leaves out the eyes and ears.
    "Halpe-26": _keypoints(
        """
        Hip=pelvis
        *Hip=hip *Knee=knee *Ankle=ankle *BigToe=toe_tip *SmallToe=small_toe *Heel=sole_heel
        Neck=neck Head=crown Nose=nose; *Shoulder=shoulder *Elbow=elbow *Wrist=wrist
        """,
        axes="Y up, X ahead",
        right_first=True,
    ),
    "MediaPipe": _keypoints(
        """
        nose=nose; *_eye_inner=inner_eye *_eye=eye *_eye_outer=outer_eye; *_ear=ear; mouth_*=mouth
        *_shoulder=shoulder; *_elbow=elbow; *_wrist=wrist
        *_pinky=little1; *_index=index1; *_thumb=thumb2
        *_hip=hip; *_knee=knee; *_ankle=ankle; *_heel=sole_heel; *_foot_index=toe_tip
        """,
        axes="Y down",
        sides=("left", "right"),
        origin=None,
    ),
    "SMPL": _keypoints(
        """
        pelvis=pelvis; *_hip=hip; spine1=waist; *_knee=knee; spine2=chest; *_ankle=ankle
        spine3=mid_chest; *_foot=toe; neck=neck; *_collar=collar; head=head
        *_shoulder=shoulder; *_elbow=elbow; *_wrist=wrist; *_hand=palm
        """,
        axes="Y up",
        sides=("left", "right"),
    ),
}
