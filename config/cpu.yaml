# Small models that keep up on two cores. These are also the settings' defaults.
/**:
  ros__parameters:
    grounding:
      mode: verify
