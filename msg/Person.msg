# Someone who is tracked. Directions and metres are seen from the camera: x forward, y left.

string id              # As in the tracks topics. Never given to a second person.
float64[4] box         # x1, y1, x2, y2 in pixels, 0 <= x1 < width. Across the seam, x2 > width.
float64 bearing_rad    # 0 is ahead, and positive is to the left. NaN if the projection is unknown.
float64 range_m        # Along the ground. NaN without the camera's height or a lidar.
float64[2] velocity_m_s  # The person's own over the ground, along x and y. NaN while unknown.
float64 belief         # Probability that the sentence means this person.
bool referred          # Whether this person is in the tracks topics.
