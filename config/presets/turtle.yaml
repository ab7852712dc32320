# What a user would measure on `turtle`, or take from its data sheet.
/**:
  ros__parameters:
    enable_stamped_cmd_vel: true
    limits: {max_speed: 0.22, acceleration: 0.5, braking: 0.5, cornering: 0.4}
    body: {front: 0.038, rear: 0.1, half_width: 0.089}
    base: {turn_efficiency: 1.0}
    view:
      camera: {height: 0.14, ahead: 0.04, pitch: 0.38}
    lane: {line_margin: 0.12}
    max_turn_rate: 2.8
    turn_acceleration: 10.0
    turn_back_rate: 1.5
    search_rate: 0.8

# Its camera's faults, for the simulation.
camera_effects:
  ros__parameters: {noise: 0.015, delay: 0.1, encoding: yuv422_yuy2, row_padding: 64}
