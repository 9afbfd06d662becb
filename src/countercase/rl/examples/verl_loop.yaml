- name: countercase
  _target_: countercase.rl.verl.VerifierLoop
