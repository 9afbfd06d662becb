"""Tree search for a correct program: one MCTS, the solver and the attacker that use it, and their baselines."""
