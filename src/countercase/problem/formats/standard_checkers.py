"""testlib's stock checkers that only compare tokens. Polygon and UOJ name them, and they need no build."""

from countercase.problem.model import Comparison

STANDARD_CHECKERS = {
    **dict.fromkeys(("wcmp", "ncmp", "icmp", "hcmp"), Comparison()),
    **dict.fromkeys(("yesno", "nyesno"), Comparison(any_case=True)),
    **dict.fromkeys(("acmp", "rcmp"), Comparison(absolute_tolerance=1.5e-6)),
    "rncmp": Comparison(absolute_tolerance=1.5e-5),
    "dcmp": Comparison(1e-6, 1e-6),
    "rcmp4": Comparison(1e-4, 1e-4),
    "rcmp6": Comparison(1e-6, 1e-6),
    "rcmp9": Comparison(1e-9, 1e-9),
}
