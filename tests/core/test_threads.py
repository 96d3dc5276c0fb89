"""Threads give results in order, and leave the host program as it was."""

import sys

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from recs_cli.core.threads import in_threads, one_ahead, serial_blas


def process_state():
    blas = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    return blas, sys.getswitchinterval()


def test_a_half_read_batch_leaves_blas_and_the_switch_interval_alone(common):
    with threadpool_limits(2, "blas"):
        before = process_state()
        results = in_threads(np.square, range(20), common(workers=2))
        ahead = one_ahead(iter([None, 1]))
        assert (next(results), next(results), next(ahead)) == (0, 1, None)
        assert process_state() == before
        assert (list(results), list(ahead)) == ([n * n for n in range(2, 20)], [1])
        assert process_state() == before


def test_blas_is_serial_until_its_last_user_leaves():
    with threadpool_limits(2, "blas"):
        before = process_state()
        with serial_blas:
            with serial_blas:
                pass
            assert set(process_state()[0]) == {1}
        assert process_state() == before
