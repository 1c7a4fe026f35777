"""Starts a student's Lights-On: puzzlehall check lights -- python3 run_lights.py lights.py"""

import os
import runpy
import sys

path = sys.argv[1]
sys.path.insert(0, os.path.dirname(path))
runpy.run_path(path)["runGenerations"]([0, 0, 0, 0, 0, 0])
