onegin completion fish | source
