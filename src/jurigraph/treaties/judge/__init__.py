"""The judge: which edits between two sentences change the law."""

from jurigraph.treaties.judge.judging import *  # noqa: F403
