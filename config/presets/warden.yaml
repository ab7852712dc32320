# The patrol robot. It drives slowly enough for its side camera to see each plate in two or three frames.
/**:
  ros__parameters:
    limits: {max_speed: 0.4, acceleration: 0.8, braking: 0.8, cornering: 0.6}
    body: {front: 0.038, rear: 0.1, half_width: 0.089}
    base: {turn_efficiency: 1.0}
    view:
      camera: {height: 0.14, ahead: 0.04, pitch: 0.38, field_of_view: 2.0}
    lane: {line_margin: 0.12}
    max_turn_rate: 2.8
    turn_acceleration: 10.0
    turn_back_rate: 1.5
    search_rate: 0.8
