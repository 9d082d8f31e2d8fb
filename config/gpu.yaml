# For a GPU with 13 GiB free. On a smaller one, set lvlm.four_bit.
/**:
  ros__parameters:
    detector:
      model: Roboflow/rf-detr-small
      rate_hz: 30.0
      sweep_s: 0.0
    appearance:
      crops_per_megapixel: 100.0
    grounding:
      mode: ground
      rate_hz: 1.0
      views: 8
    lvlm:
      model: Qwen/Qwen3-VL-4B-Instruct
