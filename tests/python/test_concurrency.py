"""Threads, fork and Ctrl-C."""

import _thread
import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import onegin


def test_threads_share_a_model(plane):
    samples = [plane.sample(50_000, seed).observations for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(plane.posteriors, samples))
    assert_array_equal(together, [plane.posteriors(sample) for sample in samples])


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_use_threads_again(plane):
    data = plane.sample(200_000).observations
    expected = plane.log_likelihood(data, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(plane.log_likelihood, [data], {"threads": 2}).get(60) == expected


def test_ctrl_c_stops_a_fit_that_would_take_hours():
    data = np.random.default_rng(0).normal(size=(50_000, 2))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    # The timer needs the GIL, so this also shows that the fit releases it.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        onegin.fit(data, states=40, effort=1000)


@pytest.mark.parametrize("call", ["model.posteriors(data)", "onegin.fit(data, states=30)"])
def test_the_interpreter_exits_while_a_daemon_thread_computes(call):
    program = f"""
import threading, time, onegin
model = onegin.HMM([1], [[1]], onegin.Gaussian([[0]], [[1]]))
data = model.sample(20_000).observations
def work():
    while True: {call}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
