"""Debian's Firefox and WebKitGTK, through WebDriver. Playwright drives only its own builds of them."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver

from tests.support.processes import CONDA_PROGRAMS, program, running


@contextmanager
def start_firefox(home_directory):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that it reaches only the loopback address
    driver_path = program("geckodriver from conda-forge", "geckodriver", folders=[CONDA_PROGRAMS])
    service = webdriver.FirefoxService(driver_path, env=os.environ | {"HOME": str(home_directory)})
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def start_webkit(home_directory):
    driver_path = program("webkit2gtk-driver and gstreamer1.0-libav", "WebKitWebDriver")
    # With -displayfd, Xvfb chooses a free display and prints its number once it is ready.
    command = [program("xvfb", "Xvfb"), "-displayfd", 1, "-screen", 0, "1280x1024x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE, text=True) as xvfb:
        environment = os.environ | {
            "DISPLAY": f":{xvfb.stdout.readline().strip()}",
            "HOME": str(home_directory),
        }
        service = webdriver.WebKitGTKService(driver_path, env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield driver
