"""A whole study from Python, on simulated subjects. Run it with the package installed."""
import os
import signal
import tempfile
import threading
import time
import unittest
import warnings

import numpy
import pandas
from scipy.optimize import approx_fprime, minimize

import subtower

FREE = ["plan-pull", "repeat-odds"]


class Study(unittest.TestCase):
    made: pandas.DataFrame

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        os.chdir(folder.name)
        cls.made = subtower.simulate("adaptive", subjects=3, disks=4, trials=4, prefix="00")
        subtower.import_protocols(cls.made, "study.db")

    def setUp(self) -> None:
        warnings.simplefilter("ignore", subtower.Note)

    def test_a_data_frame_comes_back(self) -> None:
        pandas.testing.assert_frame_equal(subtower.protocols("study.db"), self.made)
        self.assertTrue(self.made["subject"][0].startswith("00"))

    def test_a_fit_is_scored_and_reported(self) -> None:
        fit = subtower.fit("study.db", ["adaptive", "optimal"], set={"noticing": False})
        matched = fit["moves"].groupby("model", sort=False)["matched"].sum()
        self.assertEqual(list(fit["models"]["matched"]), list(matched))
        self.assertEqual(len(fit["subjects_trials"]), 2 * 3 * 4)
        tables = subtower.report("study.db", "results", resamples=0, replications=2)
        self.assertIn("performance", tables)
        self.assertTrue(os.path.exists("results/report.html"))

    def test_scipy_finds_what_estimate_finds(self) -> None:
        likelihood = subtower.Likelihood("study.db", "adaptive", FREE)
        start = likelihood.start
        numpy.testing.assert_allclose(likelihood.gradient(start),
                                      approx_fprime(start, likelihood, 1e-6), rtol=1e-3)
        best = minimize(lambda x: -likelihood(x), start, jac=lambda x: -likelihood.gradient(x),
                        bounds=likelihood.bounds, options={"ftol": 1e-13})
        found = subtower.estimate("study.db", "adaptive", free=FREE, starts=1, no_store=True)
        self.assertEqual(list(found["parameters"]["name"]), likelihood.names)
        self.assertAlmostEqual(likelihood(best.x, replay=True),
                               found["models"]["log_likelihood"][0], 3)
        self.assertEqual(likelihood([-1, 1]), -numpy.inf)

    def test_a_power_law_is_recovered(self) -> None:
        practice = pandas.DataFrame({"n": range(1, 13)}).assign(t=lambda d: 2 + 9 * d.n ** -0.6)
        fits = subtower.fit_curves(practice, x="n", y="t", resamples=0)["fits"]
        self.assertAlmostEqual(fits.set_index("form")["c"]["power"], 0.6, 5)

    def test_parameters_are_listed(self) -> None:
        reach = subtower.parameters("adaptive").set_index("name").loc["reach"]
        self.assertEqual((reach["type"], reach["minimum"]), ("integer", 1))

    def test_failures_raise_and_notes_warn(self) -> None:
        with self.assertRaisesRegex(subtower.Error, "illegal move"):
            subtower.import_protocols(self.made.assign(to="A", **{"from": "C"}), "other.db")
        with self.assertRaisesRegex(subtower.Error, "plan-pull"):
            subtower.Likelihood("study.db", "adaptive", "plan-pul")
        with self.assertWarnsRegex(subtower.Note, "no subject is named"):
            subtower.import_protocols(self.made.head(3).drop(columns="subject"), "other.db")

    def test_ctrl_c_stops_a_job(self) -> None:
        # A process that was started in the background ignores the signal unless told not to.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        with self.assertRaises(KeyboardInterrupt):
            subtower.estimate("study.db", "adaptive", free=["reach", "patience", *FREE],
                              level="subject", starts=1000, no_store=True)
        spent = time.process_time()
        time.sleep(0.2)
        self.assertLess(time.process_time() - spent, 0.05, "its threads are still at work")


if __name__ == "__main__":
    unittest.main()
