# Everyone who is tracked in one frame, and how far the search for the sentence has come.

string LOADING="loading"      # The models are not ready.
string IDLE="idle"            # There is no sentence.
string SEARCHING="searching"  # Nobody matches yet, and someone is still to be judged.
string TRACKING="tracking"    # Someone matches. The only state in which to act on the tracks.
string NO_MATCH="no match"    # Everyone in view was judged, and nobody matches.
string LOST="lost"            # The locked person is not seen.
string STALE="stale"          # Frames or evidence are too old to trust.

std_msgs/Header header  # The image's stamp, in a frame at the camera with x forward and z up.
string state
string description      # The sentence in force.
uint32 revision         # Rises with each new sentence.
Person[] people         # The referred people first, best first.
