# ORTrack as sections 4 and 5.2 of the paper give it. docs/paper.md lists what they leave open.
/**:
  ros__parameters:
    compute:
      optimise: false
      timeout_s: 600.0
    detector:
      model: lvlm
      rate_hz: 1000.0
      megapixels: 8.0
    appearance:
      model: timm/vit_base_patch32_clip_224.openai
      margin: 1.2
      weight: 0.5
      upright: false
      refresh_s: 0.0
    tracking:
      association: appearance
      max_age_s: 2.0  # τ_max: 30 frames at JRDB's 15 Hz
      coast_s: 0.0
      stale_s: 15.0
    grounding:
      mode: per_frame
    lvlm:
      model: Qwen/Qwen2.5-VL-7B-Instruct
      prompt: paper
