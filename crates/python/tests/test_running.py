"""Timeouts, signals, progress, threads and memory."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from models import langford, officers, queens

from dlx_solver import Problem

ENDLESS = {
    "first": Problem.first,
    "solutions": lambda problem, **limits: list(problem.solutions(**limits)),
    "count": Problem.count,
    "sample": lambda problem, **limits: problem.sample(1, **limits),
    "cheapest": Problem.cheapest,
    "explain": Problem.explain,
}
each_query = pytest.mark.parametrize("query", ENDLESS.values(), ids=ENDLESS)


@each_query
def test_running_out_of_time_is_an_error(query):
    with pytest.raises(TimeoutError):
        query(Problem(officers()), timeout=0.05)


def test_cheapest_gives_its_best_so_far():
    options = langford(100)
    problem = Problem(options, costs=[at * at % 1009 for at in range(len(options))])
    [best] = problem.cheapest(timeout=2)
    assert (best.proved, best.bound < best.cost) == (False, True)
    assert problem.cheapest(gap=1)[0].proved is False


@each_query
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.skipif(sys.platform == "win32", reason="it sends itself a signal")
def test_ctrl_c_stops_a_search(query, threads):
    # The timer's thread can only run if the search has released the lock.
    problem = Problem(officers())
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        query(problem, threads=threads)
    assert problem.first(forbid=range(36)) is None


@each_query
def test_progress_is_reported_and_can_raise(query):
    seen = []

    def watch(progress):
        seen.append(progress)
        assert Problem([["a"]]).count() == 1
        if len(seen) == 2:
            raise StopAsyncIteration

    with pytest.raises(StopAsyncIteration):
        query(Problem(officers()), progress=watch, timeout=60)
    assert 0 <= seen[0].fraction <= seen[1].fraction <= 1
    assert seen[1].nodes > 0


def test_threads_share_a_problem():
    options, diagonals = queens(10)
    for problem in (
        Problem(options, secondary=diagonals),
        Problem(options + [["r0"]] * 5000, secondary=diagonals),
    ):
        with ThreadPoolExecutor(4) as pool:
            counts = pool.map(lambda column, it=problem: it.count(force=[column % 10]), range(40))
        assert sum(counts) == 4 * 724


def test_an_iterator_is_lazy_and_lets_go():
    class Label:
        def __call__(self, _):
            pass

    label = Label()
    held = weakref.ref(label)
    solutions = Problem({label: ["x"]} | dict(enumerate(langford(40)))).solutions(progress=label)
    assert next(solutions) != next(solutions)
    Problem([["a"]]).first(progress=label)
    del label, solutions
    gc.collect()
    assert held() is None


def test_it_imports_no_other_package():
    check = "import sys, dlx_solver; assert not {'numpy', 'pandas', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize("through", ["labels", "progress"])
def test_a_cycle_through_an_iterator_is_collected(through):
    class Holder:
        def __call__(self, _):
            pass

    holder = Holder()
    problem = Problem({holder if through == "labels" else "label": ["x"]})
    holder.solutions = problem.solutions(progress=holder if through == "progress" else None)
    held = weakref.ref(holder)
    del holder, problem
    gc.collect()
    assert held() is None


@pytest.mark.parametrize(
    "call",
    [
        "Problem(officers()).count(progress=doze)",
        "next(Problem(officers()).solutions(progress=doze))",
        "Problem([map(doze, 'a')])",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_is_in_a_callback(call):
    script = f"""
import threading, time
from dlx_solver import Problem
from models import officers
inside = threading.Event()
def doze(_):
    inside.set()
    while True:
        time.sleep(0.001)
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)
import os
os.slow_exit = SlowExit()
threading.Thread(target=lambda: {call}, daemon=True).start()
inside.wait()
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=os.path.dirname(__file__))


def test_ctrl_c_keeps_the_best_plan():
    def interrupt(progress):
        if progress.cost is not None:
            raise KeyboardInterrupt

    # The fewest cards that meet every set of Set are quick to find, and slow to prove.
    cards = list(itertools.product(range(3), repeat=4))
    sets = {
        frozenset((a, b, tuple((-x - y) % 3 for x, y in zip(a, b, strict=True))))
        for a, b in itertools.combinations(cards, 2)
    }
    options = [[it for it in sets if card in it] for card in cards]
    problem = Problem(options, primary=dict.fromkeys(sets, (1, None)), costs=[1] * 81)
    with pytest.raises(KeyboardInterrupt) as raised:
        problem.cheapest(progress=interrupt, timeout=60)
    [best] = raised.value.best
    assert (best.cost, best.proved) == (len(best.options), False)
    assert {it for at in best.options for it in options[at]} == sets
