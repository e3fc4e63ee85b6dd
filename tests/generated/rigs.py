"""The hierarchies of well-known BVH files. `naming` and `Skeleton` explain the notation."""

from generated.skeletons import Skeleton

RIGS = {
    "CMU BVH": Skeleton(
        """
        Hips=pelvis; Hips LHipJoint=pelvis; Hips RHipJoint=pelvis
        LHipJoint LeftUpLeg=left.hip; RHipJoint RightUpLeg=right.hip
        *UpLeg *Leg=knee *Foot=ankle *ToeBase=toe
        Hips LowerBack=pelvis Spine=waist Spine1=chest Neck=chest Neck1=neck Head=head
        Spine1 *Shoulder=collar *Arm=shoulder *ForeArm=elbow *Hand=wrist
        *Hand *FingerBase=wrist *HandIndex1=palm
        LeftHand LThumb=left.thumb1; RightHand RThumb=right.thumb1
        """,
        units="CMU",
        order="ZYX",
        legs=20,
    ),
    "Mixamo": Skeleton(
        """
        Hips=pelvis Spine=waist Spine1=chest Spine2=mid_chest Neck=neck Head=head
        Spine2 *Shoulder=collar *Arm=shoulder *ForeArm=elbow *Hand=wrist
        *Hand *HandThumb1=thumb1 *HandThumb2=thumb2; *Hand *HandIndex1=index1 *HandIndex2=index2
        *Hand *HandMiddle1=middle1 *HandMiddle2=middle2
        *Hand *HandPinky1=little1 *HandPinky2=little2
        Hips *UpLeg=hip *Leg=knee *Foot=ankle *ToeBase=toe
        """,
        prefix="mixamorig:",
    ),
    "Daz": Skeleton(
        """
        hip=pelvis abdomen=waist chest=chest neck=neck head=head
        head leftEye=left.eye; head rightEye=right.eye
        chest *Collar=collar *Shldr=shoulder *ForeArm=elbow *Hand=wrist
        *Hand *Thumb1=thumb1 *Thumb2=thumb2; *Hand *Index1=index1 *Index2=index2
        *Hand *Mid1=middle1 *Mid2=middle2; *Hand *Pinky1=little1 *Pinky2=little2
        hip *Buttock=buttock *Thigh=hip *Shin=knee *Foot=ankle
        """,
        sides=("l", "r"),
        right_first=True,
    ),
    "Unreal": Skeleton(
        """
        root=origin pelvis=pelvis spine_01=waist spine_02=chest spine_03=mid_chest
        spine_03 clavicle_*=collar upperarm_*=shoulder lowerarm_*=elbow hand_*=wrist
        lowerarm_* lowerarm_twist_01_*=mid_forearm; upperarm_* upperarm_twist_01_*=mid_arm
        spine_03 neck_01=neck head=head
        pelvis thigh_*=hip calf_*=knee foot_*=ankle ball_*=toe
        calf_* calf_twist_01_*=mid_shank; thigh_* thigh_twist_01_*=mid_thigh
        """,
        sides=("l", "r"),
        axes="Z up",
        order="XYZ",
        arms=45,
    ),
    "Xsens": Skeleton(
        """
        Hips=pelvis Chest=waist Chest2=mid_back Chest3=chest Chest4=mid_chest Neck=neck Head=head
        Chest4 *Collar=collar *Shoulder=shoulder *Elbow=elbow *Wrist=wrist
        Hips *Hip=hip *Knee=knee *Ankle=ankle *Toe=toe
        """,
        right_first=True,
        order="YXZ",
    ),
    "Bandai Namco": Skeleton(
        """
        joint_Root=origin Hips=pelvis Spine=waist Chest=chest Neck=neck Head=head
        Chest Shoulder_*=collar UpperArm_*=shoulder LowerArm_*=elbow Hand_*=wrist
        Hips UpperLeg_*=hip LowerLeg_*=knee Foot_*=ankle Toes_*=toe
        """,
        sides=("L", "R"),
        along_x=True,
        six_channels=True,
    ),
    "nameless": Skeleton(
        """
        a=pelvis b=waist c=chest; c *d=collar *e=shoulder *f=elbow *g=wrist; c h=neck i=head
        a *j=hip *k=knee *l=ankle *m=toe
        """,
        right_first=True,
        units="m",
        arms=0,
        numbered=True,
    ),
    "karate": Skeleton(
        """
        Hips=pelvis; Hips *Thigh=hip *Leg=knee *Foot=ankle
        Hips SpineLow=waist SpineMid=chest Chest=mid_chest
        Chest *Shoulder=collar *Arm=shoulder *Forearm=elbow *Hand=wrist; Chest Neck=neck Head=head
        """,
        order="ZYX",
        arms=0,
    ),
}
