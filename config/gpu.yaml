# For a GPU with 11 GiB free. With lvlm.four_bit, 8 GiB is enough.
/**:
  ros__parameters:
    detector:
      model: Roboflow/rf-detr-small
      rate_hz: 30.0
      # RF-DETR scores by sigmoid, which runs lower than DETR's softmax.
      threshold: 0.5
      weak_threshold: 0.25
    grounding:
      mode: ground
      rate_hz: 1.0
      views: 8
    lvlm:
      model: Qwen/Qwen3-VL-4B-Instruct
