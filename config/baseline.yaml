# The per-frame baseline: the paper's loop, with DETR and CLIP in the LVLM's place.
# Every figure is a ratio to this, so it names each value that it depends on and is never tuned.
/**:
  ros__parameters:
    compute:
      optimise: false
    detector:
      model: facebook/detr-resnet-50
      rate_hz: 1000.0
      threshold: 0.8
      weak_threshold: 0.8
      tile_px: 0
      megapixels: 8.0
      least_megapixels: 0.0
    appearance:
      encoder: clip
      model: timm/vit_base_patch32_clip_224.openai
      margin: 1.2
      weight: 0.5
      upright: false
      refresh_s: 0.0
    tracking:
      association: appearance
      max_age_s: 2.0
      coast_s: 0.0
      stale_s: 15.0
    grounding:
      mode: per_frame
