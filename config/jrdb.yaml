# JRDB's stitched panorama. Use it on top of a profile.
/**:
  ros__parameters:
    camera:
      projection: cylindrical
      height_m: 1.02
      forward_column: 0.5
      horizon_row: 0.4375  # Row 210 of 480.
      vertical_fov_deg: 52.44  # A focal length of 485.78 of those rows.
      frame_id: occam
