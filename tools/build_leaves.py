"""Train the bundled leave values on the default list: python tools/build_leaves.py"""

import numpy as np

import fastpuzzle as fp
from fastpuzzle import data
from fastpuzzle.boards.model.leave_values import BUNDLED_STEPS

values = fp.Leaves.train(seed=1, workers=-1)._values
steps = np.round(values * BUNDLED_STEPS).astype(np.int16)
np.savez_compressed(data.FOLDER / "english-leaves.npz", values=steps)
