"""The least data, and the smallest model, that the commands will work on."""

import subprocess
import sys
from itertools import product

import generated

import modiffae

SIZES = {"components": 16, "width": 32, "latent": 8, "blocks": 1, "batch": 64}
SIZE_OPTIONS = [f"--size={name}={size}" for name, size in SIZES.items()]
PEOPLE = {"Annabel": "train", "Borislav": "train", "Cyprian": "test"}


def write_small(folder, people=PEOPLE, system="Plug-in Gait", change=lambda motion, who: motion):
    """Four clips of each person, in a folder and files that are named after them."""
    lines = ["file,performer,split,move"]
    for who, move, number in product(people, ("deep_squat", "leg_raise"), (1, 2)):
        take = generated.perform(generated.person(who), move, number=number)
        motion = change(generated.SYSTEMS[system](take), who)
        file = f"{who}/{who}_{move}_{number}{'.bvh' if motion.rig else '.c3d'}"
        modiffae.write(motion, folder / file)
        lines.append(f"{file},{who},{people[who]},{move}")
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")
    return folder


def write_uiprmd(folder, value=1.5):
    folder.mkdir(exist_ok=True)
    frame = " ".join([str(value)] * 117) + "\n"
    (folder / "m02_s04_e01_positions.txt").write_text(frame * 30)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def start_and_halt(function, *arguments):
    """The command in a process of its own, halted for good once it has called `function`."""
    code = f"""
import pkgutil, sys
from modiffae.cli import main
home, _, name = {function!r}.rpartition(".")
owner = pkgutil.resolve_name(home)
work = getattr(owner, name)
def halting(*arguments, **options):
    work(*arguments, **options)
    print("halted", flush=True)
    sys.stdin.read()
setattr(owner, name, halting)
main()
"""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    run = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert run.stdout.readline() == "halted\n"
    return run
