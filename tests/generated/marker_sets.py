"""Published marker sets. `naming` explains the notation."""

from generated.points import Points

MARKER_SETS = {
    "Plug-in Gait": Points(
        """
        *FHD=temple; *BHD=back_head; C7=c7 T10=t10 CLAV=notch STRN=xiphoid RBAK=right.scapula
        LSHO=left.acromion LUPA=left.high_arm LELB=left.outer_elbow LFRM=left.low_forearm
        LWRA=left.radius LWRB=left.ulna LFIN=left.knuckle
        RSHO=right.acromion RUPA=right.low_arm RELB=right.outer_elbow RFRM=right.high_forearm
        RWRA=right.radius RWRB=right.ulna RFIN=right.knuckle
        *ASI=asis; *PSI=psis
        LTHI=left.low_thigh LKNE=left.outer_knee LTIB=left.low_shank
        LANK=left.outer_ankle LHEE=left.heel LTOE=left.meta2
        RTHI=right.high_thigh RKNE=right.outer_knee RTIB=right.high_shank
        RANK=right.outer_ankle RHEE=right.heel RTOE=right.meta2
        """
    ),
    "CMU": Points(
        """
        *FHD=temple; *BHD=back_head; C7=c7 T10=t10 CLAV=notch STRN=xiphoid RBAC=right.scapula
        *SHO=acromion *UPA=high_arm *ELB=outer_elbow *FRM=high_forearm
        *WRA=radius *WRB=ulna *FIN=knuckle; *FWT=asis; *BWT=back_waist
        *THI=low_thigh *KNE=outer_knee *SHN=high_shank *ANK=outer_ankle
        *HEE=heel *TOE=meta1 *MT5=meta5
        """
    ),
    "Helen Hayes": Points(
        """
        Top.Head=crown Front.Head=forehead Rear.Head=occiput
        *.Shoulder=acromion *.Elbow=outer_elbow *.Wrist=back_wrist; Offset=right.scapula
        *.ASIS=asis; V.Sacral=sacrum
        *.Thigh=low_thigh *.Knee=outer_knee *.Shank=high_shank *.Ankle=outer_ankle
        *.Heel=heel *.Toe=meta2
        """,
        right_first=True,
    ),
    "Rizzoli": Points(
        """
        CV7=c7 TV2=t2 MAI=t8 LV1=l1 LV3=l3 LV5=l5 SJN=notch SXS=xiphoid; *_SAE=acromion
        *_IAS=asis; *_IPS=psis
        *_FTC=trochanter *_FLE=outer_knee *_FME=inner_knee *_FAX=fibula *_TTC=tuberosity
        *_FAL=outer_ankle *_TAM=inner_ankle *_FCC=heel *_FM1=meta1 *_FM2=meta2 *_FM5=meta5
        """
    ),
    "ISB": Points(
        """
        C7=c7 T8=t8 IJ=notch PX=xiphoid
        *_AC=acromion *_AA=back_shoulder *_AI=low_scapula *_EL=outer_elbow *_EM=inner_elbow
        *_RS=radius *_US=ulna; *_ASIS=asis; *_PSIS=psis
        *_GT=trochanter *_LE=outer_knee *_ME=inner_knee *_HF=fibula *_TT=tuberosity
        *_LM=outer_ankle *_MM=inner_ankle *_CA=heel *_FM=meta1 *_SM=meta2 *_VM=meta5
        """,
        axes="Y up, X ahead",
        right_first=True,
    ),
    "OpenCap": Points(
        """
        *.ASIS_study=asis; *.PSIS_study=psis
        *_knee_study=outer_knee *_mknee_study=inner_knee *_ankle_study=outer_ankle
        *_mankle_study=inner_ankle *_toe_study=meta2 *_5meta_study=meta5 *_calc_study=heel
        *_shoulder_study=acromion; C7_study=c7
        *_thigh1_study=high_thigh *_thigh2_study=front_thigh *_thigh3_study=low_thigh
        *_sh1_study=high_shank *_sh2_study=shin *_sh3_study=low_shank
        RHJC_study=right.hip LHJC_study=left.hip
        *_lelbow_study=outer_elbow *_melbow_study=inner_elbow
        *_lwrist_study=radius *_mwrist_study=ulna
        """,
        units="m",
        axes="Y up, X ahead",
        sides=("L", "r"),
        right_first=True,
    ),
    "Motive": Points(
        """
        Waist*Front=asis; Waist*Back=back_waist
        BackTop=c7 Chest=sternum BackLeft=left.low_scapula BackRight=right.low_scapula
        HeadTop=crown HeadFront=forehead HeadSide=right.above_ear
        *ShoulderBack=back_shoulder *ShoulderTop=acromion *ElbowOut=outer_elbow *UArmHigh=high_arm
        *HandOut=outer_knuckle *WristOut=ulna *WristIn=radius
        *KneeOut=outer_knee *Thigh=front_thigh *AnkleOut=outer_ankle *Shin=shin
        *ToeOut=meta5 *ToeIn=meta1 *Heel=heel *ToeTip=toe_tip
        """,
        units="m",
        axes="Y up",
    ),
    "Qualisys sports": Points(
        """
        Head*=above_ear; HeadFront=forehead Chest=sternum SpineThoracic2=t2 SpineThoracic12=t10
        *ShoulderTop=acromion *Arm=low_arm *ElbowOut=outer_elbow *ElbowIn=inner_elbow
        *WristIn=radius *WristOut=ulna *Hand2=knuckle
        Waist*Front=asis Waist*=crest; WaistBack=sacrum
        *ThighFrontLow=front_thigh *KneeOut=outer_knee *KneeIn=inner_knee *ShinFrontHigh=tuberosity
        *AnkleOut=outer_ankle *HeelBack=heel *Forefoot2=meta2 *Forefoot5=meta5
        """
    ),
}
