# robot.launch.py starts from these. A `params_file` overrides them.
/**:
  ros__parameters:
    enabled: false
    patrol: true
    memory: 10.0
    limits: {max_speed: 0.12, acceleration: 0.3, braking: 0.5, cornering: 0.2}
    body: {front: 0.04, rear: 0.1, half_width: 0.09}
    base: {turn_efficiency: 1.0}
    view:
      camera: {field_of_view: 1.2}
    max_turn_rate: 1.5
    turn_acceleration: 6.0
    turn_back_rate: 1.0
    search_rate: 0.5
