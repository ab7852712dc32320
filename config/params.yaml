# The launch files' default `params_file`. Copy it and change what you need; docs/parameters.md lists every parameter.
# A copy goes on top of what the robot, the course and a calibration set, so values that depend on those are comments.
/**:
  ros__parameters:
    image_transport: raw
    # limits: {max_speed: 0.15, acceleration: 0.3, braking: 0.5}
    # body: {front: 0.04, rear: 0.1, half_width: 0.09}
    # enable_stamped_cmd_vel: true

/**/lane_driver:
  ros__parameters:
    steering: {kp: 18.0, ki: 5.0, kd: 6.5}

/**/safety_gate:
  ros__parameters:
    sources: [crosswalk, vehicle]
    timeout: 0.25

/**/mission:
  ros__parameters:
    team: lpr_agent
    password: none

/**/alpr_detector:
  ros__parameters:
    max_rate_hz: 2.0
