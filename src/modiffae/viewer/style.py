"""The look that still pictures and the player share."""

Colour = str  # "#rrggbb"

# Okabe and Ito's blue and orange differ in lightness too, so any eye and any printer tells them.
BODY = {"left": "#0072b2", "right": "#e69f00", "centre": "#8b96a5", "other": "#d5cce6"}
PAPER, INK, FAINT_INK = "#ffffff", "#1f2933", "#616e7c"
WARNING = "#b54708"
FLOOR, GRID, SHADOW, GHOST = "#f1f3f6", "#dde1e7", "#d3d8df", "#cfd5dd"
FAINT_SHADOW = "#e2e6eb"  # of a traveller, whose prints must stand out from it
HALO, BADGE = "#00a870", "#00795a"  # around the parts that a change concerns, and its number
OTHER_NOTE = "someone else"  # says what the "other" colour is
CURVES = ("#7b8794", "#00795a", "#b0447f", "#1f2933")  # of joint angles, one for each motion

# A solid looks round when painted as ever smaller, lighter copies that drift towards the light.
# Each is (share of the radius, lightness from -1 for black to 1 for white).
COATS = ((1.0, -0.30), (0.9, -0.13), (0.76, 0.0), (0.56, 0.11), (0.32, 0.22))
LIGHT = (-0.42, -0.52)  # on the page: up and to the left
GRID_STEP = 0.25  # metres
GROUND_STEP = 0.5  # metres: the grid under a journey
FLOOR_NOTE = f"Squares are {GROUND_STEP:g} m. A smear is a sliding foot."
MAP = (110, 50)  # pixels, at most, for the map of a whole route
ELEVATION = 0.2  # radians that the camera looks down
TRAVEL_ELEVATION = 0.46  # steep enough to part the left prints from the right
DISTANCE = 5.0  # of the camera, in multiples of the size of what it shows
TRAIL_SECONDS = 0.7
REST = 1.2  # seconds for which an animation stays on the end of a journey, with all its prints


def shade(colour: Colour, lightness: float) -> Colour:
    towards, share = (255 if lightness > 0 else 0), abs(lightness)
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(value + (towards - value) * share) for value in channels).hex()


SHADES = {side: [shade(colour, light) for _, light in COATS] for side, colour in BODY.items()}
TRAILS = {side: shade(colour, 0.45) for side, colour in BODY.items()}
# Of marks on the floor, from the lowest layer to the highest.
INKS = {
    "route": "#a3adba",
    **{f"{side} smear": shade(BODY[side], 0.5) for side in ("left", "right")},
    **{f"{side} print": shade(BODY[side], 0.05) for side in ("left", "right")},
}
