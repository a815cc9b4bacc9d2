"""One rank of a run in which only rank 1 trains on its padding."""

import os
import sys

import batchscope
import tiny
from test_trainers import alarms_of, plain_trainer

is_faulty = os.environ["RANK"] == "1"
expected = tiny.outcome_of(plain_trainer(sys.argv[1], is_faulty, ddp_backend="gloo"))
trainer = plain_trainer(sys.argv[1], is_faulty, ddp_backend="gloo")
watcher = batchscope.watch(trainer)
assert tiny.outcome_of(trainer) == expected
assert alarms_of(watcher) == (["packing.padding-supervised"] if is_faulty else [])
