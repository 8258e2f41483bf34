"""Runs the command line, and kills it with SIGKILL some time after its nth step in the workspace's files.

Usage: killed.py STEP SECONDS -w WORKSPACE COMMAND...; with a STEP of 0 it runs to the end and prints the count.
"""

import os
import signal
import sys
import threading

from jurigraph.cli import main

STEPS = {"open", "os.mkdir", "os.rename", "os.remove", "shutil.rmtree", "shutil.copyfile"}
last, delay, arguments = int(sys.argv[1]), float(sys.argv[2]), sys.argv[3:]
seen = 0


def watch(event, details):
    global seen
    if event in STEPS and arguments[1] in str(details[0]) and (event != "open" or details[2] & os.O_ACCMODE):
        seen += 1
        if seen == last:
            timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))
            timer.start()
            timer.join(0 if delay else None)


sys.addaudithook(watch)
main(arguments, standalone_mode=False)
print(seen)
